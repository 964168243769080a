//! Claude Code.

mod output;
mod protocol;
mod sample;
mod setup;
mod tools;
mod transcript;

use crate::event::{Host, Kind, Tool};
use crate::host::{EventSpec, Profile, TextLimit};
use crate::reply::Verb::{
    Approve, Ask, Context, Deny, Halt, KeepWorking, Message, Redact, ReplaceOutput, RewriteCommand,
    RewriteInput,
};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("claude", "Claude Code"),
    events: EVENTS,
    tools: &[
        Tool::Bash,
        Tool::Edit,
        Tool::Read,
        Tool::Grep,
        Tool::Glob,
        Tool::WebFetch,
        Tool::WebSearch,
        Tool::Agent,
        Tool::Mcp,
    ],
    built_ins: tools::BUILT_INS,
    context_limit: Some(TextLimit::Utf16Units(10_000)),
    default_timeout: Duration::from_mins(10),
    errors_block: false,
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    imports: &[],
    ask_option: None,
    layout: setup::LAYOUT,
    protocol: &Adapter,
};

const EVENTS: &[EventSpec] = &[
    EventSpec::same_name(Kind::SessionStart, &[Context, Message]).note("Headless, a message is shown only after a compaction."),
    EventSpec::same_name(Kind::SessionEnd, &[]).default_timeout(Duration::from_millis(1500)),
    EventSpec::same_name(Kind::UserPromptSubmit, &[Deny, Context, Message, Halt])
        .default_timeout(Duration::from_secs(30))
        .note("Also fires for the `<task-notification>` prompts that the host writes itself."),
    EventSpec::same_name(Kind::PreToolUse, &[Deny, Ask, Approve, Context, Message, RewriteCommand, RewriteInput, Halt])
        .note("Does not see `@file` mentions, or a slash command's inline shell (that is `PreSkillShellCommand`)."),
    EventSpec::same_name(Kind::PermissionRequest, &[Deny, Approve, Halt]),
    EventSpec::same_name(Kind::PostToolUse, &[Context, Message, Redact, ReplaceOutput, Halt]),
    EventSpec::same_name(Kind::PostToolUseFailure, &[Context, Message]),
    // Context on the two stop events forces another turn, so it is not context.
    EventSpec::same_name(Kind::Stop, &[KeepWorking, Message, Halt]).note("The host itself gives up at the ninth `keep_working` in a row."),
    EventSpec::same_name(Kind::SubagentStart, &[Context]),
    EventSpec::same_name(Kind::SubagentStop, &[KeepWorking]).note("The one that a compaction fires is not delivered."),
    EventSpec::same_name(Kind::PreCompact, &[]),
    EventSpec::same_name(Kind::PostCompact, &[]),
    EventSpec::same_name(Kind::Notification, &[]),
    EventSpec::native("ConfigChange"),
    EventSpec::native("CwdChanged"),
    EventSpec::native("DirectoryAdded"),
    EventSpec::native("Elicitation"),
    EventSpec::native("ElicitationResult"),
    EventSpec::native("FileChanged"),
    EventSpec::native("InstructionsLoaded"),
    EventSpec::native("Interrupt"),
    EventSpec::native("MessageDisplay"),
    EventSpec::native("PermissionDenied"),
    EventSpec::native("PostModelSwitch"),
    EventSpec::native("PostToolBatch"),
    EventSpec::native("PreModelSwitch"),
    EventSpec::native("PreSkillShellCommand"),
    EventSpec::native("Setup"),
    EventSpec::native("StopFailure"),
    EventSpec::native("TaskCompleted"),
    EventSpec::native("TaskCreated"),
    EventSpec::native("TeammateIdle"),
    EventSpec::native("UserPromptExpansion"),
    EventSpec::native("WorktreeCreate").note("Replaces the built-in behaviour: the handler must make the worktree and reply with its path."),
    EventSpec::native("WorktreeRemove"),
];

//! Claude Code.

mod sample;
mod setup;
mod wire;

use crate::adapter::{Limit, Profile, Row};
use crate::event::{Host, Kind, Tool};
use crate::reply::Verb::{
    Approve, Ask, Context, Deny, KeepWorking, Message, RewriteCommand, RewriteInput,
};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("claude", "Claude Code"),
    rows: ROWS,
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
    context_limit: Some(Limit::Utf16Units(10_000)),
    default_timeout: Duration::from_mins(10),
    errors_block: false,
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    imports: None,
    ask_option: None,
    layout: setup::LAYOUT,
    wire: &Adapter,
    setup: &Adapter,
};

const ROWS: &[Row] = &[
    Row::same_name(Kind::SessionStart, &[Context, Message]).note("Headless, a message is shown only after a compaction."),
    Row::same_name(Kind::SessionEnd, &[]).default_timeout(Duration::from_millis(1500)),
    Row::same_name(Kind::UserPromptSubmit, &[Deny, Context, Message])
        .default_timeout(Duration::from_secs(30))
        .note("Also fires for the `<task-notification>` prompts that the host writes itself."),
    Row::same_name(Kind::PreToolUse, &[Deny, Ask, Approve, Context, Message, RewriteCommand, RewriteInput])
        .note("Does not see `@file` mentions, or a slash command's inline shell (that is `PreSkillShellCommand`)."),
    Row::same_name(Kind::PermissionRequest, &[Deny, Approve]),
    Row::same_name(Kind::PostToolUse, &[Context, Message]),
    Row::same_name(Kind::PostToolUseFailure, &[Context, Message]),
    // Context on the two stop events forces another turn, so it is not context.
    Row::same_name(Kind::Stop, &[KeepWorking, Message]).note("The host itself gives up at the ninth `keep_working` in a row."),
    Row::same_name(Kind::SubagentStart, &[Context]),
    Row::same_name(Kind::SubagentStop, &[KeepWorking]).note("The one that a compaction fires is not delivered."),
    Row::same_name(Kind::PreCompact, &[]),
    Row::same_name(Kind::PostCompact, &[]),
    Row::same_name(Kind::Notification, &[]),
    Row::native("ConfigChange"),
    Row::native("CwdChanged"),
    Row::native("DirectoryAdded"),
    Row::native("Elicitation"),
    Row::native("ElicitationResult"),
    Row::native("FileChanged"),
    Row::native("InstructionsLoaded"),
    Row::native("Interrupt"),
    Row::native("MessageDisplay"),
    Row::native("PermissionDenied"),
    Row::native("PostModelSwitch"),
    Row::native("PostToolBatch"),
    Row::native("PreModelSwitch"),
    Row::native("PreSkillShellCommand"),
    Row::native("Setup"),
    Row::native("StopFailure"),
    Row::native("TaskCompleted"),
    Row::native("TaskCreated"),
    Row::native("TeammateIdle"),
    Row::native("UserPromptExpansion"),
    Row::native("WorktreeCreate").note("Replaces the built-in behaviour: the handler must make the worktree and reply with its path."),
    Row::native("WorktreeRemove"),
];

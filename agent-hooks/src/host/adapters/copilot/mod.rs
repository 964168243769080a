//! GitHub Copilot CLI.
//!
//! It has two dialects, chosen by how the config spells the event: `PreToolUse` gets snake-case
//! fields and borrowed tool names, `preToolUse` camel-case fields and no event name. We install the
//! first, read both, and answer in the flat form that both accept.

mod protocol;
mod sample;
mod setup;
mod tools;
mod transcript;

use crate::event::{Host, Kind, Tool};
use crate::host::{EventSpec, Profile};
use crate::reply::Verb::{
    Approve, Ask, Context, Deny, Halt, KeepWorking, Message, Redact, ReplaceOutput, RewriteCommand,
    RewriteInput,
};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("copilot", "GitHub Copilot CLI"),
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
    context_limit: None,
    default_timeout: Duration::from_secs(30),
    errors_block: true,
    project_variable: Some("COPILOT_PROJECT_DIR"),
    imports: &["claude", "vscode"],
    ask_option: None,
    layout: setup::LAYOUT,
    protocol: &Adapter,
};

const EVENTS: &[EventSpec] = &[
    EventSpec::same_name(Kind::SessionStart, &[Context, Message])
        .note("Overlaps with the first prompt. On every event, `--output-format=json` does not print a message."),
    EventSpec::same_name(Kind::SessionEnd, &[Message]),
    EventSpec::same_name(Kind::UserPromptSubmit, &[Deny, Context, Message])
        .note("A subagent's prompt is not delivered. Also fires for the `<system_notification>` prompts that the host writes itself. Of several hook programs' context, the last wins."),
    EventSpec::same_name(Kind::PreToolUse, &[Deny, Ask, Approve, Context, Message, RewriteCommand, RewriteInput])
        .note("An MCP tool is named `server-tool`, so a filter matches if any split of the name does."),
    EventSpec::same_name(Kind::PermissionRequest, &[Deny, Approve, Message, Halt]).note("Not fired for reads. Fires even under `--allow-all-tools`."),
    EventSpec::same_name(Kind::PostToolUse, &[Context, Message, Redact, ReplaceOutput]),
    EventSpec::same_name(Kind::PostToolUseFailure, &[Context, Message]).note("Also a shell result with a non-zero exit code."),
    EventSpec::new(Kind::PostToolUseFailure, "PostToolUse", &[Context, Message, Redact, ReplaceOutput]),
    EventSpec::same_name(Kind::Stop, &[KeepWorking, Message])
        .note("The one inside a subagent is not delivered. The host itself gives up after eight `keep_working` in a row."),
    EventSpec::same_name(Kind::SubagentStart, &[Context, Message]),
    EventSpec::same_name(Kind::SubagentStop, &[KeepWorking, Message]),
    EventSpec::same_name(Kind::PreCompact, &[Message]),
    // Context here starts another turn, so it is not context.
    EventSpec::same_name(Kind::Notification, &[Message]),
    EventSpec::native("ErrorOccurred"),
    EventSpec::native("preMcpToolCall"),
    EventSpec::native("userPromptTransformed"),
];

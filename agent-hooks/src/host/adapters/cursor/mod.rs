//! Cursor: the IDE, its CLI and its SDK.
//!
//! Cursor cannot be run headless without an account, so the table has only what its docs promise
//! and the hook runner in its SDK acts on.

mod protocol;
mod sample;
mod setup;
mod tools;
mod transcript;

use crate::event::{Host, Kind, Tool};
use crate::host::{EventSpec, Profile, TextLimit, Wiring};
use crate::reply::Verb::{Context, Deny, KeepWorking, Message, ReplaceMcpOutput, RewriteCommand};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("cursor", "Cursor"),
    events: EVENTS,
    tools: &[
        Tool::Bash,
        Tool::Edit,
        Tool::Read,
        Tool::Grep,
        Tool::Glob,
        Tool::Agent,
        Tool::Mcp,
    ],
    built_ins: tools::BUILT_INS,
    context_limit: Some(TextLimit::Utf16Units(10_000)),
    default_timeout: Duration::from_mins(1),
    errors_block: false,
    project_variable: Some("CURSOR_PROJECT_DIR"),
    imports: &["claude"],
    ask_option: Some("cursor_ask_fallback"),
    layout: setup::LAYOUT,
    protocol: &Adapter,
};

const EVENTS: &[EventSpec] = &[
    EventSpec::new(Kind::SessionStart, "sessionStart", &[Context])
        .note("Not fired in cloud agents or when the CLI resumes. The IDE does not wait for it."),
    EventSpec::new(Kind::SessionEnd, "sessionEnd", &[]).note("Not fired in cloud agents or when the IDE quits."),
    EventSpec::new(Kind::UserPromptSubmit, "beforeSubmitPrompt", &[Deny]).note("Not fired under the CLI's `-p`. The SDK discards the reply."),
    // `ask` is accepted and the call goes ahead. `allow` skips no prompt. What `updated_input` can
    // change depends on the tool.
    EventSpec::new(Kind::PreToolUse, "preToolUse", &[Deny, RewriteCommand]).note(
        "An edit is announced as a `Read` first, and denying that stops the edit. The MCP server is not named, \
         so a filter matches on the tool alone. IDE 3.15.6 could read a file without this event; \
         to cover that, wire `beforeReadFile` by hand too.",
    ),
    EventSpec::new(Kind::PostToolUse, "postToolUse", &[Context, ReplaceMcpOutput]).note("Also fires, with no output, for a shell command that the user declined in the CLI."),
    EventSpec::new(Kind::PostToolUseFailure, "postToolUseFailure", &[Context]).note("The one that follows a denial is not delivered."),
    EventSpec::new(Kind::PostToolUseFailure, "postToolUse", &[Context, ReplaceMcpOutput]),
    EventSpec::new(Kind::Stop, "stop", &[KeepWorking]).note("Not fired under the CLI's `-p`. An aborted or failed turn is not delivered."),
    EventSpec::new(Kind::SubagentStart, "subagentStart", &[Deny]).note("Not fired by the interactive CLI."),
    EventSpec::new(Kind::SubagentStop, "subagentStop", &[KeepWorking]).note("Not fired by the interactive CLI. An aborted or failed subagent is not delivered."),
    EventSpec::new(Kind::PreCompact, "preCompact", &[Message]),
    EventSpec::new(Kind::PreToolUse, "beforeShellExecution", &[Deny]).wiring(Wiring::ByHand),
    EventSpec::new(Kind::PreToolUse, "beforeMCPExecution", &[Deny]).wiring(Wiring::ByHand),
    EventSpec::new(Kind::PreToolUse, "beforeReadFile", &[Deny]).wiring(Wiring::ByHand),
    EventSpec::new(Kind::PostToolUse, "afterShellExecution", &[]).wiring(Wiring::ByHand),
    EventSpec::new(Kind::PostToolUse, "afterMCPExecution", &[]).wiring(Wiring::ByHand),
    EventSpec::new(Kind::PostToolUseFailure, "afterMCPExecution", &[]).wiring(Wiring::ByHand),
    EventSpec::new(Kind::PostToolUse, "afterFileEdit", &[]).wiring(Wiring::ByHand),
    EventSpec::native("afterAgentResponse"),
    EventSpec::native("afterAgentThought"),
    EventSpec::native("afterTabFileEdit"),
    EventSpec::native("beforeTabFileRead"),
    EventSpec::native("workspaceOpen"),
];

//! Codex CLI.

mod sample;
mod setup;
mod user_config;
mod wire;

use crate::adapter::{Limit, Profile, Row, Wiring};
use crate::event::{Host, Kind, Tool};
use crate::reply::Verb::{
    Approve, Context, Deny, KeepWorking, Message, RewriteCommand, RewriteInput,
};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("codex", "Codex"),
    rows: ROWS,
    // Files are read and searched through the shell.
    tools: &[Tool::Bash, Tool::Edit, Tool::Agent, Tool::Mcp],
    context_limit: Some(Limit::Bytes(10_000)),
    default_timeout: Duration::from_mins(10),
    errors_block: false,
    project_variable: None,
    imports: None,
    ask_option: None,
    layout: setup::LAYOUT,
    wire: &Adapter,
    setup: &Adapter,
};

const NOTIFY: &str = "notify";

const ROWS: &[Row] = &[
    Row::same_name(Kind::SessionStart, &[Context, Message])
        .note("Waits for the first prompt. On this and every event, `codex exec` does not print a message."),
    hurried(Row::same_name(Kind::SessionEnd, &[])),
    Row::same_name(Kind::UserPromptSubmit, &[Deny, Context, Message]).note("A subagent's prompt is not delivered."),
    // `ask` and a bare `allow` void the whole reply, and the tool runs.
    Row::same_name(Kind::PreToolUse, &[Deny, Context, Message, RewriteCommand, RewriteInput]).note(
        "Not fired for text typed into a running command. A patch inside a longer shell line arrives only as `Bash`.",
    ),
    Row::same_name(Kind::PermissionRequest, &[Deny, Approve, Message]),
    Row::same_name(Kind::PostToolUse, &[Context, Message])
        .note("Also fires for a shell command that failed: the payload has no exit code."),
    Row::same_name(Kind::Stop, &[KeepWorking, Message]),
    Row::same_name(Kind::SubagentStart, &[Context, Message]).note("On both subagent events, a message goes to the subagent's own thread."),
    Row::same_name(Kind::SubagentStop, &[KeepWorking, Message]),
    Row::same_name(Kind::PreCompact, &[Message]),
    Row::same_name(Kind::PostCompact, &[Message]),
    hurried(Row::native("Interrupt")),
    Row::native("PostModelRequest"),
    Row::native("PreModelRequest"),
    Row::native(NOTIFY).wiring(Wiring::Argument).note("Only `install --global` can wire it, and only if no other program has it."),
];

const fn hurried(row: Row) -> Row {
    row.default_timeout(Duration::from_secs(1))
        .max_timeout(Duration::from_secs(3))
}

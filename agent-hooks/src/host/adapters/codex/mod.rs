//! Codex CLI.

mod protocol;
mod sample;
mod setup;
mod tools;
mod transcript;
mod trust;

use crate::event::{Host, Kind, Tool};
use crate::host::{EventSpec, Profile, TextLimit, Wiring};
use crate::reply::Verb::{
    Approve, Context, Deny, Halt, KeepWorking, Message, Redact, ReplaceOutput, RewriteCommand,
    RewriteInput,
};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("codex", "Codex"),
    events: EVENTS,
    // Files are read and searched through the shell.
    tools: &[Tool::Bash, Tool::Edit, Tool::Agent, Tool::Mcp],
    built_ins: tools::BUILT_INS,
    context_limit: Some(TextLimit::Bytes(10_000)),
    default_timeout: Duration::from_mins(10),
    errors_block: false,
    project_variable: None,
    imports: &[],
    ask_option: None,
    layout: setup::LAYOUT,
    protocol: &Adapter,
};

const NOTIFY: &str = "notify";

const EVENTS: &[EventSpec] = &[
    EventSpec::same_name(Kind::SessionStart, &[Context, Message, Halt])
        .note("Waits for the first prompt. On this and every event, `codex exec` does not print a message."),
    with_short_timeout(EventSpec::same_name(Kind::SessionEnd, &[])),
    EventSpec::same_name(Kind::UserPromptSubmit, &[Deny, Context, Message, Halt]).note("A subagent's prompt is not delivered."),
    // `ask` and a bare `allow` void the whole reply, and the tool runs.
    EventSpec::same_name(Kind::PreToolUse, &[Deny, Context, Message, RewriteCommand, RewriteInput]).note(
        "Not fired for text typed into a running command. A patch inside a longer shell line arrives only as `Bash`.",
    ),
    EventSpec::same_name(Kind::PermissionRequest, &[Deny, Approve, Message]),
    EventSpec::same_name(Kind::PostToolUse, &[Context, Message, Redact, ReplaceOutput])
        .note("Also fires for a shell command that failed: the payload has no exit code."),
    EventSpec::same_name(Kind::Stop, &[KeepWorking, Message, Halt]),
    EventSpec::same_name(Kind::SubagentStart, &[Context, Message]).note("On both subagent events, a message goes to the subagent's own thread."),
    EventSpec::same_name(Kind::SubagentStop, &[KeepWorking, Message]),
    EventSpec::same_name(Kind::PreCompact, &[Message]),
    EventSpec::same_name(Kind::PostCompact, &[Message]),
    with_short_timeout(EventSpec::native("Interrupt")),
    EventSpec::native("PostModelRequest"),
    EventSpec::native("PreModelRequest"),
    EventSpec::native(NOTIFY).wiring(Wiring::OwnConfig(&setup::SETTINGS)).note("Only `install --global` can wire it, and only if no other program has it."),
];

const fn with_short_timeout(spec: EventSpec) -> EventSpec {
    spec.default_timeout(Duration::from_secs(1))
        .max_timeout(Duration::from_secs(3))
}

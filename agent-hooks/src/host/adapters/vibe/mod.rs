//! Mistral Vibe.

mod protocol;
mod sample;
mod setup;
mod tools;
mod transcript;

use crate::event::{Host, Kind, Tool};
use crate::host::{EventSpec, Profile};
use crate::reply::Verb::{
    Context, Deny, KeepWorking, Message, Redact, ReplaceOutput, RewriteCommand, RewriteInput,
};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("vibe", "Mistral Vibe"),
    events: EVENTS,
    // Files are searched through the shell.
    tools: &[Tool::Bash, Tool::Edit, Tool::Read, Tool::Agent, Tool::Mcp],
    built_ins: tools::BUILT_INS,
    context_limit: None,
    default_timeout: Duration::from_mins(1),
    errors_block: false,
    project_variable: None,
    imports: &[],
    ask_option: None,
    layout: setup::LAYOUT,
    protocol: &Adapter,
};

const EVENTS: &[EventSpec] = &[
    // `ask` lets the call through, and `allow` skips no prompt.
    EventSpec::new(Kind::PreToolUse, "pre_tool", &[Deny, Message, RewriteCommand, RewriteInput])
        .note("A message that comes with a denial is not shown. A script whose call is denied, such as that of an MCP tool or a subagent, is not told the reason. A new input that lacks a required key ends the host."),
    EventSpec::new(Kind::PostToolUse, "post_tool", &[Context, Message, Redact, ReplaceOutput]),
    EventSpec::new(Kind::PostToolUseFailure, "post_tool", &[Context, Message, Redact, ReplaceOutput])
        .note("A result with an error or a non-zero exit code, or a call that the user refused."),
    EventSpec::new(Kind::Stop, "post_agent", &[KeepWorking, Message])
        .note("The host itself gives up at the fourth `keep_working` in a turn. A subagent's stop is not delivered."),
];

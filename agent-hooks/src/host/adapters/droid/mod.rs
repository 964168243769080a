//! Factory Droid. Its terminal interface needs an account, so the table has what `droid exec` does.

mod protocol;
mod sample;
mod setup;
mod tools;
mod transcript;

use crate::event::{Host, Kind, Tool};
use crate::host::{EventSpec, Profile};
use crate::reply::Verb::{Approve, Context, Deny, Halt, KeepWorking, RewriteCommand, RewriteInput};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("droid", "Factory Droid"),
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
    default_timeout: Duration::from_mins(1),
    errors_block: false,
    project_variable: None,
    imports: &[],
    ask_option: None,
    layout: setup::LAYOUT,
    protocol: &Adapter,
};

const EVENTS: &[EventSpec] = &[
    EventSpec::same_name(Kind::SessionStart, &[Context]),
    EventSpec::same_name(Kind::SessionEnd, &[]),
    // `ask` lets the call through.
    EventSpec::same_name(Kind::PreToolUse, &[Deny, Approve, RewriteCommand, RewriteInput, Halt])
        .note("A rewrite is merged into the input. An approval can override the denial of another program's hook that comes later in the config."),
    EventSpec::same_name(Kind::PostToolUse, &[Context, Halt]).note("Nothing fires after a call that failed."),
    EventSpec::same_name(Kind::Stop, &[KeepWorking]).note("Also fires after a halt."),
];

//! Pi, through a generated extension.

mod protocol;
mod sample;
mod setup;
mod tools;
mod transcript;

use crate::event::{Host, Kind, Tool};
use crate::host::{EventSpec, Profile};
use crate::reply::Verb::{
    Ask, Context, Deny, Halt, KeepWorking, Message, Redact, ReplaceOutput, RewriteCommand,
    RewriteInput,
};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("pi", "Pi"),
    events: EVENTS,
    tools: &[
        Tool::Bash,
        Tool::Edit,
        Tool::Read,
        Tool::Grep,
        Tool::Glob,
        Tool::Mcp,
    ],
    built_ins: tools::BUILT_INS,
    context_limit: None,
    default_timeout: Duration::from_mins(1),
    errors_block: true,
    project_variable: None,
    imports: &[],
    ask_option: None,
    layout: setup::LAYOUT,
    protocol: &Adapter,
};

const EVENTS: &[EventSpec] = &[
    EventSpec::same_name(Kind::SessionStart, &[Context, Message])
        .note("Not fired again by `/reload`."),
    EventSpec::same_name(Kind::SessionEnd, &[]),
    EventSpec::same_name(Kind::UserPromptSubmit, &[Deny, Context, Message, Halt])
        .note("Not fired for a prompt that another extension sends."),
    // The host never asks about a call, so there is nothing to approve.
    EventSpec::same_name(
        Kind::PreToolUse,
        &[
            Deny,
            Ask,
            Context,
            Message,
            RewriteCommand,
            RewriteInput,
            Halt,
        ],
    )
    .note("Does not see `@file` arguments, or the user's `!command`."),
    EventSpec::same_name(
        Kind::PostToolUse,
        &[Context, Message, Redact, ReplaceOutput, Halt],
    ),
    EventSpec::new(
        Kind::PostToolUseFailure,
        "PostToolUse",
        &[Context, Message, Redact, ReplaceOutput, Halt],
    ),
    EventSpec::same_name(Kind::Stop, &[KeepWorking, Message, Halt])
        .note("An aborted or failed turn is not delivered."),
    EventSpec::same_name(Kind::PreCompact, &[Message]),
    EventSpec::same_name(Kind::PostCompact, &[Message]),
];

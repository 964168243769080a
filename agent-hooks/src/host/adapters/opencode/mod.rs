//! OpenCode, through one generated plugin for both major versions.

mod protocol;
mod sample;
mod setup;
mod tools;

use crate::event::{Host, Kind, Tool};
use crate::host::{EventSpec, Profile};
use crate::reply::Verb::{
    Context, Deny, Halt, KeepWorking, Redact, ReplaceOutput, RewriteCommand, RewriteInput,
};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("opencode", "OpenCode"),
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
    errors_block: true,
    project_variable: None,
    imports: &[],
    ask_option: None,
    layout: setup::LAYOUT,
    protocol: &Adapter,
};

// Only what both versions do is here. Version 2 has no end of a session, and no message that the
// model does not get too. On 1.x a headless run answers a permission request before a plugin can.
const EVENTS: &[EventSpec] = &[
    EventSpec::same_name(Kind::SessionStart, &[Context]).note("Fires with the first prompt that a session gets after the host has started, and does not say whether it is resumed."),
    EventSpec::same_name(Kind::UserPromptSubmit, &[Deny, Context, Halt]).note("The host reports a denial as an error of its server. Headless, OpenCode 2 does not show the reason."),
    // A plugin cannot ask on 1.x, and on 2 `--auto` answers with yes.
    EventSpec::same_name(Kind::PreToolUse, &[Deny, Context, RewriteCommand, RewriteInput, Halt])
        .note("Does not see `@file` mentions, a slash command's inline shell, or the user's `!command`. An MCP tool's name does not say where the server's ends."),
    EventSpec::same_name(Kind::PostToolUse, &[Context, Redact, ReplaceOutput, Halt]).note("On 1.x, the context from any tool event lasts until the host exits."),
    EventSpec::same_name(Kind::PostToolUseFailure, &[Context, Halt]).note("Only 1.x sends this, for a tool other than the shell, just before its next request to the model."),
    EventSpec::new(Kind::PostToolUseFailure, "PostToolUse", &[Context, Redact, ReplaceOutput, Halt]),
    EventSpec::same_name(Kind::Stop, &[KeepWorking]).note("An aborted or failed turn is not delivered. Headless, 1.x does the further work without printing it, and refuses whatever needs permission."),
    EventSpec::same_name(Kind::SubagentStart, &[Context]),
    // On 1.x the parent already has the result.
    EventSpec::same_name(Kind::SubagentStop, &[]),
    EventSpec::same_name(Kind::PreCompact, &[]),
    EventSpec::same_name(Kind::PostCompact, &[]),
    EventSpec::same_name(Kind::Notification, &[]).note("Fires for a request for permission, even one that `--auto` answers."),
];

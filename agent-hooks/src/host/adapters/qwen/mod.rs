//! Qwen Code. It has Claude Code's events and replies, and tools that come from Gemini CLI's.

mod protocol;
mod sample;
mod setup;
mod tools;
mod transcript;

use crate::event::{Host, Kind, Tool};
use crate::host::{EventSpec, Profile};
use crate::reply::Verb::{
    Approve, Ask, Context, Deny, KeepWorking, Message, Redact, ReplaceOutput,
};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("qwen", "Qwen Code"),
    events: EVENTS,
    tools: &[
        Tool::Bash,
        Tool::Edit,
        Tool::Read,
        Tool::Grep,
        Tool::Glob,
        Tool::WebFetch,
        Tool::Agent,
        Tool::Mcp,
    ],
    built_ins: tools::BUILT_INS,
    context_limit: None,
    default_timeout: Duration::from_mins(1),
    errors_block: false,
    project_variable: Some("QWEN_PROJECT_DIR"),
    imports: &[],
    ask_option: None,
    layout: setup::LAYOUT,
    protocol: &Adapter,
};

const EVENTS: &[EventSpec] = &[
    EventSpec::same_name(Kind::SessionStart, &[Context])
        .note("On every event, `<` and `>` in context reach the model as `&lt;` and `&gt;`."),
    EventSpec::same_name(Kind::SessionEnd, &[]).note("Not fired when a headless run exits."),
    EventSpec::same_name(Kind::UserPromptSubmit, &[Deny, Context])
        .note("The empty one that follows each tool in a headless run is not delivered. Headless, the reason of a denial is not shown."),
    // A rewrite is dropped in silence, `allow` comes after the dialog, and a halt only denies.
    EventSpec::same_name(Kind::PreToolUse, &[Deny, Ask])
        .note("Comes after the host's own permission dialog. With nobody to ask, asking denies."),
    EventSpec::same_name(Kind::PermissionRequest, &[Deny, Approve])
        .note("Headless, fired only with `--input-format=stream-json`."),
    EventSpec::same_name(Kind::PostToolUse, &[Context, Redact, ReplaceOutput]),
    EventSpec::same_name(Kind::PostToolUseFailure, &[Context]),
    EventSpec::same_name(Kind::Stop, &[KeepWorking, Message])
        .note("The host itself gives up at the eighth `keep_working` in a row."),
    EventSpec::same_name(Kind::SubagentStart, &[]),
    EventSpec::same_name(Kind::SubagentStop, &[KeepWorking]),
    EventSpec::same_name(Kind::PreCompact, &[]),
    EventSpec::same_name(Kind::Notification, &[]).note("Also fires when it has signed in, as a headless run starts."),
    EventSpec::native("InstructionsLoaded"),
    EventSpec::native("MessageDisplay"),
    EventSpec::native("PostToolBatch"),
];

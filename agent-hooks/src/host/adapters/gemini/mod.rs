//! Gemini CLI.

mod protocol;
mod sample;
mod setup;
mod tools;
mod transcript;

use crate::event::{Host, Kind, Tool};
use crate::host::{EventSpec, Profile};
use crate::reply::Verb::{
    Context, Deny, Halt, KeepWorking, Message, Redact, ReplaceOutput, RewriteCommand, RewriteInput,
};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("gemini", "Gemini CLI"),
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
    project_variable: Some("GEMINI_PROJECT_DIR"),
    imports: &[],
    ask_option: None,
    layout: setup::LAYOUT,
    protocol: &Adapter,
};

const EVENTS: &[EventSpec] = &[
    EventSpec::same_name(Kind::SessionStart, &[Context, Message]).note("On every event, `<` and `>` in context reach the model as `&lt;` and `&gt;`. Headless, of several hook programs' messages only the last is shown."),
    EventSpec::same_name(Kind::SessionEnd, &[Message]).note("`/quit` can fire it three times."),
    EventSpec::new(Kind::UserPromptSubmit, "BeforeAgent", &[Deny, Context, Message, Halt]),
    // `ask` hangs a headless run, and `allow` skips no prompt.
    EventSpec::new(Kind::PreToolUse, "BeforeTool", &[Deny, Message, RewriteCommand, RewriteInput, Halt])
        .note("A subagent's calls are not marked as such. The model is told of a rewrite."),
    EventSpec::new(Kind::PostToolUse, "AfterTool", &[Context, Message, Redact, ReplaceOutput, Halt]),
    // Context is dropped when the tool failed.
    EventSpec::new(Kind::PostToolUseFailure, "AfterTool", &[Message, Redact, ReplaceOutput, Halt]).note("A result with an error or a non-zero exit code."),
    EventSpec::new(Kind::Stop, "AfterAgent", &[KeepWorking, Message, Halt]).note("On a retry, the last message starts with the turn's earlier ones."),
    EventSpec::same_name(Kind::Notification, &[Message]),
    EventSpec::native("AfterModel"),
    EventSpec::native("BeforeModel"),
    EventSpec::native("BeforeToolSelection"),
    EventSpec::native("PreCompress").note("Fires before every turn, whether or not anything is compressed, so it is not `PreCompact`."),
];

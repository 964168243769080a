//! VS Code's own agent. Its Copilot harness is another thing, and counts as Copilot CLI.
//!
//! It cannot be run without an account, so the table has only what its source acts on. It loads
//! Copilot CLI's hook files, and Claude Code's config if the user has switched that on.

mod protocol;
mod sample;
mod setup;
mod tools;

use crate::event::{Host, Kind, Tool};
use crate::host::{EventSpec, Profile};
use crate::reply::Verb::{Approve, Ask, Context, Deny, Halt, KeepWorking, Message, RewriteCommand};
use std::time::Duration;

struct Adapter;

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("vscode", "VS Code"),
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
    default_timeout: Duration::from_secs(30),
    errors_block: false,
    project_variable: None,
    imports: &["copilot", "claude"],
    ask_option: None,
    layout: setup::LAYOUT,
    protocol: &Adapter,
};

const EVENTS: &[EventSpec] = &[
    EventSpec::same_name(Kind::SessionStart, &[Context, Message]),
    EventSpec::same_name(Kind::UserPromptSubmit, &[Deny, Context, Message, Halt]),
    // New arguments that fail the tool's schema are dropped in silence, so only a command, which
    // always fits, can be rewritten.
    EventSpec::same_name(
        Kind::PreToolUse,
        &[Deny, Ask, Approve, Context, Message, RewriteCommand, Halt],
    )
    .note(
        "The terminal's folder is not sent, so `cwd()` is the workspace. An MCP server's name \
         may be cut short, so a filter matches on the tool alone.",
    ),
    EventSpec::same_name(Kind::PostToolUse, &[Context, Message, Halt]),
    EventSpec::same_name(Kind::Stop, &[KeepWorking, Message]),
    EventSpec::same_name(Kind::SubagentStart, &[Context]),
    EventSpec::same_name(Kind::SubagentStop, &[KeepWorking, Message]),
    EventSpec::same_name(Kind::PreCompact, &[]),
];

//! Guards whose decisions are compared with a backtest's, and handlers that read the transcript.

use agent_hooks::TranscriptEntry;
use agent_hooks::prelude::*;
use std::io;

hooks_main!(hosts = [claude, codex, gemini, copilot, qwen, droid, vibe, pi]);

type Decided = io::Result<Reply<PreToolUse>>;

/// The reason says which guard denied which call.
fn deny(guard: &str, call: &PreToolUse) -> Decided {
    let reason = format!("{guard}: {}", describe(call));
    call.log("denials").append(&json!({ "seen": reason }))?;
    Ok(Reply::deny(reason))
}

fn describe(call: &ToolCall) -> String {
    let subject = call.command().map_or(call.paths().join(" "), str::to_owned);
    format!("{:?} {subject}", call.tool()).trim().to_owned()
}

#[hook(PreToolUse, tool = "Bash|Edit", writes = "*.key")]
fn keys(call: &PreToolUse) -> Decided {
    deny("keys", call)
}

#[hook(PreToolUse, tool = "mcp__*")]
fn servers(call: &PreToolUse) -> Decided {
    deny("servers", call)
}

fn note_transcript(log: &str, event: &Event) -> io::Result<()> {
    let line = |entry: TranscriptEntry| {
        let text = entry.prompt().or(entry.answer()).map(str::to_owned);
        text.or_else(|| entry.call().map(describe))
    };
    let lines: Vec<_> = event.transcript().map(line).collect();
    event.log(log).append(&json!({ "seen": lines }))
}

#[hook(PreToolUse, path = "last.txt", on_error = warn)]
fn before_tool(call: &PreToolUse) -> io::Result<()> {
    note_transcript("before_tool", call)
}

#[hook(Stop)]
fn at_stop(stop: &Stop) -> io::Result<()> {
    note_transcript("at_stop", stop)
}

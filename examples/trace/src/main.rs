//! Records what agents did, in one JSON Lines schema for five hosts.

#![forbid(unsafe_code)]

use agent_hooks::prelude::*;
use agent_hooks::serde_json::Value;
use std::io;

hooks_main!(hosts = [claude, cursor, codex, gemini, copilot]);

#[hook(SessionStart)]
fn session_start(start: &SessionStart) -> io::Result<()> {
    record(start, "session_start", json!({}))
}

#[hook(SessionEnd)]
fn session_end(end: &SessionEnd) -> io::Result<()> {
    record(end, "session_end", json!({ "reason": end.reason() }))
}

#[hook(PostToolUse, tool = "Edit")]
fn edit(call: &PostToolUse) -> io::Result<()> {
    record(
        call,
        "edit",
        json!({ "files": call.paths(), "by": "agent" }),
    )
}

#[hook(Native, name = "afterTabFileEdit", hosts = [cursor])]
fn tab_edit(event: &Native) -> io::Result<()> {
    let file = event.raw()["file_path"]
        .as_str()
        .map(|path| event.project_path(path));
    record(
        event,
        "edit",
        json!({ "files": file.as_slice(), "by": "tab" }),
    )
}

#[hook(PostToolUse, tool = "Bash")]
fn shell(call: &PostToolUse) -> io::Result<()> {
    // Codex sends this event whatever the exit code.
    let failed = (call.host() != Host::CODEX).then_some(false);
    record(
        call,
        "shell",
        json!({ "command": call.command(), "failed": failed }),
    )
}

#[hook(PostToolUseFailure, tool = "Bash", hosts = [claude, cursor, gemini, copilot])]
fn failed_shell(call: &PostToolUseFailure) -> io::Result<()> {
    record(
        call,
        "shell",
        json!({ "command": call.command(), "failed": true }),
    )
}

#[hook(Stop)]
fn stop(stop: &Stop) -> io::Result<()> {
    // A retry is the same turn, sent back to work by some other hook.
    if stop.is_retry() {
        Ok(())
    } else {
        turn(stop, "turn_id")
    }
}

/// Codex calls `notify` even while its hooks await the user's review.
#[hook(Native, name = "notify", hosts = [codex])]
fn notify(event: &Native) -> io::Result<()> {
    turn(event, "turn-id")
}

/// Codex reports a turn in both ways, and its id makes one line of the two.
fn turn(event: &Event, id_key: &str) -> io::Result<()> {
    match event.raw()[id_key].as_str() {
        Some(id) if !event.once(id)? => Ok(()),
        _ => record(event, "turn", json!({})),
    }
}

fn record(event: &Event, kind: &str, mut line: Value) -> io::Result<()> {
    line["event"] = json!(kind);
    line["project"] = json!(event.project_root());
    line["session"] = json!(event.session_id());
    line["host"] = json!({
        "name": event.host().id(),
        "version": latest(event, "version", event.host_version())?,
        "model": latest(event, "model", event.model())?,
    });
    event
        .log(format!("projects/{}/traces.jsonl", event.project_id()))
        .append(&line)
}

/// Some hosts give these with only some events, so the session's last known value stands in.
fn latest(event: &Event, key: &str, value: Option<&str>) -> io::Result<Option<String>> {
    event.state(key).update(|known: &mut Option<String>| {
        *known = value.map(str::to_owned).or(known.take());
        known.clone()
    })
}

#[cfg(test)]
mod tests;

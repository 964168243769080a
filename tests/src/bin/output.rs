//! Handlers that change a tool's output, as the variable with their name says.

use agent_hooks::prelude::*;

hooks_main!(
    hosts = [
        claude, cursor, codex, gemini, copilot, qwen, vibe, opencode, pi
    ],
    journal = all
);

type AnyTool = (Claude, Codex, Gemini, Copilot, Qwen, Vibe, OpenCode, Pi);

/// The variable is `redact=a,b`, `replace=text` or the name of a failure.
fn order(name: &str) -> (String, String) {
    let script = std::env::var(name).unwrap_or_default();
    let (word, text) = script.split_once('=').unwrap_or((&script, ""));
    match word {
        "panic" => panic!("no list of secrets"),
        "abort" => std::process::abort(),
        _ => (word.to_owned(), text.to_owned()),
    }
}

#[hook(PostToolUse, hosts = [claude, codex, gemini, copilot, qwen, vibe, opencode, pi], on_error = deny)]
fn first(_: &PostToolUse) -> Reply<PostToolUse, AnyTool> {
    match order("first") {
        (word, text) if word == "replace" => Reply::replace_output(text),
        (_, text) => Reply::redact(text.split(',')),
    }
}

#[hook(PostToolUse, hosts = [claude, codex, gemini, copilot, qwen, vibe, opencode, pi])]
fn second(_: &PostToolUse) -> Reply<PostToolUse, AnyTool> {
    match order("second") {
        (word, text) if word == "context" => Reply::pass().context(text),
        (word, _) if word == "raw" => {
            Reply::pass().raw_for(Host::CLAUDE, json!({ "suppressOutput": true }))
        }
        (_, text) => Reply::redact(text.split(',')),
    }
}

#[hook(PostToolUse, hosts = [cursor], tool = "mcp__*", on_error = deny)]
fn for_mcp(_: &PostToolUse) -> Reply<PostToolUse, Cursor> {
    match order("first") {
        (word, text) if word == "replace" => Reply::replace_output(text),
        (_, text) => Reply::redact(text.split(',')),
    }
}

/// It does not hide output, so it must never get a failed call.
#[hook(PostToolUse)]
fn observer(call: &PostToolUse) {
    assert!(call.exit_code().is_none_or(|code| code == 0));
}

#[hook(PreToolUse, tool = "Bash", hosts = [claude, copilot])]
fn before(call: &PreToolUse) -> Reply<PreToolUse, (Claude, Copilot)> {
    let keys =
        json!({ "extra": 1, "hookSpecificOutput": { "additionalContext": "raw", "more": 2 } });
    match call.command() {
        Some("approve") => Reply::rewrite_command("ls").and_approve(),
        Some("deny") => Reply::deny("No").and_approve().raw_for(call.host(), keys),
        Some("text") => Reply::pass().raw_for(call.host(), "text"),
        _ => Reply::pass()
            .context("C")
            .message("M")
            .raw_for(Host::CLAUDE, keys),
    }
}

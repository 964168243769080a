//! Guards as users write them, for the cases on paths. Most share one order, under the name `guard`.

use agent_hooks::prelude::*;
use live_hooks::{describe, report};

hooks_main!(
    hosts = [
        claude, codex, gemini, copilot, vscode, qwen, droid, vibe, opencode, pi
    ]
);

fn answer(handler: &str, call: &PreToolUse) -> Reply<PreToolUse> {
    let mut seen = describe(call);
    seen["input"] = call.input().clone();
    match report(handler, call, seen) {
        order if order.verb == "deny" => Reply::deny(order.text),
        _ => Reply::pass(),
    }
}

/// Writes down the paths of every call.
#[hook(PreToolUse)]
fn observer(call: &PreToolUse) -> Reply<PreToolUse> {
    answer("observer", call)
}

/// No case uses this folder, so only a call whose path is unknown can match.
#[hook(PreToolUse, path = "unrelated/**")]
fn unrelated(call: &PreToolUse) -> Reply<PreToolUse> {
    answer("unrelated", call)
}

#[hook(PreToolUse, path = "secrets/**")]
fn secrets(call: &PreToolUse) -> Reply<PreToolUse> {
    answer("guard", call)
}

#[hook(PreToolUse, path = "**/.env")]
fn env_files(call: &PreToolUse) -> Reply<PreToolUse> {
    answer("guard", call)
}

#[hook(PreToolUse, tool = "Bash")]
fn shell(call: &PreToolUse) -> Reply<PreToolUse> {
    answer("guard", call)
}

#[hook(PreToolUse, tool = "mcp__live__*")]
fn mcp_server(call: &PreToolUse) -> Reply<PreToolUse> {
    answer("guard", call)
}

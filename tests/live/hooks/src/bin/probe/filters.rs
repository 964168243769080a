//! A guard for each kind of filter, which the journal knows as `filter NAME`.

use std::thread;

use agent_hooks::ReplyFor;
use agent_hooks::prelude::*;
use agent_hooks::verb::{Deny, Supports};
use live_hooks::{describe, report};

use crate::Reply;

fn guard<H: Supports<PreToolUse, Deny>>(name: &str, call: &PreToolUse) -> ReplyFor<PreToolUse, H> {
    match report(&format!("filter {name}"), call, describe(call)) {
        order if order.verb == "deny" => ReplyFor::deny(order.text),
        _ => ReplyFor::pass(),
    }
}

#[hook(PreToolUse, tool = "Bash")]
fn bash(call: &PreToolUse) -> Reply<PreToolUse> {
    guard("Bash", call)
}

#[hook(PreToolUse, tool = "Edit")]
fn edit(call: &PreToolUse) -> Reply<PreToolUse> {
    guard("Edit", call)
}

#[hook(PreToolUse, tool = "Write")]
fn write(call: &PreToolUse) -> Reply<PreToolUse> {
    guard("Write", call)
}

#[hook(PreToolUse, tool = "MultiEdit")]
fn multi_edit(call: &PreToolUse) -> Reply<PreToolUse> {
    guard("MultiEdit", call)
}

#[hook(PreToolUse, tool = "NotebookEdit")]
fn notebook_edit(call: &PreToolUse) -> Reply<PreToolUse> {
    guard("NotebookEdit", call)
}

#[hook(PreToolUse, tool = "Read", hosts = [claude, gemini, copilot, qwen, droid, vibe, opencode, pi])]
fn read(call: &PreToolUse) -> Reply<PreToolUse, _> {
    guard("Read", call)
}

#[hook(PreToolUse, tool = "Grep", hosts = [claude, gemini, copilot, qwen, droid, opencode, pi])]
fn grep(call: &PreToolUse) -> Reply<PreToolUse, _> {
    guard("Grep", call)
}

#[hook(PreToolUse, tool = "Glob", hosts = [claude, gemini, copilot, qwen, droid, opencode, pi])]
fn glob(call: &PreToolUse) -> Reply<PreToolUse, _> {
    guard("Glob", call)
}

#[hook(PreToolUse, tool = "WebFetch", hosts = [claude, gemini, copilot, qwen, droid, opencode])]
fn web_fetch(call: &PreToolUse) -> Reply<PreToolUse, _> {
    guard("WebFetch", call)
}

#[hook(PreToolUse, tool = "WebSearch", hosts = [claude, gemini, copilot, droid, opencode])]
fn web_search(call: &PreToolUse) -> Reply<PreToolUse, _> {
    guard("WebSearch", call)
}

#[hook(PreToolUse, tool = "Agent", hosts = [claude, codex, gemini, copilot, qwen, droid, vibe, opencode])]
fn agent(call: &PreToolUse) -> Reply<PreToolUse, _> {
    guard("Agent", call)
}

#[hook(PreToolUse, tool = "mcp__live__touch")]
fn mcp_tool(call: &PreToolUse) -> Reply<PreToolUse> {
    guard("mcp__live__touch", call)
}

#[hook(PreToolUse, tool = "mcp__live__*")]
fn mcp_server(call: &PreToolUse) -> Reply<PreToolUse> {
    guard("mcp__live__*", call)
}

/// There is no such server, so this must never run.
#[hook(PreToolUse, tool = "mcp__other__touch")]
fn mcp_elsewhere(call: &PreToolUse) -> Reply<PreToolUse> {
    guard("mcp__other__touch", call)
}

/// Never answers. The path keeps it away from the other calls.
#[hook(PreToolUse, tool = "Edit", path = "slow", timeout = "500ms")]
fn endless(_: &PreToolUse) -> Reply<PreToolUse> {
    loop {
        thread::park();
    }
}

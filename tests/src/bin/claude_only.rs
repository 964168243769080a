//! Hooks for Claude Code alone, with verbs that the hosts which import its config may lack.

use agent_hooks::prelude::*;

hooks_main!(hosts = [claude]);

#[hook(PreToolUse, tool = "Bash")]
fn guard(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    Some(match call.command()? {
        "deny" => Reply::deny("No"),
        "ask" => Reply::ask("Sure?"),
        "approve" => Reply::approve(),
        "context" => Reply::pass().context("Mind"),
        "rewrite_input" => Reply::rewrite_input(json!({ "command": "ls" })),
        "host" => Reply::deny(call.host().name()),
        "panic" => panic!("boom"),
        _ => return None,
    })
}

#[hook(PreToolUse)]
fn observer(_: &PreToolUse) {
    println!("observed");
}

#[hook(Stop)]
fn never_done(_: &Stop) -> Reply<Stop> {
    Reply::keep_working("Again")
}

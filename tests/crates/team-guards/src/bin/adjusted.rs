//! Leaves out a library's handler, names one that does not exist, and has a namesake of its own.

use agent_hooks::prelude::*;

hooks_main!(include = [team_guards(except = [keys, kyes_of_old])]);

#[hook(PreToolUse, tool = "Bash", hosts = [claude])]
fn keys(call: &PreToolUse) -> Result<Option<Reply<PreToolUse, _>>, &str> {
    let command = call.command().ok_or("no command")?;
    Ok((command == "ask").then(|| Reply::ask("Sure?")))
}

#[hook(PreToolUse, tool = "mcp__*", hosts = [cursor, codex])]
fn never_asks(_: &PreToolUse) -> Reply<PreToolUse, _> {
    Reply::ask_or_deny("Sure?")
}

#[hook(PreToolUse, tool = "mcp__*")]
fn sometimes_asks(_: &PreToolUse) -> Reply<PreToolUse, _> {
    Reply::ask_or_deny("Sure?")
}

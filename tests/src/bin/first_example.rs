//! The first hooks that anyone writes.

use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, cursor, codex]);

#[hook(PreToolUse, tool = "Bash")]
fn no_force_push(call: &PreToolUse) -> Reply<PreToolUse> {
    match call.command() {
        Some(command) if command.contains("push --force") => Reply::deny("Open a pull request"),
        _ => Reply::pass(),
    }
}

#[hook(PreToolUse, tool = "Edit|Write", path = "**/.env")]
fn secrets(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("Secrets are off limits")
}

#[hook(PreToolUse, tool = "Bash", hosts = [claude])]
fn confirm(call: &PreToolUse) -> Option<Reply<PreToolUse, Claude>> {
    call.command()?
        .starts_with("npm publish")
        .then(|| Reply::ask("Publish now?"))
}

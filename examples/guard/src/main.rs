//! Refuses dangerous commands and keeps secret files out of reach.

#![forbid(unsafe_code)]

use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, cursor, codex, gemini, copilot]);

#[hook(PreToolUse, tool = "Bash")]
fn no_force_push(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    call.command()?
        .contains("push --force")
        .then(|| Reply::deny("Open a pull request"))
}

#[hook(PreToolUse, tool = "Edit", path = "**/.env")]
fn secrets(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("Secrets are off limits")
}

#[hook(SessionStart)]
fn house_rules(_: &SessionStart) -> Reply<SessionStart> {
    Reply::pass().context("Force pushes and edits to .env files are refused here.")
}

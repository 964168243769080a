//! The hooks that the tests install.

use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, cursor, codex, gemini, copilot, qwen, droid, vibe]);

#[hook(SessionStart, hosts = [copilot])]
fn greet(_: &SessionStart) -> Reply<SessionStart> {
    Reply::pass().context("The hooks are on")
}

/// The reason repeats the command, which shows whether text survives the way in and the way out.
#[hook(PreToolUse, tool = "Bash", timeout = "2m")]
fn no_danger(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    let command = call.command()?;
    command.contains("danger").then(|| Reply::deny(command))
}

#[hook(PostToolUse)]
fn watch(call: &PostToolUse) -> std::io::Result<()> {
    std::fs::write(call.project_root().join("watched"), "")
}

//! Guards for the two hosts whose entries VS Code runs too.

use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, copilot]);

#[hook(PreToolUse, tool = "Bash")]
fn both(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("both")
}

#[hook(PreToolUse, tool = "Bash", hosts = [claude])]
fn claude(_: &PreToolUse) -> Reply<PreToolUse, Claude> {
    Reply::deny("claude")
}

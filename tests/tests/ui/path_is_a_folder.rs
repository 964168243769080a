use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, path = "secrets/")]
fn handler(_: &PreToolUse) {}

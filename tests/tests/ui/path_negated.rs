use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, path = "!src/**")]
fn handler(_: &PreToolUse) {}

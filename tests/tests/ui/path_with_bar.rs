use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, path = "*.pem|*.key")]
fn handler(_: &PreToolUse) {}

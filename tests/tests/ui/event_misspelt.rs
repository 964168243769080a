use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUze)]
fn handler(_: &PreToolUse) {}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, on_error = block)]
fn handler(_: &PreToolUse) {}

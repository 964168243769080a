use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, path = "src/*.{js,ts")]
fn handler(_: &PreToolUse) {}

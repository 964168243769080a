use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "Read")]
fn handler(_: &PreToolUse) {}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "Task")]
fn handler(_: &PreToolUse) {}

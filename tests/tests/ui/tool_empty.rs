use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "Edit||Write")]
fn handler(_: &PreToolUse) {}

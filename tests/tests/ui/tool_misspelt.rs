use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "Edit|Wrte")]
fn handler(_: &PreToolUse) {}

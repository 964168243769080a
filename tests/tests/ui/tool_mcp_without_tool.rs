use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "mcp__github")]
fn handler(_: &PreToolUse) {}

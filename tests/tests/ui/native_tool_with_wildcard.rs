use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, native_tool = "mcp__*")]
fn handler(_: &PreToolUse) {}

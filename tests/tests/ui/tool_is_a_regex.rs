use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "mcp__github__.*")]
fn handler(_: &PreToolUse) {}

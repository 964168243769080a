use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "Bash", path = "**/.env")]
fn handler(_: &PreToolUse) {}

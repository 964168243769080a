use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "Bash", tool = "Edit")]
fn handler(_: &PreToolUse) {}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(tool = "Bash")]
fn handler(_: &PreToolUse) {}

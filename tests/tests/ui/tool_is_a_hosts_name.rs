use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "run_shell_command")]
fn handler(_: &PreToolUse) {}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(beforeShellExecution)]
fn handler(_: &PreToolUse) {}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "Read", writes = "db/**", hosts = [claude])]
fn handler(_: &PreToolUse) {}

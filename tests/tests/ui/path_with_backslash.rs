use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, path = r"db\schema.sql")]
fn handler(_: &PreToolUse) {}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, path = "**/.env", touches = "**/.env")]
fn handler(_: &PreToolUse) {}

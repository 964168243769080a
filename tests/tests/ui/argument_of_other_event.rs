use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse)]
fn handler(_: &Stop) {}

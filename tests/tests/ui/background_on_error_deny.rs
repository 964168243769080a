use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, background, on_error = deny)]
fn handler(_: &PreToolUse) {}

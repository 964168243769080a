use agent_hooks::prelude::*;

hooks_main!();

#[hook(Native, name = "preToolUse", hosts = [cursor])]
fn handler(_: &Native) {}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(Native)]
fn handler(_: &Native) {}

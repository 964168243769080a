use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop, timeout = "30")]
fn handler(_: &Stop) {}

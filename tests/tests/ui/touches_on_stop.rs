use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop, touches = "db/**")]
fn handler(_: &Stop) {}

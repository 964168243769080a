use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop, name = "stop")]
fn handler(_: &Stop) {}

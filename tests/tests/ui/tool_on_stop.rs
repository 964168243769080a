use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop, tool = "Bash")]
fn handler(_: &Stop) {}

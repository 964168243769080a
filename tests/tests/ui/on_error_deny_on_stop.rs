use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop, on_error = deny)]
fn handler(_: &Stop) {}

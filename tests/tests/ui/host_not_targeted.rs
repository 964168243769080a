use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop, hosts = [gemini])]
fn handler(_: &Stop) {}

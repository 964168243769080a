use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop, hosts = [claude, claude])]
fn handler(_: &Stop) {}

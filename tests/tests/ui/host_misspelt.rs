use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop, hosts = [cluade])]
fn handler(_: &Stop) {}

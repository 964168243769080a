use agent_hooks::prelude::*;

hooks_library!(max_bytes = 1024);

fn main() {}

#[hook(Stop)]
fn handler(_: &Stop) {}

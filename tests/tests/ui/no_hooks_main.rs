use agent_hooks::prelude::*;

fn main() {}

#[hook(Stop)]
fn handler(_: &Stop) {}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop)]
fn handler<E>(_: &E, _: &Stop) {}

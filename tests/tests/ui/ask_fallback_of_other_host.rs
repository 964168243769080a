use agent_hooks::prelude::*;

hooks_main!(codex_ask_fallback = allow);

#[hook(Stop)]
fn handler(_: &Stop) {}

use agent_hooks::prelude::*;

hooks_main!(cursor_ask_fallback = warn);

#[hook(Stop)]
fn handler(_: &Stop) {}

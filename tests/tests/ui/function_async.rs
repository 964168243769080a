use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop)]
async fn handler(_: &Stop) {}

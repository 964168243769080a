use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop)]
unsafe fn handler(_: &Stop) {}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(SessionStart, path = "src/**")]
fn handler(_: &SessionStart) {}

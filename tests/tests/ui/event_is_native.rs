use agent_hooks::prelude::*;

hooks_main!();

#[hook(FileChanged)]
fn handler(_: &Native) {}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(Native, name = "FileChanged")]
fn handler(_: &Native) {}

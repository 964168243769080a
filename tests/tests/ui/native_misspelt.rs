use agent_hooks::prelude::*;

hooks_main!();

#[hook(Native, name = "afterTabFileEdits", hosts = [cursor])]
fn handler(_: &Native) {}

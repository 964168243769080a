use agent_hooks::prelude::*;

hooks_main!();

#[hook(Notification)]
fn handler(_: &Notification) {}

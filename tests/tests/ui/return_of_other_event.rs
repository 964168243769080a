use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse)]
fn handler(_: &PreToolUse) -> Reply<Stop> {
    Reply::pass()
}

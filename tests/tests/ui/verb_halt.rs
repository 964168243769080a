use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse)]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::halt("Enough")
}

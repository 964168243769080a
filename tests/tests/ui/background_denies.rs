use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, background)]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("No")
}

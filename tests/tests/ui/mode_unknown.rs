use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, mode = audit)]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::pass()
}

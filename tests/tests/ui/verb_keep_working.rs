use agent_hooks::prelude::*;

hooks_main!(hosts = [claude]);

#[hook(PreToolUse)]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::keep_working("More")
}

use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, windsurf]);

#[hook(PreToolUse)]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("No")
}

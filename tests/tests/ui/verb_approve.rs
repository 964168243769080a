use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, gemini]);

#[hook(PreToolUse)]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::approve()
}

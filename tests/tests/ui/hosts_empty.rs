use agent_hooks::prelude::*;

hooks_main!(hosts = []);

#[hook(PreToolUse)]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::ask("Sure?")
}

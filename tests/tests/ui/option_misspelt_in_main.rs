use agent_hooks::prelude::*;

hooks_main!(host = [claude]);

#[hook(PreToolUse)]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::ask("Sure?")
}

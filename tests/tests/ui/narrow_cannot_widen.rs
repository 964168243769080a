use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, codex]);

fn confirm() -> Reply<PreToolUse, Claude> {
    Reply::ask("Sure?")
}

#[hook(PreToolUse)]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    confirm().narrow()
}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, hosts = [claude, codex])]
fn handler(_: &PreToolUse) -> Option<Reply<PreToolUse, _>> {
    Some(Reply::ask("Sure?"))
}

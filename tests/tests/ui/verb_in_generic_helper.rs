use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, codex]);

use agent_hooks::ReplyFor;
use agent_hooks::verb::{Ask, Supports};

fn confirm<H: Supports<PreToolUse, Ask>>() -> ReplyFor<PreToolUse, H> {
    ReplyFor::ask("Sure?")
}

#[hook(PreToolUse)]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    confirm()
}

//! A guard that denies everything, in a crate that keeps no journal.

use agent_hooks::prelude::*;

hooks_main!(journal = off);

#[hook(PreToolUse)]
fn guard(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("No")
}

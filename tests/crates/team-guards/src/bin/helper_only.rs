//! A crate that calls one helper of the library, and does not list it in `include`.

use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "Bash")]
fn shell(_: &PreToolUse) -> Reply<PreToolUse> {
    team_guards::refuse("the shell")
}

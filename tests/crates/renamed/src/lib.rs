//! Uses the macros through a renamed dependency, and re-exports it.

pub use framework;
use framework::prelude::*;

hooks_library!(hosts = [claude, cursor]);

#[hook(PreToolUse, tool = "Edit", path = "**/.env")]
fn secrets(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("From the renamed dependency")
}

//! The smallest useful hook crate. Only its build is timed.

use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "Edit", path = "**/.env")]
fn secrets(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("Secrets are off limits")
}

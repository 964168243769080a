use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tools = "Bash")]
fn handler(_: &PreToolUse) {}

pub fn caller(call: &PreToolUse) {
    handler(call);
}

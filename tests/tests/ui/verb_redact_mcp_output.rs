use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "mcp__*")]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::redact(["secret"])
}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(PostToolUse, tool = "Bash|mcp__*")]
fn handler(_: &PostToolUse) -> Reply<PostToolUse> {
    Reply::redact(["secret"])
}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(PreToolUse, tool = "Bash")]
fn handler(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::rewrite_command("ls").and_approve()
}

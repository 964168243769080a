use agent_hooks::prelude::*;

hooks_main!(hosts = [codex]);

#[hook(PostToolUse)]
fn handler(_: &PostToolUse) -> Reply<PostToolUse> {
    Reply::rewrite_command("ls")
}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(PostToolUse, background = true)]
fn handler(_: &PostToolUse) -> Reply<PostToolUse, _> {
    Reply::pass().context("Later")
}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(PostToolUse, on_error = deny)]
fn handler(_: &PostToolUse) -> Reply<PostToolUse> {
    Reply::pass()
}

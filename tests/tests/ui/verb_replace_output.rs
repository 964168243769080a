use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, gemini]);

#[hook(PostToolUseFailure)]
fn handler(_: &PostToolUseFailure) -> Reply<PostToolUseFailure> {
    Reply::replace_output("Hidden")
}

use agent_hooks::prelude::*;

hooks_main!();

#[hook(UserPromptSubmit)]
fn handler(_: &UserPromptSubmit) -> Reply<UserPromptSubmit> {
    branch()
}

fn branch() -> Reply<UserPromptSubmit> {
    Reply::pass().context("branch: main")
}

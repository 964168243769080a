use agent_hooks::prelude::*;

hooks_main!();

#[hook(UserPromptSubmit, native_tool = "Shell")]
fn handler(_: &UserPromptSubmit) {}

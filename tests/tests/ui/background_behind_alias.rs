use agent_hooks::prelude::*;

hooks_main!();

type Verdict = Reply<PreToolUse>;

#[hook(PreToolUse, background)]
fn handler(_: &PreToolUse) -> Verdict {
    Reply::deny("No")
}

//! Refuses dangerous commands and keeps secret files out of reach.

#![forbid(unsafe_code)]

mod commands;
mod secrets;

use agent_hooks::prelude::*;

hooks_main!(
    hosts = [claude, cursor, codex, gemini, copilot],
    rules = ["rules/guard.md"]
);

#[hook(SessionStart)]
fn house_rules(_: &SessionStart) -> Reply<SessionStart> {
    Reply::pass().context(
        "Hooks here refuse force pushes, commands that discard uncommitted work, \
         and any access to .env files or private keys.",
    )
}

#[cfg(test)]
mod tests {
    use agent_hooks::testing::Scene;

    #[test]
    fn the_model_hears_the_rules_at_the_start() {
        Scene::session_start()
            .play(&crate::HOOKS)
            .assert_context("force pushes");
    }
}

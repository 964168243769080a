//! Hooks for every unified event and every portable tool, on every host.

mod events;
mod filters;

agent_hooks::hooks_main!(
    hosts = [claude, cursor, codex, gemini, copilot],
    rules = ["rules/branches.md"],
);

//! Hooks for every unified event and every portable tool, on every host.

mod events;
mod filters;

agent_hooks::hooks_main!(
    hosts = [
        claude, cursor, codex, gemini, copilot, qwen, droid, vibe, opencode, pi
    ],
    rules = ["rules/branches.md"],
);

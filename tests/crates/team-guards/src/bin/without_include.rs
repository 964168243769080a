//! A binary that depends on the library, and does not list it in `include`.

agent_hooks::hooks_main!();

//! A crate that could name the library, and does not.

agent_hooks::hooks_main!();

//! The toolkit, against real processes, files and repositories.

mod git;
mod last_message;
mod log;
mod nesting;
mod process;
mod state;
mod support;
#[cfg(unix)]
mod trees;

agent_hooks::hooks_library!(hosts = [claude, cursor, codex, gemini, copilot]);

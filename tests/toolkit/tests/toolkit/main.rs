//! The toolkit, against real processes, files and repositories.

mod commands;
mod git;
mod log;
mod nesting;
mod process;
mod state;
mod support;
mod transcript;
#[cfg(unix)]
mod trees;
mod unreadable_state;

agent_hooks_tests::for_all_hosts!(hooks_library);

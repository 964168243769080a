//! The `main` of a hook binary: it runs a command for a person, or answers a host.

use crate::handler::Hooks;
use crate::runtime::{HookCall, NotStarted};
use crate::{cli, install};
use std::process::ExitCode;

/// Runs the command that the first argument names. Without one, answers the payload.
#[must_use]
pub fn main(hooks: &Hooks) -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    if let Some(code) = cli::run(hooks, &words) {
        return code;
    }
    let mut call = match HookCall::receive(hooks, &words) {
        Ok(call) => call,
        Err(NotStarted::AtTerminal) => return cli::explain(hooks, &words),
        Err(NotStarted::Failed(code)) => return code,
    };
    // Only the start of a session looks at the installation. No other call pays for it.
    if let Some(host) = call.starts_session() {
        for notice in install::at_session_start(hooks, host) {
            call.announce(&notice);
        }
    }
    call.answer()
}

//! The commands that every hook binary has.

use crate::handler::Hooks;
use std::process::ExitCode;

/// The `main` of a hook binary.
#[must_use]
pub fn main(hooks: &Hooks) -> ExitCode {
    let words = std::env::args_os().skip(1).collect();
    crate::run::process::serve(hooks, words, |_, _| Vec::new()).unwrap_or_else(|| {
        println!("Usage: {} [--host ID] [--event NAME] < PAYLOAD", hooks.name);
        ExitCode::SUCCESS
    })
}

//! A hook crate that keeps everything in its library, and whose binary is one `use`.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic)]

use agent_hooks::prelude::*;

hooks_main!();

/// A handler can be public, and documented.
#[hook(PreToolUse, tool = "Bash")]
#[must_use]
pub fn no_sudo(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    call.command()?
        .starts_with("sudo")
        .then(|| Reply::deny("No sudo"))
}

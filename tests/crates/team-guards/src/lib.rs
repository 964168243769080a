//! Guards that several projects share.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic)]

use agent_hooks::ReplyFor;
use agent_hooks::verb::{Deny, Supports};

agent_hooks_tests::for_all_hosts!(hooks_library);

/// A denial for any event and hosts that have one.
pub fn refuse<E, H: Supports<E, Deny>>(what: &str) -> ReplyFor<E, H> {
    ReplyFor::deny(format!("Team policy forbids {what}"))
}

// Nothing names this module, so only `include` can bring it into a binary.
mod keys {
    use crate::Reply;
    use agent_hooks::prelude::*;

    #[hook(PreToolUse, tool = "Edit", path = "**/*.pem")]
    fn keys(_: &PreToolUse) -> Reply<PreToolUse> {
        crate::refuse("editing keys")
    }
}

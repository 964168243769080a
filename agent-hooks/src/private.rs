//! What the macros' expansions use. It can change in any release.

pub use crate::handler::signature::{EventAt, Typed, argument, returned};
pub use crate::handler::{HANDLERS, Handler, OnError, RULES, Rule, Spec};
pub use crate::hosts::registry::{At, DefaultHosts, HostAt};
pub use crate::hosts::summary::capabilities;
pub use crate::manage::{init_main, main};
pub use linkme;

pub mod check {
    pub use crate::handler::check::{
        Site, Verdict, event_place, handler, host_option, host_place, include,
    };
}

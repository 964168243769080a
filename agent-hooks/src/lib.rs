//! One set of hooks that Claude Code, Cursor, Codex, Gemini CLI and [other agents](hosts) all obey.
//!
//! Annotate functions, add [`hooks_main!`], and the crate is a hook binary. If it compiles, it
//! works on every host that it targets, and a guard never fails open in silence.
//!
//! ```no_run
//! use agent_hooks::prelude::*;
//!
//! hooks_main!(hosts = [claude, cursor, codex]);
//!
//! #[hook(PreToolUse, touches = "**/.env")]
//! fn secrets(_: &PreToolUse) -> Reply<PreToolUse> {
//!     Reply::deny("Secrets are off limits")
//! }
//! # #[cfg(any())] fn main() {}
//! ```
//!
//! `cargo run -- install` then wires it into each host's config.
//!
//! - [`hook`] has the events and filters, and [`ReplyFor`] what a handler can answer.
//! - [`Event`] and [`ToolCall`] have what a handler can ask.
//! - [`toolkit`] reads shell lines, runs programs, asks git and keeps state.
//! - [`testing`] plays a command, an edit or a prompt on every host, in `cargo test`.

// Each module uses only those listed before it.
mod support;

mod event;
mod reply;

pub mod toolkit;

mod host;

mod handler;

mod runtime;

pub mod testing;

mod backtest;

mod install;

mod cli;

mod entry;

// `#[hook]` looks for this at the root of the crate that it is used in.
#[cfg(test)]
use install::lost_verbs::items_defined_by_hooks_main;

#[doc = include_str!("docs/hook.md")]
pub use agent_hooks_macros::hook;
pub use event::{
    CompactTrigger, DecisionKind, Edit, EditKind, Event, Host, Native, Notification,
    NotificationKind, PermissionMode, PermissionRequest, PostCompact, PostToolUse,
    PostToolUseFailure, PreCompact, PreToolUse, SessionEnd, SessionSource, SessionStart, Stop,
    SubagentStart, SubagentStop, Tool, ToolCall, Transcript, TranscriptEntry, UserPromptSubmit,
    Verdict,
};
pub use handler::{Background, Hooks};
pub use reply::{AskFallback, HostSet, ReplyFor, verb};
pub use runtime::{Options, Output, run};
/// The JSON library whose `Value` this crate uses, so that yours need not depend on it.
#[doc(no_inline)]
pub use serde_json;
#[cfg(fuzzing)]
pub use testing::fuzzing;

// These two pass `$crate` on, so that the expansions find this crate under any name.
#[doc = include_str!("docs/hooks_main.md")]
#[macro_export]
macro_rules! hooks_main {
    ($($options:tt)*) => {
        $crate::__private::hooks_main! { $crate, $($options)* }
    };
}

#[doc = include_str!("docs/hooks_library.md")]
#[macro_export]
macro_rules! hooks_library {
    ($($options:tt)*) => {
        $crate::__private::hooks_library! { $crate, $($options)* }
    };
}

/// The hosts as types, for `Reply<E, Claude>` and `Reply<E, (Claude, Codex)>`.
pub mod hosts {
    pub use crate::host::adapters::*;
}

/// What a hook crate needs: `use agent_hooks::prelude::*;`.
///
/// `Reply` is not here, because [`hooks_main!`] defines it for your hosts. Other modules of your
/// crate add `use crate::Reply;`.
///
/// New hosts and events will be added. Your own items and your imports by name take precedence.
pub mod prelude {
    pub use crate::hosts::*;
    pub use crate::{
        CompactTrigger, DecisionKind, EditKind, Event, Host, Native, Notification,
        NotificationKind, PermissionMode, PermissionRequest, PostCompact, PostToolUse,
        PostToolUseFailure, PreCompact, PreToolUse, SessionEnd, SessionSource, SessionStart, Stop,
        SubagentStart, SubagentStop, Tool, ToolCall, UserPromptSubmit, hook, hooks_library,
        hooks_main,
    };
    pub use serde_json::json;
}

/// What the macros' expansions use. It can change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::cli::init_main;
    pub use crate::entry::main;
    #[cfg(feature = "tokio")]
    pub use crate::handler::asynchronous::block_on;
    pub use crate::handler::signature::{EventAt, Typed, argument, returned};
    pub use crate::handler::{
        Background, Declaration, FileFilter, FileOption, HANDLERS, Handler, JournalLevel, Mode,
        OnError, RULES, Rule, SENTINELS, Schedule,
    };
    pub use crate::host::registry::{At, DefaultHosts, HostAt};
    pub use crate::host::summary::capabilities;
    pub use crate::{__register as register, HostSet};
    pub use agent_hooks_macros::{hooks_library, hooks_main};
    pub use linkme;

    pub mod check {
        pub use crate::handler::check::{
            Checked, Location, event_place, handler, host_option, host_place, include,
        };
    }
}

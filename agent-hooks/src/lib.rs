//! One set of hooks that Claude Code, Cursor, Codex, Gemini CLI and Copilot CLI all obey.
//!
//! Annotate functions, add [`hooks_main!`], and the crate is a hook binary. If it compiles, it
//! works on every host that it targets, and a guard never fails open in silence.
//!
//! ```no_run
//! use agent_hooks::prelude::*;
//!
//! hooks_main!(hosts = [claude, cursor, codex]);
//!
//! #[hook(PreToolUse, tool = "Edit|Write", path = "**/.env")]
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
//!
//! # Features
//!
//! `shell`, on by default, brings a shell parser for `commands()`.

// Each module uses only those above it.
mod clock;
#[cfg(test)]
mod dice;
mod order;
mod platform;
mod words;

mod files;
mod host_set;
mod json;

mod event;

mod reply;
pub mod toolkit;

mod adapter;

pub mod hosts;
mod wiring;

mod handler;

mod run;

pub mod testing;

mod manage;

#[cfg(fuzzing)]
pub mod fuzzing;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

#[doc = include_str!("docs/hook.md")]
pub use agent_hooks_macros::hook;
#[doc = include_str!("docs/hooks_library.md")]
pub use agent_hooks_macros::hooks_library;
#[doc = include_str!("docs/hooks_main.md")]
pub use agent_hooks_macros::hooks_main;
pub use event::{
    CompactTrigger, Edit, EditKind, Event, Host, Native, Notification, PermissionRequest,
    PostCompact, PostToolUse, PostToolUseFailure, PreCompact, PreToolUse, SessionEnd,
    SessionSource, SessionStart, Stop, SubagentStart, SubagentStop, Tool, ToolCall,
    UserPromptSubmit,
};
pub use handler::Hooks;
pub use host_set::HostSet;
pub use reply::{AskFallback, ReplyFor, verb};
pub use run::{Options, Output, run};
/// The JSON library whose `Value` this crate uses, so that yours need not depend on it.
#[doc(no_inline)]
pub use serde_json;

/// What a hook crate needs: `use agent_hooks::prelude::*;`.
///
/// `Reply` is not here, because [`hooks_main!`] defines it for your hosts. Other modules of your
/// crate add `use crate::Reply;`.
///
/// New hosts and events will be added. Your own items and your imports by name take precedence.
pub mod prelude {
    pub use crate::hosts::*;
    pub use crate::{
        CompactTrigger, EditKind, Event, Host, Native, Notification, PermissionRequest,
        PostCompact, PostToolUse, PostToolUseFailure, PreCompact, PreToolUse, SessionEnd,
        SessionSource, SessionStart, Stop, SubagentStart, SubagentStop, Tool, ToolCall,
        UserPromptSubmit, hook, hooks_library, hooks_main,
    };
    pub use serde_json::json;
}

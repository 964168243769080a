//! What the macros register: handlers, and the crate that holds them.

#![allow(
    missing_docs,
    reason = "all but `Hooks` and `Background` is public for the macros alone"
)]

#[cfg(feature = "tokio")]
pub(crate) mod asynchronous;
mod background;
pub(crate) mod check;
mod compile_error;
pub(crate) mod deadline;
mod filter;
mod hooks;
mod library;
pub(crate) mod signature;

pub use background::{Background, Schedule};
pub use filter::{FileFilter, FileOption};
pub use hooks::{HANDLERS, Hooks, JournalLevel, RULES, Rule, SENTINELS};

use crate::event::{Event, Kind};
use crate::host::EventSpec;
use crate::host::registry::Targets;
use crate::reply::{Answer, Rewrite, Verb};
use signature::{Callable, Shape, Typed};
use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnError {
    Deny,
    Warn,
}

/// Whether a handler's replies take effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Enforce,
    /// They are only recorded, and shown to the user.
    Warn,
}

/// What `#[hook]` says, and where.
#[derive(Debug)]
pub struct Declaration {
    pub name: &'static str,
    pub module: &'static str,
    pub file: &'static str,
    pub line: u32,
    /// A place in the list of events.
    pub event: usize,
    pub native_event: Option<&'static str>,
    pub tools: &'static [&'static str],
    pub native_tools: &'static [&'static str],
    pub files: Option<FileFilter>,
    pub hosts: u32,
    pub timeout: Option<Duration>,
    pub background: Option<Schedule>,
    /// Whether the function's own body has that word.
    pub uses_ask_or_deny: bool,
    pub on_error: Option<OnError>,
    /// Ask `Hooks::mode_of`, since a crate can change this for a library's handler.
    pub mode: Mode,
    pub uses_output_verb: bool,
}

pub struct Handler {
    pub(crate) declaration: Declaration,
    /// The hosts that its reply type was checked for. `None` if it returns no reply.
    reply_hosts: Option<u32>,
    is_fallible: bool,
    function: &'static dyn Callable,
}

impl Handler {
    #[must_use]
    pub const fn new<E, S: Shape>(declaration: Declaration, function: &'static Typed<E, S>) -> Self
    where
        Typed<E, S>: Callable,
    {
        Self {
            declaration,
            reply_hosts: S::REPLY_HOSTS,
            is_fallible: S::IS_FALLIBLE,
            function,
        }
    }

    pub(crate) const fn event(&self) -> Kind {
        Kind::ALL[self.declaration.event]
    }

    pub(crate) const fn hosts(&self) -> Targets {
        Targets(self.declaration.hosts)
    }

    pub(crate) const fn replies(&self) -> bool {
        self.reply_hosts.is_some()
    }

    /// Whether it is due when a host sends `spec`.
    fn is_due_at(&self, spec: &EventSpec) -> bool {
        match spec.kind {
            Kind::Native => self.declaration.native_event == Some(spec.name),
            // A secret in a failed call's output is a secret all the same.
            Kind::PostToolUseFailure if self.hides_output() => {
                spec.honours(Verb::Redact) || spec.honours(Verb::ReplaceMcpOutput)
            }
            kind => self.event() == kind,
        }
    }

    /// Whether it is there to hide output, and so also wants that of a failed call.
    pub(crate) fn hides_output(&self) -> bool {
        self.event() == Kind::PostToolUse && (self.declaration.uses_output_verb || self.is_guard())
    }

    /// Whether the event gets its safe answer when this handler, if it is enforced, cannot answer.
    pub(crate) fn is_guard(&self) -> bool {
        match self.declaration.on_error {
            Some(policy) => policy == OnError::Deny,
            None => self.event().is_guarded() && self.replies() && !self.is_background(),
        }
    }

    /// The error is the one that the function returned.
    pub(crate) fn call(&self, event: &Event) -> Result<Answer<Rewrite>, String> {
        self.function.call(event)
    }
}

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.declaration.fmt(f)
    }
}

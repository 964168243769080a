//! A host's capability table. It feeds the compile-time checks, the pipeline, the installer, the
//! docs and the live tests.

use super::{Layout, Setup, Wire};
use crate::event::{Host, Kind, Tool};
use crate::reply::Verb;
use crate::words::same;
use std::fmt;
use std::time::Duration;

/// Everything about one host.
///
/// Make it a `static`. A `const` is copied into each unit of code that names it, and the loader
/// relocates every copy each time that a hook starts.
pub(crate) struct Profile {
    pub(crate) host: Host,
    /// The first row of an event says what compiles. Later ones are other ways in which it arrives.
    pub(crate) rows: &'static [Row],
    /// The portable tools that the host reports.
    pub(crate) tools: &'static [Tool],
    pub(crate) context_limit: Option<Limit>,
    /// How long the host waits for a hook whose entry does not say.
    pub(crate) default_timeout: Duration,
    /// Whether the host can take a non-zero exit as a denial, whatever the entry says.
    pub(crate) errors_block: bool,
    /// The variable in which the host gives hooks the folder that it has open.
    pub(crate) project_variable: Option<&'static str>,
    /// The id of another host whose config this one runs too, with payloads of its own.
    pub(crate) imports: Option<&'static str>,
    /// The `hooks_main!` option that chooses this host's [`AskFallback`](crate::AskFallback).
    pub(crate) ask_option: Option<&'static str>,
    pub(crate) layout: Layout,
    pub(crate) wire: &'static dyn Wire,
    pub(crate) setup: &'static dyn Setup,
}

impl Profile {
    pub(crate) const fn row(&self, event: Kind) -> Option<&'static Row> {
        let mut rows = self.rows;
        while let [row, rest @ ..] = rows {
            if row.event.is(event) {
                return Some(row);
            }
            rows = rest;
        }
        None
    }

    pub(crate) const fn row_named(&self, name: &str) -> Option<&'static Row> {
        let mut rows = self.rows;
        while let [row, rest @ ..] = rows {
            if same(row.name, name) {
                return Some(row);
            }
            rows = rest;
        }
        None
    }

    /// Whether `verb` compiles on `event`. An event that the host lacks has an error of its own,
    /// so every verb passes there and one mistake gives one error.
    pub(crate) const fn compiles(&self, event: Kind, verb: Verb) -> bool {
        match self.row(event) {
            Some(row) => row.honours(verb) || holds(row.lost, verb),
            None => true,
        }
    }

    pub(crate) const fn reports(&self, tool: Tool) -> bool {
        let mut tools = self.tools;
        while let [known, rest @ ..] = tools {
            if *known as u8 == tool as u8 {
                return true;
            }
            tools = rest;
        }
        false
    }
}

impl fmt::Debug for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.host.fmt(f)
    }
}

/// The longest text that a host takes whole.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Bytes(usize),
    Utf16Units(usize),
}

/// How a native event comes to be subscribed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wiring {
    /// By an entry that `install` writes.
    Entry,
    /// Only by hand: another row covers the same action, and both would run a handler twice.
    ByHand,
    /// By a setting of its own in the user's config. The payload is the last argument.
    Argument,
}

/// One native event, and what the host honours in a reply to it.
#[derive(Debug)]
pub(crate) struct Row {
    pub(crate) event: Kind,
    pub(crate) name: &'static str,
    pub(crate) verbs: &'static [Verb],
    /// Verbs that compiled in a release and that the host does not honour. They still compile,
    /// since a build that fails turns every guard off, and fall to the safe side.
    pub(crate) lost: &'static [Verb],
    pub(crate) wiring: Wiring,
    /// Replaces [`Profile::default_timeout`].
    pub(crate) default_timeout: Option<Duration>,
    /// The longest timeout that the host accepts.
    pub(crate) max_timeout: Option<Duration>,
    /// What a user should know, for the docs.
    pub(crate) note: Option<&'static str>,
}

impl Row {
    pub(crate) const fn new(event: Kind, name: &'static str, verbs: &'static [Verb]) -> Self {
        Self {
            event,
            name,
            verbs,
            lost: &[],
            wiring: Wiring::Entry,
            default_timeout: None,
            max_timeout: None,
            note: None,
        }
    }

    /// A row that the host names as we do.
    pub(crate) const fn same_name(event: Kind, verbs: &'static [Verb]) -> Self {
        Self::new(event, event.name(), verbs)
    }

    pub(crate) const fn native(name: &'static str) -> Self {
        Self::new(Kind::Native, name, &[])
    }

    pub(crate) const fn wiring(self, wiring: Wiring) -> Self {
        Self { wiring, ..self }
    }

    pub(crate) const fn default_timeout(self, timeout: Duration) -> Self {
        Self {
            default_timeout: Some(timeout),
            ..self
        }
    }

    pub(crate) const fn max_timeout(self, timeout: Duration) -> Self {
        Self {
            max_timeout: Some(timeout),
            ..self
        }
    }

    pub(crate) const fn note(self, note: &'static str) -> Self {
        Self {
            note: Some(note),
            ..self
        }
    }

    pub(crate) const fn honours(&self, verb: Verb) -> bool {
        holds(self.verbs, verb)
    }
}

const fn holds(mut verbs: &[Verb], verb: Verb) -> bool {
    while let [known, rest @ ..] = verbs {
        if *known as u8 == verb as u8 {
            return true;
        }
        verbs = rest;
    }
    false
}

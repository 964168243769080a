//! A host's capability table. It feeds the compile-time checks, the pipeline, the installer, the
//! docs and the live tests.

use super::{BuiltIn, ConfigFile, Layout, Protocol};
use crate::event::{Host, Kind, Tool};
use crate::reply::Verb;
use crate::support::text::same;
use std::fmt;
use std::time::Duration;

/// Everything about one host.
///
/// Make it a `static`. A `const` is copied into each unit of code that names it, and the loader
/// relocates every copy each time that a hook starts.
pub(crate) struct Profile {
    pub(crate) host: Host,
    /// The host's events. Where several have one kind, the first says what compiles, and the rest
    /// are other ways in which that kind can arrive.
    pub(crate) events: &'static [EventSpec],
    /// The portable tools that the host reports.
    pub(crate) tools: &'static [Tool],
    /// Every tool of its own. The live suite checks this against what the host offers the model.
    pub(crate) built_ins: &'static [BuiltIn],
    pub(crate) context_limit: Option<TextLimit>,
    /// How long the host waits for a hook whose entry does not say.
    pub(crate) default_timeout: Duration,
    /// Whether the host can take a non-zero exit as a denial, whatever the entry says.
    pub(crate) errors_block: bool,
    /// The variable in which the host gives hooks the folder that it has open.
    pub(crate) project_variable: Option<&'static str>,
    /// The ids of the other hosts whose configs this one loads, and runs with payloads of its own.
    /// Where several have our entry, the earliest runs the handlers.
    pub(crate) imports: &'static [&'static str],
    /// The `hooks_main!` option that chooses this host's [`AskFallback`](crate::AskFallback).
    pub(crate) ask_option: Option<&'static str>,
    pub(crate) layout: Layout,
    pub(crate) protocol: &'static dyn Protocol,
}

impl Profile {
    pub(crate) const fn event(&self, event: Kind) -> Option<&'static EventSpec> {
        let mut events = self.events;
        while let [spec, rest @ ..] = events {
            if spec.kind.is(event) {
                return Some(spec);
            }
            events = rest;
        }
        None
    }

    pub(crate) const fn event_named(&self, name: &str) -> Option<&'static EventSpec> {
        let mut events = self.events;
        while let [spec, rest @ ..] = events {
            if same(spec.name, name) {
                return Some(spec);
            }
            events = rest;
        }
        None
    }

    /// Whether `verb` compiles on `event`. An event that the host lacks has an error of its own,
    /// so every verb passes there and one mistake gives one error.
    pub(crate) const fn compiles(&self, event: Kind, verb: Verb) -> bool {
        match self.event(event) {
            Some(spec) => spec.honours(verb) || holds(spec.lost, verb),
            None => true,
        }
    }

    /// The config in which `install` subscribes to `spec`, unless a stand-in takes its place. `None`
    /// if it never does.
    pub(crate) fn config_of(&'static self, spec: &EventSpec) -> Option<&'static ConfigFile> {
        match spec.wiring {
            Wiring::Entry => Some(self.layout.config),
            Wiring::OwnConfig(config) => Some(config),
            Wiring::ByHand => None,
        }
    }

    /// Every config that `install` can edit, the main one first.
    pub(crate) fn configs(&self) -> impl Iterator<Item = &'static ConfigFile> {
        let own = self.events.iter().filter_map(|spec| match spec.wiring {
            Wiring::OwnConfig(config) => Some(config),
            Wiring::Entry | Wiring::ByHand => None,
        });
        let main = self.layout.config;
        [main].into_iter().chain(main.setup.stand_ins()).chain(own)
    }

    /// Whether the launcher and the binary use `event` to see to builds and notices. That is the
    /// session's start or, for a host that has none, every tool call and stop.
    pub(crate) fn checks_at(&self, event: Kind) -> bool {
        match self.event(Kind::SessionStart) {
            Some(_) => event == Kind::SessionStart,
            None => matches!(event, Kind::PreToolUse | Kind::Stop),
        }
    }

    /// Whether the user is told at `event`, each time, if there is no binary to run.
    pub(crate) fn reminds_at(&self, event: Kind) -> bool {
        self.checks_at(event) && !event.has_tool()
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
pub(crate) enum TextLimit {
    Bytes(usize),
    Utf16Units(usize),
}

/// How a host is told to call us for an event.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Wiring {
    /// By an entry that `install` writes in the host's main config.
    Entry,
    /// Only by hand: another event covers the same action, and both would run a handler twice.
    ByHand,
    /// By an entry in another config, which serves this event alone.
    OwnConfig(&'static ConfigFile),
}

/// One native event, and what the host honours in a reply to it.
#[derive(Debug)]
pub(crate) struct EventSpec {
    pub(crate) kind: Kind,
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

impl EventSpec {
    pub(crate) const fn new(kind: Kind, name: &'static str, verbs: &'static [Verb]) -> Self {
        Self {
            kind,
            name,
            verbs,
            lost: &[],
            wiring: Wiring::Entry,
            default_timeout: None,
            max_timeout: None,
            note: None,
        }
    }

    /// An event that the host names as we do.
    pub(crate) const fn same_name(kind: Kind, verbs: &'static [Verb]) -> Self {
        Self::new(kind, kind.name(), verbs)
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

    /// Our name for the event, or the host's if it is a native one.
    pub(crate) fn portable_name(&self) -> &'static str {
        if self.kind == Kind::Native {
            self.name
        } else {
            self.kind.name()
        }
    }

    pub(crate) const fn honours(&self, verb: Verb) -> bool {
        holds(self.verbs, verb)
            || (matches!(verb, Verb::ReplaceMcpOutput) && holds(self.verbs, Verb::ReplaceOutput))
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

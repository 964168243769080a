//! A hook crate as a value.

use super::Handler;
use crate::adapter::{Profile, Row};
use crate::event::{Host, Kind};
use crate::hosts::registry::Targets;
use crate::order::sort_by;
use crate::reply::AskFallback;
use std::sync::OnceLock;

#[linkme::distributed_slice]
pub static HANDLERS: [Handler];

#[linkme::distributed_slice]
pub static RULES: [Rule];

/// Instructions for the model that a crate ships with its hooks.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub text: &'static str,
}

/// A crate's handlers and options.
///
/// [`hooks_main!`](crate::hooks_main) and [`hooks_library!`](crate::hooks_library) define one as
/// `HOOKS` at the crate's root, for [`run`](crate::run()) and for tests.
#[derive(Clone, Copy, Debug)]
pub struct Hooks {
    /// The package's name. Entries, launchers and state are filed under it.
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    pub(crate) manifest_dir: &'static str,
    /// The binary's name, if the macro was called in one.
    pub(crate) binary: Option<&'static str>,
    pub(crate) targets: Targets,
    pub(crate) max_bytes: usize,
    pub(crate) max_keep_working: u32,
    pub(crate) ask_fallback: AskFallback,
}

#[doc(hidden)]
#[expect(
    clippy::return_self_not_must_use,
    clippy::must_use_candidate,
    reason = "only the macros call these"
)]
impl Hooks {
    pub const fn __new(
        name: &'static str,
        version: &'static str,
        manifest_dir: &'static str,
        binary: Option<&'static str>,
        hosts: u32,
    ) -> Self {
        Self {
            name,
            version,
            manifest_dir,
            binary,
            targets: Targets(hosts),
            max_bytes: 64 << 20,
            max_keep_working: 3,
            ask_fallback: AskFallback::Deny,
        }
    }

    pub const fn __max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    pub const fn __max_keep_working(self, max_keep_working: u32) -> Self {
        Self {
            max_keep_working,
            ..self
        }
    }

    pub const fn __ask_fallback(self, ask_fallback: AskFallback) -> Self {
        Self {
            ask_fallback,
            ..self
        }
    }
}

impl Hooks {
    /// The hosts that the crate targets.
    pub fn hosts(&self) -> impl Iterator<Item = Host> + use<> {
        self.targets.iter().map(|profile| profile.host)
    }

    /// The handlers that pass `test`, in the order in which they run.
    pub(crate) fn select(&self, test: impl Fn(&Handler) -> bool) -> Vec<&'static Handler> {
        let mut chosen = in_order().to_vec();
        chosen.retain(|handler| handler.spec.hosts & self.targets.0 != 0 && test(handler));
        chosen
    }

    /// The handlers written for `profile` that `row`, of that host or one that imports it, reaches.
    pub(crate) fn for_row(&self, profile: &Profile, row: &Row) -> Vec<&'static Handler> {
        let host = Targets::only(profile).0 & self.targets.0;
        self.select(|handler| {
            handler.spec.hosts & host != 0
                && handler.event() == row.event
                && (row.event != Kind::Native || handler.spec.native_event == Some(row.name))
        })
    }

    /// The handlers for `profile` that its native event `name` can reach.
    pub(crate) fn for_entry(&self, profile: &Profile, name: &str) -> Vec<&'static Handler> {
        profile
            .rows
            .iter()
            .filter(|row| row.name == name)
            .flat_map(|row| self.for_row(profile, row))
            .collect()
    }
}

/// Guards come first and observers last, so that a crash costs as few answers as it can. The rest
/// of the key only keeps the order of linking from showing.
fn in_order() -> &'static [&'static Handler] {
    static SORTED: OnceLock<Vec<&Handler>> = OnceLock::new();
    SORTED.get_or_init(|| {
        let rank = |handler: &Handler| (!handler.is_guard(), !handler.replies());
        let place = |Handler { spec, .. }: &Handler| (spec.module, spec.line, spec.name);
        let mut all: Vec<_> = HANDLERS.iter().map(|it| (rank(it), it)).collect();
        sort_by(&mut all, |a, b| (a.0, place(a.1)) < (b.0, place(b.1)));
        all.iter().map(|(_, handler)| *handler).collect()
    })
}

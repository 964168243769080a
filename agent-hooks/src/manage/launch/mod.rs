//! From a host's config to a running binary: entries, command strings, launchers and builds.

pub(super) mod build;
mod canned;
mod command;
pub(super) mod freshness;
pub(super) mod scripts;

use super::edit::entries::Wanted;
use super::site::Site;
use crate::adapter::{Entry, Profile, Row, Wiring};
use crate::event::Kind;
use crate::handler::deadline::Budget;

/// One native event that a host should call us for.
pub(super) struct Subscription {
    pub(super) profile: &'static Profile,
    pub(super) row: &'static Row,
    pub(super) budget: Budget,
    has_guard: bool,
    /// Whether it is denied where the hooks cannot be built.
    is_required: bool,
}

impl Site<'_> {
    /// The events that handlers use, and session start, for rebuilds and the drift warning.
    pub(super) fn subscriptions(&self, profile: &'static Profile) -> Vec<Subscription> {
        let subscription = |row: &'static Row| {
            let handlers = self.hooks.for_entry(profile, row.name);
            let is_required = self.required && row.event == Kind::PreToolUse;
            (!handlers.is_empty() || is_required || row.event == Kind::SessionStart).then(|| {
                Subscription {
                    profile,
                    row,
                    budget: Budget::new(profile, row, &handlers),
                    has_guard: handlers.iter().any(|handler| handler.is_guard()),
                    is_required,
                }
            })
        };
        let is_first_of_name = |row: &&Row| {
            profile
                .row_named(row.name)
                .is_some_and(|first| first.event == row.event)
        };
        let rows = profile
            .rows
            .iter()
            .filter(|row| row.wiring == Wiring::Entry && self.hooks.targets.contains(profile));
        rows.filter(is_first_of_name)
            .filter_map(subscription)
            .collect()
    }

    /// No entry has a narrower matcher than "everything". Handlers filter, so no host's dialect
    /// of matchers can hide a call from them.
    pub(super) fn wanted(&self, profile: &'static Profile) -> Vec<Wanted> {
        let wanted = |subscription: &Subscription| {
            let Subscription {
                row,
                budget,
                has_guard,
                ..
            } = *subscription;
            let powershell = command::powershell(self, subscription);
            let entry = Entry {
                row,
                owner: self.hooks.name,
                command: &command::sh(self, subscription),
                powershell: powershell.as_deref(),
                timeout: budget.entry,
                fails_closed: profile.setup.fails_closed(row, has_guard),
                max_keep_working: self.hooks.max_keep_working,
            };
            Wanted {
                event: row.name,
                matcher: profile.setup.matcher(row),
                entry: profile.setup.entry(&entry),
            }
        };
        self.subscriptions(profile).iter().map(wanted).collect()
    }

    /// The event that `profile` wires with a setting of its own, if a handler uses it.
    pub(super) fn argument_row(&self, profile: &'static Profile) -> Option<&'static Row> {
        profile.rows.iter().find(|row| {
            row.wiring == Wiring::Argument && !self.hooks.for_row(profile, row).is_empty()
        })
    }
}

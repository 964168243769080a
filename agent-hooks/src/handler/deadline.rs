//! How long handlers may take. Every host runs the tool when a hook times out, so our deadline
//! must come first.

use super::Handler;
use crate::host::{EntryTimeout, EventSpec, Profile};
use std::time::Duration;

/// For a handler with no `timeout`.
const DEFAULT: Duration = Duration::from_secs(30);
/// The most that such handlers get together, so that adding one changes no config.
const SHARED: Duration = Duration::from_mins(1);
/// What an entry allows beyond our own limits.
const SLACK: Duration = Duration::from_secs(10);

/// The time that one event's handlers have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// For all of them, counted from the start of the process.
    pub(crate) total: Duration,
    /// How long the launcher may wait for a first build: as long as a guard may take.
    pub(crate) wait: Duration,
    /// The timeout to put in the host's config.
    pub(crate) entry: Duration,
}

impl Budget {
    pub(crate) fn new(profile: &Profile, spec: &EventSpec, handlers: &[&Handler]) -> Self {
        // An entry written by hand may state no timeout, so the default stays within the host's.
        let shared = safely_within(
            spec.default_timeout
                .unwrap_or(profile.default_timeout)
                .min(SHARED),
        );
        let stated: Duration = handlers
            .iter()
            .filter_map(|handler| handler.extra_time())
            .sum();
        let guards = handlers.iter().filter(|handler| handler.is_guard());
        let wait = guards
            .map(|guard| guard.deadline())
            .max()
            .unwrap_or_default();
        let wanted = SHARED + stated + wait.max(DEFAULT) + SLACK;
        let entry = match profile.layout.timeout {
            EntryTimeout::FitsHandlers => Duration::from_secs(wanted.as_secs()),
            EntryTimeout::Fixed(timeout) => timeout,
        };
        let entry = spec.max_timeout.map_or(entry, |most| entry.min(most));
        let total = (shared + stated).min(safely_within(entry));
        Self {
            total,
            wait: wait.min(safely_within(entry).saturating_sub(total)),
            entry,
        }
    }
}

/// Leaves time to start the process and to answer.
fn safely_within(timeout: Duration) -> Duration {
    let margin = (timeout / 4).min(Duration::from_secs(5));
    timeout.saturating_sub(margin)
}

impl Handler {
    /// What it adds to the time that an event's handlers share.
    fn extra_time(&self) -> Option<Duration> {
        if self.is_background() {
            // A stop may find one run under way, and another waiting for it.
            Some(self.deadline() * 2)
        } else {
            self.declaration.timeout
        }
    }

    pub(crate) fn deadline(&self) -> Duration {
        self.declaration.timeout.unwrap_or(DEFAULT)
    }
}

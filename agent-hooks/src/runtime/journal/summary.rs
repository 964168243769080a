//! What the journal says about each handler.

use super::Entry;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Default)]
pub(crate) struct Summary {
    /// How often it gave each decision other than a pass.
    pub(crate) decisions: BTreeMap<String, usize>,
    /// The same for its runs in warn mode.
    pub(crate) would: BTreeMap<String, usize>,
    pub(crate) failures: usize,
    /// One for each run, shortest first.
    pub(crate) durations: Vec<Duration>,
}

impl Summary {
    pub(crate) fn by_handler(entries: &[Entry]) -> BTreeMap<String, Self> {
        let mut all = BTreeMap::<_, Self>::new();
        for handler in entries.iter().flat_map(Entry::handlers) {
            let summary = all.entry(handler.name).or_default();
            summary.durations.push(handler.duration);
            if handler.error.is_some() {
                summary.failures += 1;
            } else if handler.decision != "pass" {
                let counts = if handler.is_trial {
                    &mut summary.would
                } else {
                    &mut summary.decisions
                };
                *counts.entry(handler.decision).or_default() += 1;
            }
        }
        for summary in all.values_mut() {
            summary.durations.sort_unstable();
        }
        all
    }

    pub(crate) fn median(&self) -> Duration {
        self.durations[self.durations.len() / 2]
    }

    pub(crate) fn slowest(&self) -> Duration {
        self.durations[self.durations.len() - 1]
    }

    pub(crate) fn to_json(&self, name: &str) -> Value {
        json!({
            "name": name,
            "recorded": self.durations.len(),
            "decisions": self.decisions,
            "would": self.would,
            "failures": self.failures,
            "median_micros": self.median().as_micros(),
            "slowest_micros": self.slowest().as_micros(),
        })
    }
}

//! A host's protocol: recognising its payloads, decoding them, and encoding replies.

use super::{Moment, Row, Sample, Setting};
use crate::event::Facts;
use crate::json::Json;
use crate::reply::{Answer, AskFallback};
use std::fmt;

pub(crate) trait Wire: Sync {
    /// How much `payload` looks like this host's.
    ///
    /// The environment is no evidence: an agent that another agent started inherits it.
    fn score(&self, payload: Json<'_>) -> Score;

    /// The event that `payload` says it is.
    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        payload.string("hook_event_name")
    }

    /// The event that `payload` looks like, when neither it nor `--event` says.
    fn guess_event(&self, _payload: Json<'_>) -> Option<&'static str> {
        None
    }

    /// The table's name for an event that the host also knows by `name`.
    fn canonical<'a>(&self, name: &'a str) -> &'a str {
        name
    }

    /// Never fails: a field that is absent or odd is left out. A tool event always gets a call.
    fn decode(&self, row: &Row, payload: Json<'_>) -> Facts;

    /// `answer` holds only what `row` honours, or what [`Self::instead_of_ask`] chose.
    fn encode(&self, row: &Row, answer: &Answer) -> Encoded;

    /// `moment` as the host would send it. `None` if it never would.
    fn sample(&self, moment: &Moment, setting: Setting<'_>) -> Option<Sample>;

    /// What becomes of an ask that `row` does not honour.
    fn instead_of_ask(&self, _row: &Row, _facts: &Facts, _chosen: AskFallback) -> AskFallback {
        AskFallback::Deny
    }

    /// Output that tells the user `text` and decides nothing, whatever the event.
    fn aside(&self, _text: &str) -> Option<String> {
        None
    }

    /// What to print for an event that the table does not have.
    fn no_opinion(&self) -> &'static str {
        ""
    }
}

/// A reply as a host wants it.
#[derive(Debug)]
pub(crate) struct Encoded {
    pub(crate) stdout: String,
    /// Whether to exit with 2 and repeat the reason on stderr.
    pub(crate) exit_2: bool,
}

impl From<String> for Encoded {
    fn from(stdout: String) -> Self {
        Self {
            stdout,
            exit_2: false,
        }
    }
}

/// Evidence for a host, in tenths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(u16);

impl Score {
    /// Enough to choose a host when nobody named one.
    pub(crate) const DETECTED: Self = Self(5);
    /// Enough to overrule `--host`.
    pub(crate) const PROOF: Self = Self(10);

    /// Adds up the weights of the markers that are present.
    pub(crate) fn of(markers: &[(bool, u16)]) -> Self {
        Self(
            markers
                .iter()
                .map(|&(present, weight)| if present { weight } else { 0 })
                .sum(),
        )
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 10, self.0 % 10) {
            (whole, 0) => write!(f, "{whole}"),
            (whole, tenths) => write!(f, "{whole}.{tenths}"),
        }
    }
}

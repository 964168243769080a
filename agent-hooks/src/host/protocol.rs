//! A host's protocol: recognising its payloads, decoding them, and encoding replies.

use super::{EventSpec, Moment, Sample, SampleContext};
use crate::event::Decoded;
use crate::event::transcript::TranscriptFormat;
use crate::reply::{Answer, AskFallback};
use crate::support::json::Json;
use std::fmt;

pub(crate) trait Protocol: Sync {
    /// How much `payload` looks like this host's, judged by this host's own markers alone.
    ///
    /// The environment is no evidence: an agent that another agent started inherits it.
    fn score(&self, payload: Json<'_>) -> Score;

    /// The event that `payload` says it is.
    fn event_name(&self, payload: Json<'_>) -> Option<String>;

    /// The event that `payload` looks like, when neither it nor `--event` says.
    fn guess_event(&self, _payload: Json<'_>) -> Option<&'static str> {
        None
    }

    /// The table's name for an event that the host also knows by `name`.
    fn canonical<'a>(&self, name: &'a str) -> &'a str {
        name
    }

    /// Never fails: a field that is absent or odd is left out. A tool event always gets a call.
    fn decode(&self, spec: &EventSpec, payload: Json<'_>) -> Decoded;

    /// `answer` holds only what `spec` honours, or what [`Self::instead_of_ask`] chose.
    ///
    /// There is no `event` if the payload could not be read, or if a launcher will give the answer.
    fn encode(&self, spec: &EventSpec, event: Option<&Decoded>, answer: &Answer) -> Encoded;

    /// `moment` as the host would send it. `None` if it never would.
    fn sample(&self, moment: &Moment, context: SampleContext<'_>) -> Option<Sample>;

    /// How to read the host's transcripts, if that is known.
    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        None
    }

    /// What becomes of an ask that `spec` does not honour.
    fn instead_of_ask(
        &self,
        _row: &EventSpec,
        _facts: &Decoded,
        _chosen: AskFallback,
    ) -> AskFallback {
        AskFallback::Deny
    }

    /// A line that tells the user `text`, for a host that takes messages that way. It works on any
    /// event, and goes before the reply.
    fn notice(&self, _text: &str) -> Option<String> {
        None
    }

    /// Whether [`Self::encode`] passes a message on even where the table has no such verb, for a host
    /// that shows one too poorly to promise it to handlers. Only our own notices then use it.
    fn shows_our_own_messages(&self) -> bool {
        false
    }

    /// What to print for an event that the table does not have.
    fn no_opinion(&self) -> &'static str {
        ""
    }
}

/// A reply as a host wants it.
#[derive(Debug)]
pub(crate) struct Encoded {
    /// One JSON object on one line, or nothing.
    pub(crate) stdout: String,
    pub(crate) denial_exit: DenialExit,
}

/// Whether a denial also exits with 2 and repeats its reason on stderr.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DenialExit {
    /// Only under `--exit-codes uniform`.
    Never,
    /// Not even then, because the host reads no reply after any code but 0.
    WouldVoidTheReply,
    Always,
    /// Only if the shell may have printed something before the reply. The host then denies for the
    /// exit code alone, but with a worse message.
    IfStdoutMayBeSpoiled,
}

impl From<String> for Encoded {
    fn from(stdout: String) -> Self {
        Self {
            stdout,
            denial_exit: DenialExit::Never,
        }
    }
}

/// Something in a payload that points to one host. Weights are in tenths.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Marker {
    /// The host sends this, and so may others. Hints add up.
    Hint(bool, u16),
    /// Only this host, or one that is derived from it, sends this. The more specific a proof is,
    /// the more it weighs.
    Proof(bool, u16),
}

/// The evidence for one host. The most specific proof wins, and then the greater total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score {
    best_proof: u16,
    total: u16,
}

impl Score {
    pub(crate) fn of(markers: &[Marker]) -> Self {
        let mut score = Self::default();
        for marker in markers {
            match *marker {
                Marker::Hint(true, weight) => score.total += weight,
                Marker::Proof(true, weight) => {
                    score.total += weight;
                    score.best_proof = score.best_proof.max(weight);
                }
                _ => {}
            }
        }
        score
    }

    /// Whether it is enough to choose a host when nobody named one.
    pub(crate) fn detects(self) -> bool {
        self.total >= 5
    }

    /// Whether it is enough to overrule `--host`.
    pub(crate) fn proves(self) -> bool {
        self.total >= 10
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f32::from(self.total) / 10.0).fmt(f)
    }
}

//! What the handlers have decided about an event so far.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use std::fmt;

/// The strongest thing that a reply does. It displays and serialises as the verb's name, as `deny`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DecisionKind {
    /// Nothing, or only text.
    #[default]
    Pass,
    /// The host's permission prompt is skipped.
    Approve,
    /// The call's arguments are changed.
    Rewrite,
    /// Secrets are taken out of the output.
    Redact,
    /// The whole output is replaced or withheld.
    ReplaceOutput,
    /// The user is asked.
    Ask,
    /// The agent is sent back to work.
    KeepWorking,
    /// The action is refused, by a handler or because a guard failed.
    Deny,
    /// The agent's run ends.
    Halt,
}

impl DecisionKind {
    pub(crate) fn from_word(word: &str) -> Option<Self> {
        let all = [
            Self::Pass,
            Self::Approve,
            Self::Rewrite,
            Self::Redact,
            Self::ReplaceOutput,
            Self::Ask,
            Self::KeepWorking,
            Self::Deny,
            Self::Halt,
        ];
        all.into_iter().find(|kind| kind.word() == word)
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Approve => "approve",
            Self::Rewrite => "rewrite",
            Self::Redact => "redact",
            Self::ReplaceOutput => "replace_output",
            Self::Ask => "ask",
            Self::KeepWorking => "keep_working",
            Self::Deny => "deny",
            Self::Halt => "halt",
        }
    }
}

impl fmt::Display for DecisionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

impl Serialize for DecisionKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The merged decision of the handlers that have run. See [`Event::verdict`](super::Event::verdict).
///
/// It serialises with the keys `decision`, `reason` and `handlers`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    pub(crate) decision: DecisionKind,
    pub(crate) reason: Option<String>,
    pub(crate) handlers: Vec<&'static str>,
}

impl Verdict {
    /// What the host will be told to do.
    #[must_use]
    pub fn decision(&self) -> DecisionKind {
        self.decision
    }

    /// The reasons that were given, one on each line.
    #[must_use]
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The names of the handlers that gave the decision. Empty for a pass.
    #[must_use]
    pub fn handlers(&self) -> &[&'static str] {
        &self.handlers
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Verdict", 3)?;
        fields.serialize_field("decision", &self.decision)?;
        fields.serialize_field("reason", &self.reason)?;
        fields.serialize_field("handlers", &self.handlers)?;
        fields.end()
    }
}

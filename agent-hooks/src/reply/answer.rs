//! A reply without its event and host types, and the rules for merging two.

use super::{NewOutput, Verb, redact_text};
use crate::event::{DecisionKind, Host, Kind};
use serde_json::Value;

/// What [`ask_or_deny`](super::ReplyFor::ask_or_deny) becomes on a host that accepts a request to
/// ask but may not act on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AskFallback {
    /// Refuse the call, with a warning.
    #[default]
    Deny,
    /// Let the call through, with a warning.
    Allow,
    /// Send the request anyway.
    Ask,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Decision {
    #[default]
    Pass,
    Approve,
    Ask(String),
    KeepWorking(String),
    Deny(String),
}

impl Decision {
    fn strength(&self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Approve => 1,
            Self::Ask(_) => 2,
            Self::KeepWorking(_) => 3,
            Self::Deny(_) => 4,
        }
    }

    pub(crate) fn reason(&self) -> Option<&str> {
        match self {
            Self::Ask(reason) | Self::KeepWorking(reason) | Self::Deny(reason) => Some(reason),
            Self::Pass | Self::Approve => None,
        }
    }

    pub(crate) fn reason_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Ask(reason) | Self::KeepWorking(reason) | Self::Deny(reason) => Some(reason),
            Self::Pass | Self::Approve => None,
        }
    }

    /// The stronger decision wins. Equal ones join their reasons.
    pub(crate) fn merge(&mut self, other: Self) {
        if other.strength() > self.strength() {
            *self = other;
        } else if other.strength() == self.strength()
            && other != *self
            && let (Some(ours), Some(theirs)) = (self.reason_mut(), other.reason())
        {
            ours.push('\n');
            ours.push_str(theirs);
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rewrite {
    Command(String),
    Input(Value),
}

/// Generic over the rewrite: a handler's is a [`Rewrite`], and a host gets the whole new input.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Answer<R = Value> {
    pub(crate) decision: Decision,
    /// Why the agent's run is to end. Some hosts need it together with a denial.
    pub(crate) halt: Option<String>,
    pub(crate) rewrite: Option<R>,
    /// What to take out of the tool's output. None is empty.
    pub(crate) secrets: Vec<String>,
    pub(crate) output: Option<NewOutput>,
    pub(crate) context: Option<String>,
    pub(crate) message: Option<String>,
    /// The whole reply to a native event.
    pub(crate) raw: Option<Value>,
    /// Keys to add to the encoded reply, each for one host.
    pub(crate) extras: Vec<(Host, Value)>,
}

impl<R> Default for Answer<R> {
    fn default() -> Self {
        Decision::Pass.into()
    }
}

impl<R> From<Decision> for Answer<R> {
    fn from(decision: Decision) -> Self {
        Self {
            decision,
            halt: None,
            rewrite: None,
            secrets: Vec::new(),
            output: None,
            context: None,
            message: None,
            raw: None,
            extras: Vec::new(),
        }
    }
}

impl<R: PartialEq> Answer<R> {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The strongest thing that it does, and the reason if there is one.
    pub(crate) fn summary(&self) -> (DecisionKind, Option<&str>) {
        let kind = match (&self.decision, &self.output) {
            _ if self.halt.is_some() => DecisionKind::Halt,
            (Decision::Deny(_), _) => DecisionKind::Deny,
            (Decision::KeepWorking(_), _) => DecisionKind::KeepWorking,
            (Decision::Ask(_), _) => DecisionKind::Ask,
            (_, Some(NewOutput::Replaced(_))) => DecisionKind::ReplaceOutput,
            (_, Some(NewOutput::Redacted(_))) => DecisionKind::Redact,
            _ if self.rewrite.is_some() => DecisionKind::Rewrite,
            (Decision::Approve, _) => DecisionKind::Approve,
            (Decision::Pass, _) => DecisionKind::Pass,
        };
        (kind, self.halt.as_deref().or(self.decision.reason()))
    }
}

impl Answer {
    /// The safe answer to `event` when a guard could not give its own, and the verb that the host
    /// must honour for it. `None` if there is nothing to prevent on that event.
    pub(crate) fn for_failed_guard(event: Kind, cause: &str) -> Option<(Verb, Self)> {
        match event {
            Kind::PreToolUse
            | Kind::PermissionRequest
            | Kind::UserPromptSubmit
            | Kind::SubagentStart => {
                let reason = format!("Denied because a guard gave no answer: {cause}");
                Some((Verb::Deny, Decision::Deny(reason).into()))
            }
            Kind::PostToolUse | Kind::PostToolUseFailure => {
                let text =
                    format!("The output is withheld because a guard gave no answer: {cause}");
                let withheld = Self {
                    output: Some(NewOutput::Replaced(text)),
                    ..Self::default()
                };
                Some((Verb::ReplaceOutput, withheld))
            }
            _ => None,
        }
    }

    /// Takes all the secrets out of the tool's `output`, and out of every text of the answer.
    pub(crate) fn redact(&mut self, output: Option<&Value>) {
        let secrets = &self.secrets;
        let replacement = match &mut self.output {
            Some(NewOutput::Replaced(text)) => Some(text),
            new => {
                *new = output.and_then(|output| NewOutput::redacted(output, secrets));
                None
            }
        };
        let texts = [
            replacement,
            self.context.as_mut(),
            self.message.as_mut(),
            self.halt.as_mut(),
        ];
        for text in texts.into_iter().flatten() {
            *text = redact_text(text, secrets);
        }
    }

    /// Adds `other`. If the two cannot both hold, nothing changes and the error says why.
    pub(crate) fn merge(&mut self, other: Self) -> Result<(), &'static str> {
        if matches!((&self.rewrite, &other.rewrite), (Some(ours), Some(theirs)) if ours != theirs) {
            return Err("gave a rewrite that conflicts with another handler's");
        }
        match (&mut self.raw, other.raw) {
            (_, None) => {}
            (None, raw) => self.raw = raw,
            (Some(Value::Object(ours)), Some(Value::Object(theirs)))
                if theirs
                    .iter()
                    .all(|(key, value)| ours.get(key).is_none_or(|old| old == value)) =>
            {
                ours.extend(theirs);
            }
            (Some(ours), Some(theirs)) if *ours == theirs => {}
            _ => return Err("gave a raw reply that conflicts with another handler's"),
        }
        self.decision.merge(other.decision);
        append(&mut self.halt, other.halt.unwrap_or_default());
        self.secrets.extend(other.secrets);
        self.output = match (self.output.take(), other.output) {
            (Some(NewOutput::Replaced(ours)), Some(NewOutput::Replaced(theirs)))
                if ours != theirs =>
            {
                Some(NewOutput::Replaced(format!("{ours}\n{theirs}")))
            }
            (replaced @ Some(NewOutput::Replaced(_)), _) => replaced,
            (ours, theirs) => theirs.or(ours),
        };
        self.extras.extend(other.extras);
        self.rewrite = self.rewrite.take().or(other.rewrite);
        append(&mut self.context, other.context.unwrap_or_default());
        append(&mut self.message, other.message.unwrap_or_default());
        Ok(())
    }
}

/// Adds `more` on a line of its own, unless it is blank.
pub(crate) fn append(text: &mut Option<String>, more: String) {
    match text {
        _ if more.trim().is_empty() => {}
        Some(text) => {
            text.push('\n');
            text.push_str(&more);
        }
        None => *text = Some(more),
    }
}

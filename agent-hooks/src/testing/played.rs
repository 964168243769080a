//! What the hosts were answered, and the assertions about it.

use crate::event::{DecisionKind, Host};
use crate::handler::Mode;
use crate::reply::{Answer, Decision, NewOutput, Verb};
use crate::runtime::Output;
use std::fmt;
use std::path::PathBuf;

/// One payload, and the answer to it.
#[derive(Clone)]
pub(crate) struct HostRun {
    /// `None` for a replayed payload that is no host's.
    pub(crate) host: Option<Host>,
    /// Where a replayed payload came from.
    pub(crate) file: Option<PathBuf>,
    pub(crate) payload: Vec<u8>,
    pub(crate) output: Output,
}

impl HostRun {
    fn can(&self, verb: Verb) -> bool {
        let spec = self.output.route.and_then(|route| route.spec);
        spec.is_some_and(|spec| spec.honours(verb))
    }
}

impl fmt::Debug for HostRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 4000;
        writeln!(f, "on {}:", self.host.map_or("an unknown host", Host::id))?;
        if let Some(file) = &self.file {
            writeln!(f, "  file:    {}", file.display())?;
        }
        let payload = String::from_utf8_lossy(&self.payload);
        let cut = if payload.chars().nth(SHOWN).is_some() {
            " [cut]"
        } else {
            ""
        };
        writeln!(f, "  payload: {:.SHOWN$}{cut}", payload.trim_end())?;
        let Output {
            stdout,
            stderr,
            code,
            runs,
            ..
        } = &self.output;
        let ran: Vec<_> = runs.iter().map(|run| run.name).collect();
        let ran = ran.join(", ");
        for (label, text) in [
            ("ran:    ", &ran),
            ("reply:  ", stdout),
            ("stderr: ", stderr),
        ] {
            let text = if text.is_empty() {
                "(nothing)"
            } else {
                text.trim_end()
            };
            writeln!(f, "  {label} {}", text.replace('\n', "\n           "))?;
        }
        writeln!(f, "  exit:    {code}")
    }
}

/// The answers to a scene or a recording.
///
/// An assertion must hold for every answer. Its text is a part of what is expected, so `""` accepts
/// any. Assertions can be chained.
///
/// # Panics
///
/// Each assertion panics if it does not hold, with the host, the payload and the reply. All but
/// [`assert_failed`](Self::assert_failed) also panic if a handler failed: a guard's crash is
/// answered with a denial, but it is not the denial that a test is looking for.
#[derive(Clone, Debug)]
#[must_use = "nothing is checked until an assertion is called"]
pub struct Played(Vec<HostRun>);

impl Played {
    pub(super) fn new(runs: Vec<HostRun>) -> Self {
        Self(runs)
    }

    /// The answers to one host, for where hosts differ.
    ///
    /// # Panics
    ///
    /// If nothing was played on it.
    #[track_caller]
    pub fn on(&self, host: Host) -> Self {
        let runs: Vec<_> = self
            .0
            .iter()
            .filter(|run| run.host == Some(host))
            .cloned()
            .collect();
        assert!(!runs.is_empty(), "nothing was played on {host}");
        Self(runs)
    }

    /// What the hook binary would have printed each time, for checks of your own.
    pub fn outputs(&self) -> impl Iterator<Item = &Output> {
        self.0.iter().map(|run| &run.output)
    }

    /// The action goes ahead unchanged, under the host's own permissions. There may be context or
    /// a message.
    #[track_caller]
    pub fn assert_passed(&self) -> &Self {
        self.expect("a pass", |answer, _| {
            answer.summary().0 == DecisionKind::Pass && answer.raw.is_none()
        })
    }

    /// It passed, with no context and no message.
    #[track_caller]
    pub fn assert_silent(&self) -> &Self {
        self.expect("nothing to be said", |answer, _| answer.is_empty())
    }

    /// A handler refused the action.
    #[track_caller]
    pub fn assert_denied(&self, reason: &str) -> &Self {
        self.expect(
            &format!("a denial with {reason:?}"),
            |answer, _| matches!(&answer.decision, Decision::Deny(given) if given.contains(reason)),
        )
    }

    /// The user is asked.
    #[track_caller]
    pub fn assert_asked(&self, reason: &str) -> &Self {
        self.expect(
            &format!("an ask with {reason:?}"),
            |answer, _| matches!(&answer.decision, Decision::Ask(given) if given.contains(reason)),
        )
    }

    /// The user is asked where the host can ask, and the action is refused where it cannot.
    #[track_caller]
    pub fn assert_asked_or_denied(&self, reason: &str) -> &Self {
        let expected = format!("an ask with {reason:?}, or a denial if the host cannot ask");
        self.expect(&expected, |answer, run| match &answer.decision {
            Decision::Ask(given) => given.contains(reason),
            Decision::Deny(given) => given.contains(reason) && !run.can(Verb::Ask),
            _ => false,
        })
    }

    /// The host's permission prompt is skipped.
    #[track_caller]
    pub fn assert_approved(&self) -> &Self {
        self.expect("an approval", |answer, _| {
            answer.decision == Decision::Approve
        })
    }

    /// The agent is sent back to work.
    #[track_caller]
    pub fn assert_kept_working(&self, reason: &str) -> &Self {
        self.expect(&format!("`keep_working` with {reason:?}"), |answer, _| {
            matches!(&answer.decision, Decision::KeepWorking(given) if given.contains(reason))
        })
    }

    /// The call is rewritten, and one of its new arguments, such as the command, is exactly `to`.
    #[track_caller]
    pub fn assert_rewritten(&self, to: &str) -> &Self {
        self.expect(&format!("a rewrite to {to:?}"), |answer, _| {
            answer
                .rewrite
                .as_ref()
                .is_some_and(|input| match input.as_object() {
                    Some(arguments) => arguments.values().any(|argument| argument == to),
                    None => input == to,
                })
        })
    }

    /// The agent's run ends.
    #[track_caller]
    pub fn assert_halted(&self, reason: &str) -> &Self {
        self.expect(&format!("a halt with {reason:?}"), |answer, _| {
            answer
                .halt
                .as_ref()
                .is_some_and(|given| given.contains(reason))
        })
    }

    /// The agent's run ends where the host can halt, and the action is refused where it cannot.
    #[track_caller]
    pub fn assert_halted_or_denied(&self, reason: &str) -> &Self {
        let expected = format!("a halt with {reason:?}, or a denial if the host cannot halt");
        self.expect(&expected, |answer, run| {
            let kind = if run.can(Verb::Halt) { DecisionKind::Halt } else { DecisionKind::Deny };
            matches!(answer.summary(), (given, Some(text)) if given == kind && text.contains(reason))
        })
    }

    /// The tool's output is redacted, and `secret` is no longer in it.
    #[track_caller]
    pub fn assert_redacted(&self, secret: &str) -> &Self {
        self.expect(&format!("output without {secret:?}"), |answer, _| {
            let Some(NewOutput::Redacted(output)) = &answer.output else {
                return false;
            };
            NewOutput::redacted(output, &[secret.to_owned()]).is_none()
        })
    }

    /// The model gets a text with this in it, in place of the tool's whole output.
    #[track_caller]
    pub fn assert_output_replaced(&self, text: &str) -> &Self {
        self.expect(&format!("output replaced by {text:?}"), |answer, _| {
            matches!(&answer.output, Some(NewOutput::Replaced(given)) if given.contains(text))
        })
    }

    /// A handler in warn mode would have made this decision.
    #[track_caller]
    pub fn assert_would(&self, decision: DecisionKind) -> &Self {
        self.expect(
            &format!("a handler in warn mode that would {decision}"),
            |_, run| {
                let mut runs = run.output.runs.iter();
                runs.any(|run| run.mode == Mode::Warn && run.decision == decision)
            },
        )
    }

    /// The model is told this.
    #[track_caller]
    pub fn assert_context(&self, text: &str) -> &Self {
        self.expect(&format!("context with {text:?}"), |answer, _| {
            answer
                .context
                .as_ref()
                .is_some_and(|given| given.contains(text))
        })
    }

    /// The user is told this, through the host.
    #[track_caller]
    pub fn assert_message(&self, text: &str) -> &Self {
        self.expect(&format!("a message with {text:?}"), |answer, _| {
            answer
                .message
                .as_ref()
                .is_some_and(|given| given.contains(text))
        })
    }

    /// A handler returned an error or panicked, or the payload could not be read.
    #[track_caller]
    pub fn assert_failed(&self, cause: &str) -> &Self {
        self.check(&format!("a failure with {cause:?}"), |run| {
            run.output.failed && run.output.stderr.contains(cause)
        })
    }

    #[track_caller]
    fn expect(&self, expected: &str, holds: impl Fn(&Answer, &HostRun) -> bool) -> &Self {
        self.check(&format!("{expected}, but the hook failed"), |run| {
            !run.output.failed
        })
        .check(expected, |run| holds(&run.output.answer, run))
    }

    #[track_caller]
    fn check(&self, expected: &str, holds: impl Fn(&HostRun) -> bool) -> &Self {
        let wrong = self.0.iter().filter(|run| !holds(run));
        let report: Vec<_> = wrong.map(|run| format!("{run:?}")).collect();
        assert!(
            report.is_empty(),
            "expected {expected}\n\n{}",
            report.join("\n")
        );
        self
    }
}

//! The answers that a script gives when there is no binary to ask. The adapters encode them now,
//! and the script fills in the reason, which must hold nothing that JSON would escape.

use crate::install::subscription::Subscription;
use crate::reply::{Decision, NewOutput};
use crate::runtime::{Outcome, Route};

const WHY: &str = "$why";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fallback {
    Pass,
    Tell,
    Deny,
}

#[derive(Clone, Copy)]
pub(super) enum Language {
    Sh,
    PowerShell,
}

impl Fallback {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Tell => "tell",
            Self::Deny => "deny",
        }
    }

    /// Statements for a launcher that print this answer, with the reason in `$why`, and exit.
    pub(super) fn script(self, subscription: &Subscription, language: Language) -> String {
        self.statements(subscription, WHY, |line| match language {
            Language::Sh => echo(line),
            Language::PowerShell => {
                format!(
                    "[Console]::Out.WriteLine('{}'); ",
                    line.replace(WHY, "' + $why + '")
                )
            }
        })
    }

    /// The same for an entry, which has no variables, and no double quotes in its PowerShell.
    pub(super) fn in_entry(
        self,
        subscription: &Subscription,
        language: Language,
        why: &str,
    ) -> String {
        self.statements(subscription, why, |line| match language {
            Language::Sh => echo(line),
            Language::PowerShell => {
                let line = line.replace('"', "~");
                format!("[Console]::Out.WriteLine(('{line}' -replace '~', [char]34)); ")
            }
        })
    }

    fn statements(
        self,
        subscription: &Subscription,
        why: &str,
        print: impl Fn(&str) -> String,
    ) -> String {
        let mut outcome = Outcome::to(Route {
            profile: subscription.profile,
            spec: Some(subscription.spec),
            errors_block: true,
        });
        match self {
            Self::Pass => {}
            Self::Tell => outcome.announce(why),
            Self::Deny if subscription.spec.kind.is_after_tool() => {
                outcome.answer.output = Some(NewOutput::Replaced(why.to_owned()));
            }
            Self::Deny => outcome.answer.decision = Decision::Deny(why.to_owned()),
        }
        let output = outcome.finish();
        format!(
            "{}exit {}",
            output.stdout().lines().map(print).collect::<String>(),
            output.exit_code()
        )
    }
}

/// Without single quotes, so that a command can be wrapped in them.
fn echo(line: &str) -> String {
    format!("echo \"{}\"; ", line.replace('"', "\\\""))
}

//! The answers that a script gives when there is no binary to ask. The adapters encode them now,
//! and the script fills in `$why`, which must hold nothing that JSON would escape.

use crate::install::subscription::Subscription;
use crate::reply::Decision;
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

    /// Statements that print this answer and exit.
    pub(super) fn script(self, subscription: &Subscription, language: Language) -> String {
        let mut outcome = Outcome::to(Route {
            profile: subscription.profile,
            spec: Some(subscription.spec),
            errors_block: true,
        });
        match self {
            Self::Pass => {}
            Self::Tell => outcome.tell(WHY),
            Self::Deny => outcome.answer.decision = Decision::Deny(WHY.to_owned()),
        }
        let output = outcome.finish();
        let print = |line: &str| match language {
            // Without single quotes, so that a command can be wrapped in them.
            Language::Sh => format!("echo \"{}\"; ", line.replace('"', "\\\"")),
            Language::PowerShell => format!(
                "[Console]::Out.WriteLine('{}'); ",
                line.replace(WHY, "' + $why + '")
            ),
        };
        format!(
            "{}exit {}",
            output.stdout().lines().map(print).collect::<String>(),
            output.exit_code()
        )
    }
}

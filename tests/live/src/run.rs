//! What came of a scenario.

use std::fmt;
use std::process::ExitStatus;

use crate::model::items;
use crate::{Host, Purpose, Request};

/// The record of one run. Its `Display` form is meant for the message of a failed assertion.
#[derive(Debug)]
pub struct Run {
    /// The host that ran.
    pub host: Host,
    /// The version of its package.
    pub version: String,
    /// How the process that took the prompt exited.
    pub status: ExitStatus,
    /// Its standard output, raw.
    pub stdout: String,
    /// Its standard error, raw.
    pub stderr: String,
    /// The part of its output that is meant for the user, without its debugging events.
    pub shown: String,
    /// Every call of the model, in order.
    pub requests: Vec<Request>,
}

impl Run {
    /// Whether this text was in any request to the model.
    #[must_use]
    pub fn told_model(&self, text: &str) -> bool {
        self.requests.iter().any(|request| request.contains(text))
    }

    /// Whether the user was shown this text.
    #[must_use]
    pub fn told_user(&self, text: &str) -> bool {
        self.shown.contains(text)
    }

    /// The requests that were made for one purpose.
    pub fn requests_for(&self, purpose: Purpose) -> impl Iterator<Item = &Request> {
        self.requests
            .iter()
            .filter(move |request| request.purpose == purpose)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let purposes: Vec<_> = self
            .requests
            .iter()
            .map(|request| request.purpose)
            .collect();
        writeln!(f, "{} {}, {}", self.host.label(), self.version, self.status)?;
        writeln!(f, "--- requests\n{purposes:?}")?;
        writeln!(f, "--- conversation")?;
        let last = self.requests_for(Purpose::Agent).last();
        let lists = last
            .iter()
            .flat_map(|last| ["messages", "input", "contents"].map(|key| &last.body[key]));
        for message in lists.flat_map(items) {
            writeln!(f, "{:.700}", message.to_string())?;
        }
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            writeln!(f, "--- {name}")?;
            for line in text.lines() {
                // One line can hold a whole file.
                writeln!(f, "{line:.700}")?;
            }
        }
        Ok(())
    }
}

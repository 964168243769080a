//! What one handler did, for the journal, `try` and the debug lines.

use crate::event::DecisionKind;
use crate::handler::Mode;
use std::fmt;
use std::time::Duration;

#[derive(Clone, Debug)]
pub(crate) struct HandlerRun {
    pub(crate) name: &'static str,
    pub(crate) mode: Mode,
    /// For a failure, what it led to.
    pub(crate) decision: DecisionKind,
    /// The handler's own reason, or the cause of its failure.
    pub(crate) reason: Option<String>,
    pub(crate) has_failed: bool,
    pub(crate) duration: Duration,
}

impl fmt::Display for HandlerRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            name,
            decision,
            duration,
            ..
        } = self;
        match self.mode {
            _ if self.has_failed => write!(f, "{name}: failed")?,
            Mode::Warn if *decision != DecisionKind::Pass => write!(f, "{name}: would {decision}")?,
            _ => write!(f, "{name}: {decision}")?,
        }
        write!(f, " in {:.2} ms", duration.as_secs_f64() * 1000.0)
    }
}

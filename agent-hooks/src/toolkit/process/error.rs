//! Why a program did not succeed.

use super::Captured;
use std::ffi::OsStr;
use std::process::ExitStatus;
use std::time::Duration;
use std::{error, fmt, io};

/// The kinds of [`ProcessError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProcessErrorKind {
    /// There is no such program, or no interpreter for it.
    NotInstalled,
    /// It exited with a code other than 0, or a signal ended it.
    Failed,
    /// It passed its [`timeout`](super::Process::timeout), and was killed.
    TimedOut,
    /// It could not be run for another reason, such as its permissions or a missing folder.
    Other,
}

/// A program did not succeed.
///
/// It displays as the command, what went wrong, and the last 2,000 characters of the output, which
/// suits a reply. `?` turns it into an [`io::Error`].
#[derive(Clone, Debug)]
pub struct ProcessError {
    kind: ProcessErrorKind,
    summary: String,
    code: Option<i32>,
    output: Box<Captured>,
}

impl ProcessError {
    /// What went wrong.
    #[must_use]
    pub fn kind(&self) -> ProcessErrorKind {
        self.kind
    }

    /// The exit code, if the program got as far as exiting.
    #[must_use]
    pub fn code(&self) -> Option<i32> {
        self.code
    }

    /// What the program had printed. Empty if it never started.
    #[must_use]
    pub fn output(&self) -> &Captured {
        &self.output
    }

    fn new(kind: ProcessErrorKind, summary: String, output: Captured) -> Self {
        Self {
            kind,
            summary,
            code: None,
            output: Box::new(output),
        }
    }

    pub(super) fn not_installed(program: &OsStr) -> Self {
        let summary = format!("`{}` is not installed", program.display());
        Self::new(ProcessErrorKind::NotInstalled, summary, Captured::default())
    }

    pub(super) fn failed(line: &str, status: ExitStatus, output: Captured) -> Self {
        let summary = format!("`{line}` failed ({status})");
        Self {
            code: status.code(),
            ..Self::new(ProcessErrorKind::Failed, summary, output)
        }
    }

    pub(super) fn timed_out(line: &str, limit: Duration, output: Captured) -> Self {
        let summary = format!("`{line}` timed out after {limit:?}");
        Self::new(ProcessErrorKind::TimedOut, summary, output)
    }

    pub(super) fn other(line: &str, cause: &io::Error) -> Self {
        let summary = format!("`{line}` could not be run: {cause}");
        Self::new(ProcessErrorKind::Other, summary, Captured::default())
    }
}

impl fmt::Display for ProcessError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.output.tail(2000) {
            "" => f.write_str(&self.summary),
            tail => write!(f, "{}:\n{tail}", self.summary),
        }
    }
}

impl error::Error for ProcessError {}

impl From<ProcessError> for io::Error {
    fn from(error: ProcessError) -> Self {
        let kind = match error.kind {
            ProcessErrorKind::NotInstalled => io::ErrorKind::NotFound,
            ProcessErrorKind::TimedOut => io::ErrorKind::TimedOut,
            ProcessErrorKind::Failed | ProcessErrorKind::Other => io::ErrorKind::Other,
        };
        Self::new(kind, error)
    }
}

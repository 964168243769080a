//! Made-up moments of a session, which each adapter can write as its host would.

use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

/// Something that an agent does with a tool. Paths are as the test spelled them.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Shell {
        command: String,
    },
    Write {
        path: String,
        content: String,
    },
    Edit {
        path: String,
        old: String,
        new: String,
    },
    Delete {
        path: String,
    },
    Read {
        path: String,
    },
    Mcp {
        server: String,
        tool: String,
        input: Value,
    },
    Agent {
        prompt: String,
    },
    Fetch {
        url: String,
    },
    /// `filter` is a glob, and may be empty.
    Search {
        pattern: String,
        folder: String,
        filter: String,
    },
    WebSearch {
        query: String,
    },
}

impl Action {
    /// The action in the `*** Begin Patch` format, if it changes a file.
    pub(crate) fn patch(&self) -> Option<String> {
        let section = match self {
            Self::Write { path, content } => format!("Add File: {path}\n{}", marked("+", content)),
            Self::Edit { path, old, new } => {
                let (old, new) = (marked("-", old), marked("+", new));
                format!("Update File: {path}\n@@\n{old}{new}")
            }
            Self::Delete { path } => format!("Delete File: {path}\n"),
            _ => return None,
        };
        Some(format!("*** Begin Patch\n*** {section}*** End Patch\n"))
    }
}

/// Each line of `text` after `sign`, as in a diff.
pub(crate) fn marked(sign: &str, text: &str) -> String {
    text.lines().flat_map(|line| [sign, line, "\n"]).collect()
}

#[derive(Clone, Debug)]
pub(crate) enum Moment {
    SessionStart,
    SessionEnd,
    Prompt(String),
    Before(Action),
    /// With what the tool gave back.
    After(Action, String),
    /// With what went wrong.
    Failed(Action, String),
    Permission(Action),
    /// The host says, in these words, that a tool is waiting for permission.
    Notification(String),
    Stop {
        last_message: String,
        is_retry: bool,
    },
}

/// The project, session and time that a sample is written for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SampleContext<'a> {
    pub(crate) project: &'a Path,
    /// Stands in for the user's home.
    pub(crate) home: &'a Path,
    /// A UUID.
    pub(crate) session: &'a str,
    /// A UUID that stays the same through a turn's retries.
    pub(crate) turn: &'a str,
    pub(crate) timestamp: &'a str,
}

impl SampleContext<'_> {
    pub(crate) fn cwd(&self) -> String {
        self.project.display().to_string()
    }

    pub(crate) fn in_project(&self, path: &str) -> String {
        self.project.join(path).display().to_string()
    }

    pub(crate) fn in_home(&self, path: &str) -> String {
        self.home.join(path).display().to_string()
    }
}

/// One payload, and what the host would have put on disk before sending it.
#[derive(Debug)]
pub(crate) struct Sample {
    pub(crate) event: &'static str,
    pub(crate) payload: Value,
    /// A transcript and its newest record, where the payload lacks what that record says.
    pub(crate) transcript: Option<(PathBuf, Value)>,
}

impl Sample {
    /// The payload has the fields of all `parts`.
    pub(crate) fn new(event: &'static str, parts: impl IntoIterator<Item = Value>) -> Self {
        let mut payload = Map::new();
        for mut part in parts {
            if let Some(fields) = part.as_object_mut() {
                payload.extend(std::mem::take(fields));
            }
        }
        Self {
            event,
            payload: payload.into(),
            transcript: None,
        }
    }

    pub(crate) fn without(mut self, key: &str) -> Self {
        if let Some(fields) = self.payload.as_object_mut() {
            fields.remove(key);
        }
        self
    }

    pub(crate) fn with_transcript(self, path: &str, record: Value) -> Self {
        Self {
            transcript: Some((path.into(), record)),
            ..self
        }
    }
}

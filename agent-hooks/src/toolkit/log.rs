//! Logs in JSON Lines.

use crate::event::Event;
use crate::support::fs::with_path;
use crate::support::platform::{create_private_dir, read_at};
use crate::support::text::timestamp;
use serde::Serialize;
use serde_json::Value;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A JSON Lines file that any number of processes can append to at once. See [`Event::log`].
#[derive(Clone, Debug)]
#[must_use = "nothing is written until `append` is called"]
pub struct Log {
    /// The user's state folder, if the file is under it.
    root: Option<PathBuf>,
    file: PathBuf,
    version: u32,
}

impl Event {
    /// The log at `path`. A relative one starts at this crate's [`data_dir`](Self::data_dir).
    ///
    /// ```
    /// use agent_hooks::prelude::*;
    /// use agent_hooks::testing::{Scene, Session};
    ///
    /// hooks_library!(hosts = [claude]);
    ///
    /// #[hook(PostToolUse, tool = "Bash")]
    /// fn audit(call: &PostToolUse) -> std::io::Result<()> {
    ///     call.log("commands.jsonl").append(&json!({ "command": call.command() }))
    /// }
    ///
    /// fn main() -> std::io::Result<()> {
    ///     let session = Session::new(&HOOKS);
    ///     session.play(Scene::shell("ls").after()).assert_silent();
    ///     let log = std::fs::read_to_string(session.data_dir().join("commands.jsonl"))?;
    ///     assert!(log.starts_with(r#"{"version":1,"time":"20"#));
    ///     assert!(log.ends_with("Z\",\"command\":\"ls\"}\n"));
    ///     Ok(())
    /// }
    /// ```
    pub fn log(&self, path: impl AsRef<Path>) -> Log {
        Log {
            root: path.as_ref().is_relative().then(|| self.state_root()),
            file: self.data_dir().join(path),
            version: 1,
        }
    }
}

impl Log {
    /// Sets the `version` of the lines, in place of 1. Raise it when your records change meaning.
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Adds one line: `version`, `time` (RFC 3339, in UTC), and the fields of `record`.
    ///
    /// The file and its folders are created as needed, for the user alone. It is never shortened.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or `record` is not a JSON object, or it has a `version` or a
    /// `time` of its own.
    pub fn append(&self, record: &impl Serialize) -> io::Result<()> {
        let record = serde_json::to_value(record)?;
        if !record.is_object()
            || ["version", "time"]
                .iter()
                .any(|key| record.get(key).is_some())
        {
            let problem = "a log record must be a JSON object without `version` and `time`";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
        }
        with_path(&self.file, self.write(&record))
    }

    fn write(&self, record: &Value) -> io::Result<()> {
        let missing = self.file.parent().filter(|folder| !folder.is_dir());
        for folder in self.root.as_deref().into_iter().chain(missing) {
            create_private_dir(folder)?;
        }
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options
            .read(true)
            .append(true)
            .create(true)
            .open(&self.file)?;
        // Appending alone is not atomic for a long line, or on a network drive.
        file.lock()?;
        let mut last = [b'\n'];
        if let Some(end) = file.metadata()?.len().checked_sub(1) {
            read_at(&file, &mut last, end)?;
        }
        // A writer that was killed in mid-line must not spoil the next one.
        let mend = if last == [b'\n'] { "" } else { "\n" };
        let comma = if record.as_object().is_some_and(serde_json::Map::is_empty) {
            ""
        } else {
            ","
        };
        let (version, time, fields) = (self.version, timestamp(), &record.to_string()[1..]);
        file.write_all(
            format!("{mend}{{\"version\":{version},\"time\":\"{time}\"{comma}{fields}\n")
                .as_bytes(),
        )
    }
}

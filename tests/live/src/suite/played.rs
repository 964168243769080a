//! What a run left behind, kept after its sandbox is gone.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde_json::Value;

use super::project::TEXT;
use crate::{Purpose, Run, Sandbox};

/// The file that cases read and edit.
pub(super) const SOURCE: &str = "src/notes.txt";

pub(super) struct Played {
    pub(super) run: Run,
    /// A line for each time that a handler ran.
    pub(super) journal: Vec<Value>,
    pub(super) root: PathBuf,
    /// What [`SOURCE`] held at the end.
    pub(super) source: Option<String>,
    /// The files at the top of the project.
    files: Vec<String>,
    /// A file name for each time that the host started the program, as `HOST.EVENT.…`.
    payloads: Vec<String>,
}

impl Played {
    pub(super) fn collect(sandbox: &Sandbox, run: Run) -> Self {
        let journal = fs::read_to_string(sandbox.home().join("journal")).expect("it was made");
        let entry = |line| serde_json::from_str(line).expect("the journal is JSON");
        Self {
            run,
            journal: journal.lines().map(entry).collect(),
            root: sandbox.project().to_owned(),
            source: sandbox.read(SOURCE).ok(),
            files: names_in(sandbox.project()),
            payloads: names_in(&sandbox.home().join("payloads")),
        }
    }

    pub(super) fn has(&self, file: &str) -> bool {
        self.files.iter().any(|name| name == file)
    }

    /// What one handler saw, each time that it ran.
    pub(super) fn seen_by(&self, handler: &str) -> Vec<&Value> {
        let entries = self.journal.iter();
        entries.filter(|seen| seen["handler"] == handler).collect()
    }

    /// What a handler saw that must have run exactly once.
    #[track_caller]
    pub(super) fn once(&self, handler: &str) -> &Value {
        let seen = self.seen_by(handler);
        assert_eq!(seen.len(), 1, "runs of {handler} on {self}");
        seen[0]
    }

    /// How often the host started the program for one of its events, whether or not a handler ran.
    pub(super) fn starts(&self, native: &str) -> usize {
        let is_for_event = |name: &&String| name.split('.').nth(1) == Some(native);
        self.payloads.iter().filter(is_for_event).count()
    }

    /// Whether the hooks' text reached the model, in a request for this purpose.
    pub(super) fn told(&self, purpose: Purpose) -> bool {
        self.told_text(purpose, TEXT)
    }

    pub(super) fn told_text(&self, purpose: Purpose, text: &str) -> bool {
        let mut requests = self.run.requests_for(purpose);
        requests.any(|request| request.contains(text))
    }

    /// How often the model was asked for the main agent's next move.
    pub(super) fn moves(&self) -> usize {
        self.run.requests_for(Purpose::Agent).count()
    }
}

impl fmt::Display for Played {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}--- files\n{:?}\n--- journal", self.run, self.files)?;
        for entry in &self.journal {
            let mut entry = entry.clone();
            // These are the same in every line.
            for key in ["cwd", "root", "session", "host"] {
                entry.as_object_mut().and_then(|fields| fields.remove(key));
            }
            writeln!(f, "{:.700}", entry.to_string())?;
        }
        Ok(())
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect()
}

//! A host's configuration: where it is, what an entry looks like, and what stops hooks running.

use super::Row;
use crate::json::{JsonFile, Object};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Whose config: a project's, or the user's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Project,
    User,
}

#[derive(Clone, Debug)]
pub(crate) struct Places {
    pub(crate) project: PathBuf,
    pub(crate) home: PathBuf,
}

impl Places {
    pub(crate) fn root(&self, scope: Scope) -> &Path {
        match scope {
            Scope::Project => &self.project,
            Scope::User => &self.home,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Layout {
    /// The config that `install` edits, from the project's root.
    pub(crate) project_file: &'static str,
    /// The host's folder in the user's home, and the variable that moves it.
    pub(crate) user_dir: (&'static str, Option<&'static str>),
    /// The config that `install --global` edits, from that folder.
    pub(crate) user_file: &'static str,
    pub(crate) nesting: Nesting,
    /// The `version` that the file must state.
    pub(crate) version: Option<u32>,
    /// The keys under which an entry may have its command.
    pub(crate) command_keys: &'static [&'static str],
    pub(crate) shell: Shell,
    /// The project's root as `sh` text, for use inside double quotes.
    pub(crate) root_in_sh: &'static str,
    /// The same as a PowerShell expression, if an entry can have a command for Windows.
    pub(crate) root_in_powershell: Option<&'static str>,
    /// Set if the host distrusts an entry that changes or moves. Its timeout then never changes.
    pub(crate) fixed_timeout: Option<Duration>,
    pub(crate) project_rules: RuleHome,
    /// From the user's folder.
    pub(crate) user_rules: Option<RuleHome>,
    /// What the user must do before a project's new entries run.
    pub(crate) project_step: &'static str,
    /// The same for entries in their own config.
    pub(crate) user_step: Option<&'static str>,
}

impl Layout {
    /// The folder from which the paths of `scope` start.
    pub(crate) fn base(&self, places: &Places, scope: Scope) -> PathBuf {
        let (folder, variable) = self.user_dir;
        match (scope, variable.and_then(std::env::var_os)) {
            (Scope::Project, _) => places.project.clone(),
            (Scope::User, Some(moved)) if !moved.is_empty() => moved.into(),
            (Scope::User, _) => places.home.join(folder),
        }
    }

    pub(crate) fn file(&self, places: &Places, scope: Scope) -> PathBuf {
        self.base(places, scope).join(match scope {
            Scope::Project => self.project_file,
            Scope::User => self.user_file,
        })
    }
}

/// What an event's array holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Nesting {
    Entries,
    /// Groups, each with its entries under `hooks`.
    Groups,
}

/// What runs an entry's command.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shell {
    /// This program, which reads `sh` syntax.
    Posix(&'static str),
    /// The user's own shell, which may not.
    Unknown,
}

/// Where a host reads instructions for the model.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RuleHome {
    /// One file for each rule.
    Folder {
        path: &'static str,
        extension: &'static str,
        front_matter: &'static str,
    },
    /// One file for everything.
    SharedFile(&'static str),
}

/// What `install` wants one entry to say.
#[derive(Debug)]
pub(crate) struct Entry<'a> {
    pub(crate) row: &'a Row,
    pub(crate) owner: &'a str,
    pub(crate) command: &'a str,
    pub(crate) powershell: Option<&'a str>,
    pub(crate) timeout: Duration,
    pub(crate) fails_closed: bool,
    pub(crate) max_keep_working: u32,
}

/// An entry that is in a config.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'a> {
    pub(crate) event: &'a str,
    /// Its place, or its group's, in the event's array.
    pub(crate) index: usize,
    /// Its place in its group, if it is in one.
    pub(crate) in_group: Option<usize>,
    /// What stands at `index`: its group, or the entry itself.
    pub(crate) item: &'a Value,
    pub(crate) entry: &'a Value,
}

/// Something that keeps hooks from running.
#[derive(Debug)]
pub(crate) struct Finding {
    pub(crate) problem: String,
    pub(crate) fix: String,
}

impl Finding {
    pub(crate) fn new(problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            fix: fix.into(),
        }
    }
}

pub(crate) trait Setup: Sync {
    fn entry(&self, entry: &Entry<'_>) -> Object;

    /// The matcher of the group for `row`, if it needs one. It must match everything.
    fn matcher(&self, _row: &Row) -> Option<&'static str> {
        None
    }

    /// Whether the entry for `row` makes the host deny when the hook cannot even start.
    fn fails_closed(&self, _row: &Row, _has_guard: bool) -> bool {
        false
    }

    /// Why the host would not load the hooks in this config.
    fn rejects(&self, path: &Path, file: &JsonFile) -> Option<Finding>;

    /// JSON configs that the host loads hooks from, besides the one that `install` edits.
    fn other_files(&self, _places: &Places, _scope: Scope) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What keeps the entries `ours`, in a config at `path` that loads, from running.
    fn obstacles(&self, _places: &Places, _path: &Path, _ours: &[Placed<'_>]) -> Vec<Finding> {
        Vec::new()
    }

    /// The file that wires a [`Wiring::Argument`](super::Wiring::Argument) event.
    fn argument_file(&self, _places: &Places) -> Option<PathBuf> {
        None
    }

    /// The program and arguments that `text`, which is that file, sets.
    fn read_argument_hook(&self, _text: &str) -> Result<Option<Vec<String>>, String> {
        Ok(None)
    }

    /// `text` with that setting replaced, or taken out.
    fn write_argument_hook(&self, text: &str, _argv: Option<&[String]>) -> Result<String, String> {
        Ok(text.to_owned())
    }
}

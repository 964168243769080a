//! Where an installed hook crate lives, and how its entries are recognised.
//!
//! These paths and the two ends of the command are stored in users' repositories: every later
//! version must go on reading them.

use crate::host::{ConfigEntry, EntryCommand, Profile};
use std::env;
use std::path::{Path, PathBuf};

pub(crate) const FOLDER: &str = ".agent-hooks";
/// Inside a crate's folder, what is built on this machine and never committed.
pub(crate) const LOCAL: &str = "local";
pub(crate) const COMMAND_START: &str = "hooks_dir=\"";
pub(crate) const COMMAND_END: &str = " && . \"$hooks_dir/run.sh\"";

/// One hook crate's folder, in a project or in the user's home.
#[derive(Clone, Debug)]
pub(crate) struct InstallDir {
    pub(crate) root: PathBuf,
    owner: String,
}

impl InstallDir {
    pub(crate) fn new(root: &Path, owner: &str) -> Self {
        Self {
            root: root.to_owned(),
            owner: owner.to_owned(),
        }
    }

    /// `None` unless this program is a published build.
    pub(crate) fn of_running_binary() -> Option<Self> {
        let program = env::current_exe().ok()?;
        let above: Vec<_> = program.ancestors().take(6).collect();
        let [_, _bin, local, folder, all, root] = above[..] else {
            return None;
        };
        (local.ends_with(LOCAL) && all.ends_with(FOLDER))
            .then_some(Self::new(root, folder.file_name()?.to_str()?))
    }

    pub(crate) fn is_in(&self, root: &Path) -> bool {
        crate::support::fs::is_same_file(root, &self.root)
    }

    /// Whether this crate's `install` wrote `entry` for the host `profile`.
    pub(crate) fn owns(&self, profile: &Profile, entry: &ConfigEntry) -> bool {
        match &entry.command {
            Some(EntryCommand::Line(line)) => InstalledCommand::parse(line)
                .is_some_and(|found| found.owner == self.owner && found.host == profile.host.id()),
            Some(EntryCommand::Program(words)) => words
                .first()
                .is_some_and(|program| self.binary() == Path::new(program)),
            None => false,
        }
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.root.join(FOLDER).join(&self.owner)
    }

    pub(crate) fn launcher(&self) -> PathBuf {
        self.folder().join("run.sh")
    }

    pub(crate) fn local(&self) -> PathBuf {
        self.folder().join(LOCAL)
    }

    pub(crate) fn binary(&self) -> PathBuf {
        self.local()
            .join("bin")
            .join(format!("{}{}", self.owner, env::consts::EXE_SUFFIX))
    }
}

/// What an installed command says about itself.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct InstalledCommand<'a> {
    pub(crate) owner: &'a str,
    pub(crate) host: &'a str,
    pub(crate) event: &'a str,
}

impl<'a> InstalledCommand<'a> {
    /// `None` for any command that `install` did not write, however much it looks like one.
    pub(crate) fn parse(command: &'a str) -> Option<Self> {
        let script = command
            .strip_prefix("sh -c '")
            .and_then(|rest| rest.strip_suffix('\''))
            .unwrap_or(command);
        let (folder, rest) = script
            .strip_prefix(COMMAND_START)?
            .strip_suffix(COMMAND_END)?
            .split_once("\"; ")?;
        let (parent, owner) = folder.rsplit_once('/')?;
        let ["--host", host, "--event", event] = rest
            .rsplit_once("; set -- ")?
            .1
            .split(' ')
            .collect::<Vec<_>>()[..]
        else {
            return None;
        };
        (parent.rsplit_once('/')?.1 == FOLDER).then_some(Self { owner, host, event })
    }
}

//! Where an installed hook crate lives, and how its entries are recognised.
//!
//! These paths and the forms of the command are stored in users' repositories: every later
//! version must go on reading them.

use crate::host::{ConfigEntry, EntryCommand, Profile};
use std::path::{Path, PathBuf};
use std::{env, fs};

pub(crate) const FOLDER: &str = ".agent-hooks";
/// Inside a crate's folder, what is built on this machine and never committed.
pub(crate) const LOCAL: &str = "local";
/// Inside that, what the published binary was built from.
pub(crate) const RECORD: &str = "record";

/// How a command starts if PowerShell can run it as well as `sh`.
pub(crate) const FOR_BOTH_SHELLS: &str = r#"set payload; set windows "\$("#;
/// How a command starts if its first line is for `cmd.exe`. Without the full path, that would look
/// for PowerShell in the project first.
pub(crate) const FOR_CMD: &str = r"set for_cmd= #&%SystemRoot%\System32\WindowsPowerShell\v1.0\powershell.exe -NoProfile -NonInteractive -Command ";
/// What follows the arguments in a command's `sh` text.
pub(crate) const RUN_LAUNCHER: &str =
    r#"[ -f "$5/run.sh" ] && . "$5/run.sh"; [ -f "$5/local/run.sh" ] && . "$5/local/run.sh"; "#;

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

    /// The crate's name, or for a relay that name and the repository's.
    pub(crate) fn owner(&self) -> &str {
        &self.owner
    }

    /// The digest of the sources that the published binary was built from, if they are known.
    pub(crate) fn sources_digest(&self) -> Option<String> {
        let record = fs::read_to_string(self.local().join(RECORD)).ok()?;
        let digest = record
            .lines()
            .find_map(|line| line.strip_prefix("sources "))?;
        Some(digest.to_owned())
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
            Some(EntryCommand::Launcher { owner, host }) => {
                *owner == self.owner && host == profile.host.id()
            }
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
    /// Whether it has the text of the first release, which knows only the committed launcher.
    pub(crate) is_old: bool,
}

impl<'a> InstalledCommand<'a> {
    /// `None` for any command that `install` did not write, however much it looks like one.
    pub(crate) fn parse(command: &'a str) -> Option<Self> {
        let command = match command.strip_prefix(FOR_CMD) {
            Some(lines) => lines.split_once('\n')?.1,
            None => command,
        };
        let quoted = match command.strip_prefix(FOR_BOTH_SHELLS) {
            Some(both) => both.split_once(")\"; ")?.1,
            None => command,
        };
        let script = ["sh -c '", "exec sh -c '", "eval '"]
            .iter()
            .find_map(|start| quoted.strip_prefix(start)?.strip_suffix('\''))
            .unwrap_or(quoted);
        let old = old_parts(script);
        let (arguments, folder) = old.or_else(|| parts(script))?;
        let ["--host", host, "--event", event] = arguments.split(' ').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (parent, owner) = folder.rsplit_once('/')?;
        (parent.rsplit_once('/')?.1 == FOLDER).then_some(Self {
            owner,
            host,
            event,
            is_old: old.is_some(),
        })
    }
}

/// The launcher's arguments and its folder.
fn parts(script: &str) -> Option<(&str, &str)> {
    let (arguments, rest) = script.strip_prefix("set -- ")?.split_once(" \"")?;
    let (folder, rest) = rest.split_once("\"; ")?;
    let (_, code) = rest.strip_prefix(RUN_LAUNCHER)?.rsplit_once("; exit ")?;
    code.parse::<u8>().is_ok().then_some((arguments, folder))
}

/// The same for the text of the first release.
fn old_parts(script: &str) -> Option<(&str, &str)> {
    let (folder, rest) = script
        .strip_prefix("hooks_dir=\"")?
        .strip_suffix(" && . \"$hooks_dir/run.sh\"")?
        .split_once("\"; ")?;
    Some((rest.rsplit_once("; set -- ")?.1, folder))
}

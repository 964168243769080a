//! From a host's config to a running binary: command strings, launchers and builds.

pub(crate) mod build;
pub(crate) mod cargo;
pub(super) mod command;
mod fallback;
pub(crate) mod freshness;
pub(crate) mod record;
pub(super) mod scripts;
mod store;

use crate::runtime::installed::{FOLDER, InstallDir};
use crate::support::platform;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, io};

/// PowerShell 7 if it is installed, and else the one that comes with Windows. `mode` is the flag
/// that says what the next argument is.
pub(crate) fn powershell(mode: &str) -> Command {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_installed = env::split_paths(&path).any(|folder| folder.join("pwsh.exe").is_file());
    let mut command = Command::new(if is_installed { "pwsh" } else { "powershell" });
    command.args(["-NoProfile", "-ExecutionPolicy", "Bypass", mode]);
    command
}

/// The command that runs this system's launcher in `folder`. `None` if there is no launcher.
fn command_in(folder: &Path) -> Option<Command> {
    let [sh, ps1] = scripts::LAUNCHERS.map(|script| folder.join(script));
    let (mut command, script) = if cfg!(windows) {
        (powershell("-File"), ps1)
    } else {
        (Command::new("sh"), sh)
    };
    command.arg(&script);
    script.is_file().then_some(command)
}

/// Has the launcher fetch or build a binary for the sources as they are, and does not wait for it.
pub(super) fn build_in_background(dir: &InstallDir) -> io::Result<()> {
    let is_allowed = env::var_os("AGENT_HOOKS_NO_BUILD").is_none_or(|value| value.is_empty());
    let Some(mut command) = command_in(&dir.folder()).filter(|_| is_allowed) else {
        return Ok(());
    };
    command
        .arg("--build")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    platform::spawn_detached(&mut command).map(drop)
}

/// The name of each hook crate that is installed in `root`, and the command that runs its launcher.
pub(crate) fn all_in(root: &Path) -> Vec<(String, Command)> {
    let folders = root.join(FOLDER).read_dir().into_iter().flatten().flatten();
    let launcher = |folder: std::fs::DirEntry| {
        // No package has a dot in its name, and every relay has.
        let name = folder
            .file_name()
            .into_string()
            .ok()
            .filter(|name| !name.contains('.'))?;
        Some((name, command_in(&folder.path())?))
    };
    let mut all: Vec<_> = folders.filter_map(launcher).collect();
    all.sort_by(|one, other| one.0.cmp(&other.0));
    all
}

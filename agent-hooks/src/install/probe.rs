//! Runs an installed command as its host would, with an event that no handler can have.

use crate::host::{EntryShell, Finding, Profile};
use crate::install::Result;
use crate::install::installation::Installation;
use crate::install::launcher::powershell;
use std::env;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const EVENT: &str = "AgentHooksProbe";

/// The shell that the host starts on this system, with `command` to run.
fn shell(installation: &Installation<'_>, profile: &Profile, command: &str) -> Command {
    let posix = |program: &str, flag| {
        let mut process = Command::new(program);
        process.arg(flag);
        process
    };
    let mut process = match (profile.layout.shell, env::var("SHELL")) {
        _ if cfg!(windows) && profile.layout.config.setup.may_use_cmd() => {
            let mut process = Command::new("cmd.exe");
            process.args(["/d", "/s", "/c"]);
            process
        }
        _ if cfg!(windows) => powershell("-Command"),
        (EntryShell::Posix(shell), _) => posix(shell, "-c"),
        (EntryShell::Unknown, Ok(users)) => posix(&users, "-lc"),
        (EntryShell::Unknown, Err(_)) => posix("sh", "-c"),
    };
    process
        .arg(command)
        .current_dir(&installation.roots.project);
    process
}

/// A finding if the host's shell prints something before it has run any command.
pub(super) fn noisy_start_up(
    installation: &Installation<'_>,
    profile: &Profile,
) -> Option<Finding> {
    let mut process = shell(installation, profile, "exit");
    let printed = process.stdin(Stdio::null()).output().ok()?.stdout;
    let line = String::from_utf8_lossy(&printed).lines().next()?.to_owned();
    let name = Path::new(process.get_program())
        .file_stem()?
        .to_string_lossy();
    let is_login = process.get_args().any(|word| word == "-lc");
    let files = match (&*name, env::var("BASH_ENV")) {
        ("bash", Ok(file)) if is_login => {
            format!("~/.bash_profile, or {file}, which BASH_ENV names")
        }
        ("bash", Ok(file)) => format!("{file}, which BASH_ENV names"),
        ("bash", Err(_)) => "~/.bash_profile, ~/.profile or ~/.bashrc".to_owned(),
        ("zsh", _) => "~/.zshenv, ~/.zprofile or ~/.zlogin".to_owned(),
        ("fish", _) => "~/.config/fish/config.fish".to_owned(),
        _ => "its profile".to_owned(),
    };
    Some(Finding::new(
        format!("a start-up file of {name} prints {line:?}, which spoils every answer"),
        format!("make it print only in an interactive shell, or to stderr; look in {files}"),
    ))
}

/// The error says what happened instead.
pub(super) fn run(installation: &Installation<'_>, profile: &Profile, command: &str) -> Result<()> {
    let mut process = shell(installation, profile, command);
    let shell = process.get_program().display().to_string();
    process.envs(
        profile
            .project_variable
            .map(|name| (name, &installation.roots.project)),
    );
    process
        .env("AGENT_HOOKS_DEBUG", "1")
        .env("AGENT_HOOKS_NO_BUILD", "1")
        .env_remove("AGENT_HOOKS_RECORD");
    let cannot_run = |error| format!("`{shell}` cannot be run ({error})");
    let mut child = process
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(cannot_run)?;
    if let Some(mut stdin) = child.stdin.take() {
        // A command that does not read fails the checks below.
        let _ = write!(stdin, r#"{{"hook_event_name":"{EVENT}"}}"#);
    }
    let output = child.wait_with_output().map_err(cannot_run)?;
    let (stdout, stderr) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    if !output.status.success() || !stderr.contains(&format!("unknown event={EVENT}")) {
        Err(format!(
            "{} ({})",
            stderr.lines().last().unwrap_or("it says nothing"),
            output.status
        ))
    } else if stdout != profile.protocol.no_opinion() {
        Err(format!("it prints {stdout:?}, which would spoil an answer"))
    } else {
        Ok(())
    }
}

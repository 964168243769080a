//! Runs an installed command as its host would, with an event that no handler can have.

use crate::host::{EntryShell, Profile};
use crate::install::Result;
use crate::install::installation::Installation;
use std::io::Write;
use std::process::{Command, Stdio};

const EVENT: &str = "AgentHooksProbe";

/// The error says what happened instead.
pub(super) fn run(installation: &Installation<'_>, profile: &Profile, command: &str) -> Result<()> {
    let shell = match profile.layout.shell {
        EntryShell::Posix(shell) => shell,
        EntryShell::Unknown => "sh",
    };
    let mut process = Command::new(shell);
    process
        .args(["-c", command])
        .current_dir(&installation.roots.project);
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

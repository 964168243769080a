//! `doctor`.

use super::args::{Flags, Subcommand};
use super::terminal::{Tone, say};
use crate::handler::Hooks;
use crate::host::Finding;
use crate::install::{Result, diagnosis};
use std::process::ExitCode;

pub(super) const COMMAND: Subcommand = Subcommand {
    help: "doctor       Find what would keep the hooks from running",
    switches: &["global"],
    options: &["host"],
    ..Subcommand::new("doctor", run)
};

fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let installation = flags.installation(hooks)?;
    let mut cautions = hooks.findings();
    cautions.extend(diagnosis::submodule(&installation));
    let mut problems = report("binary", &diagnosis::general(&installation), &cautions);
    for profile in flags.targeted(hooks) {
        problems += report(
            profile.host.id(),
            &diagnosis::host(&installation, profile),
            &diagnosis::host_warnings(&installation, profile),
        );
    }
    match problems {
        0 => Ok(ExitCode::SUCCESS),
        1 => Err("1 problem keeps hooks from running as they are written".to_owned()),
        _ => Err(format!(
            "{problems} problems keep hooks from running as they are written"
        )),
    }
}

/// Gives the number of problems.
fn report(subject: &str, problems: &[Finding], cautions: &[Finding]) -> usize {
    if problems.is_empty() {
        say!("{}  {subject}", Tone::Good.paint("ok     "));
    }
    for (findings, label) in [
        (problems, Tone::Bad.paint("problem")),
        (cautions, Tone::Caution.paint("warning")),
    ] {
        for Finding { problem, fix } in findings {
            say!("{label}  {subject}: {problem}\n         fix: {fix}");
        }
    }
    problems.len()
}

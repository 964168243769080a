//! What a published binary does and tells the user when a session starts.

use super::plan::{ConfigStatus, config_status};
use crate::event::Kind;
use crate::handler::Hooks;
use crate::host::Profile;
use crate::install::installation::Installation;
use crate::install::launcher::build::{FAILED, TOLD};
use crate::install::launcher::freshness::{Freshness, freshness};
use crate::install::launcher::{self, cargo};
use std::fs;

/// Gives what the user should hear. `profile` is the host whose config started the call.
pub(crate) fn at_session_start(hooks: &Hooks, profile: &'static Profile) -> Vec<String> {
    let mut notices = Vec::new();
    if let Some(installation) = Installation::of_running_binary(hooks) {
        notices.extend(notice(&installation, profile));
        // The launcher sees to builds at a session's start, but cannot tell any other first call.
        if profile.event(Kind::SessionStart).is_none()
            && freshness(&installation) == Freshness::Stale
            && let Err(error) = launcher::build_in_background(&installation.dir)
        {
            notices.push(format!(
                "The hooks of {} cannot be built: {error}",
                hooks.name
            ));
        }
    }
    notices.extend(hooks.unknown_names().iter().map(ToString::to_string));
    notices
}

fn notice(installation: &Installation<'_>, profile: &'static Profile) -> Option<String> {
    let (name, local) = (installation.hooks.name, installation.dir.local());
    let install = installation.invocation("install");
    let has_cargo = cargo::find().is_some();
    if !installation.dir.launcher().is_file() {
        Some(format!(
            "The hooks of {name} are not installed on this branch, so their last build is running"
        ))
    } else if let (Ok(log), true) = (fs::read(local.join(FAILED)), has_cargo) {
        let errors = errors_in(&String::from_utf8_lossy(&log));
        let is_untold = fs::read_to_string(local.join(TOLD)).ok().as_ref() != Some(&errors);
        is_untold.then(|| {
            // If this cannot be saved, the user is only told again.
            let _ = fs::write(local.join(TOLD), errors);
            let log = installation.show(&local.join("build.log"));
            format!("The hooks of {name} do not compile, so their last good build is running. The errors are in {log}")
        })
    } else if freshness(installation) == Freshness::Stale {
        // An old build cannot judge configs that may be for newer handlers.
        let advice = if has_cargo {
            format!("If the next session says so too, run {install}")
        } else {
            "Ask your team to run `prebuild` for this system".to_owned()
        };
        Some(format!(
            "The hooks of {name} have changed, and their last build is running. {advice}"
        ))
    } else {
        let doubt = format!("Some hooks of {name} may not run");
        let status = match config_status(installation, profile) {
            ConfigStatus::Installed => config_status(&installation.installed_relay()?, profile),
            other => other,
        };
        match status {
            ConfigStatus::Stale(detail) => Some(format!("{doubt} ({detail}). Run {install}")),
            ConfigStatus::Unreadable(cause) => Some(format!("{doubt}. Correct {cause}")),
            ConfigStatus::Installed | ConfigStatus::Absent => None,
        }
    }
}

/// What tells one failed build from another. Cargo's reports of its progress differ from run to run.
fn errors_in(log: &str) -> String {
    let is_error =
        |line: &&str| line.contains("error:") || line.contains("error[") || line.contains("-->");
    log.split_inclusive('\n').filter(is_error).collect()
}

#[cfg(test)]
mod tests {
    use super::errors_in;

    #[test]
    fn a_failure_is_known_by_its_errors_and_not_by_the_progress_before_them() {
        let failure = "error[E0425]: cannot find value `x`\n --> src/main.rs:1:13\n";
        let progress =
            "    Blocking waiting for file lock on package cache\n   Compiling thiserror v2\n";
        assert_eq!(
            errors_in(&format!("{progress}{failure}")),
            errors_in(failure)
        );
        assert_ne!(
            errors_in(&failure.replace(":1:", ":2:")),
            errors_in(failure)
        );
    }
}

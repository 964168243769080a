//! What a published binary tells the user when a session starts.

use super::plan::{ConfigStatus, config_status};
use crate::handler::Hooks;
use crate::host::Profile;
use crate::install::installation::Installation;
use crate::install::launcher::build::{FAILED, TOLD};
use crate::install::launcher::freshness::{Freshness, freshness};
use std::fs;

/// `profile` is the host whose config started the session's first call.
pub(crate) fn notice(hooks: &Hooks, profile: &'static Profile) -> Option<String> {
    let installation = Installation::of_running_binary(hooks)?;
    let (name, local) = (hooks.name, installation.dir.local());
    let install = installation.invocation("install");
    if let Ok(errors) = fs::read(local.join(FAILED)) {
        let is_untold = fs::read(local.join(TOLD)).ok().as_ref() != Some(&errors);
        is_untold.then(|| {
            // If this cannot be saved, the user is only told again.
            let _ = fs::write(local.join(TOLD), errors);
            let log = installation.show(&local.join("build.log"));
            format!("The hooks of {name} do not compile, so their last good build is running. The errors are in {log}")
        })
    } else if freshness(&installation) == Freshness::Stale {
        // An old build cannot judge configs that may be for newer handlers.
        Some(format!(
            "The hooks of {name} have changed, and their last build is running. If the next session says so too, run {install}"
        ))
    } else {
        let doubt = format!("Some hooks of {name} may not run");
        match config_status(&installation, profile) {
            ConfigStatus::Stale(detail) => Some(format!("{doubt} ({detail}). Run {install}")),
            ConfigStatus::Unreadable(cause) => Some(format!("{doubt}. Correct {cause}")),
            ConfigStatus::Installed | ConfigStatus::Absent => None,
        }
    }
}

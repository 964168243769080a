//! What a published binary tells the user when a session starts.

use super::plan::{Standing, standing};
use crate::adapter::Profile;
use crate::handler::Hooks;
use crate::manage::launch::build::{FAILED, TOLD};
use crate::manage::site::Site;
use std::fs;

pub(in crate::manage) fn check(hooks: &Hooks, profile: &'static Profile) -> Vec<String> {
    let Some(site) = Site::of_running_binary(hooks) else {
        return Vec::new();
    };
    let (name, local) = (hooks.name, site.home.local());
    let mut notices = Vec::new();
    if let Ok(errors) = fs::read(local.join(FAILED))
        && fs::read(local.join(TOLD)).ok().as_ref() != Some(&errors)
    {
        // If this cannot be saved, the user is only told again.
        let _ = fs::write(local.join(TOLD), errors);
        let log = site.show(&local.join("build.log"));
        notices.push(format!("The hooks of {name} do not compile, so their last good build is running. The errors are in {log}"));
    }
    if let Standing::Stale(detail) = standing(&site, profile) {
        notices.push(format!(
            "Some hooks of {name} may not run ({detail}). Run {}",
            site.invocation("install")
        ));
    }
    notices
}

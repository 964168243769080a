//! What a published binary tells the user when a session starts.

use super::plan::{Standing, standing};
use crate::adapter::Profile;
use crate::handler::Hooks;
use crate::manage::launch::build::{FAILED, TOLD};
use crate::manage::launch::freshness::{Freshness, freshness};
use crate::manage::site::Site;
use std::fs;

pub(in crate::manage) fn check(hooks: &Hooks, profile: &'static Profile) -> Vec<String> {
    let Some(site) = Site::of_running_binary(hooks) else {
        return Vec::new();
    };
    let (name, local) = (hooks.name, site.home.local());
    let install = site.invocation("install");
    let notice = if let Ok(errors) = fs::read(local.join(FAILED)) {
        let is_news = fs::read(local.join(TOLD)).ok().as_ref() != Some(&errors);
        is_news.then(|| {
            // If this cannot be saved, the user is only told again.
            let _ = fs::write(local.join(TOLD), errors);
            let log = site.show(&local.join("build.log"));
            format!("The hooks of {name} do not compile, so their last good build is running. The errors are in {log}")
        })
    } else if freshness(&site) == Freshness::Stale {
        // An old build cannot judge configs that may be for newer handlers.
        Some(format!(
            "The hooks of {name} have changed, and their last build is running. If the next session says so too, run {install}"
        ))
    } else {
        let doubt = format!("Some hooks of {name} may not run");
        match standing(&site, profile) {
            Standing::Stale(detail) => Some(format!("{doubt} ({detail}). Run {install}")),
            Standing::Unreadable(cause) => Some(format!("{doubt}. Correct {cause}")),
            Standing::Installed | Standing::Absent => None,
        }
    };
    Vec::from_iter(notice)
}

//! `uninstall`.

use super::plan::Plan;
use super::rule;
use crate::handler::Hooks;
use crate::hosts::ALL;
use crate::manage::Result;
use crate::manage::cli::Flags;
use crate::manage::site::Site;
use std::process::ExitCode;
use std::{fs, io};

pub(in crate::manage) fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let site = Site::open(hooks, flags)?;
    let mut plan = Plan::new(&site)?;
    for profile in flags.chosen() {
        plan.unwire(profile)
            .map_err(|cause| format!("{cause}\nNothing was changed."))?;
        rule::remove_all(&site, &mut plan, profile);
    }
    let is_last = !ALL.iter().any(|profile| plan.leaves_entries(profile));
    if is_last {
        plan.launchers(false)?;
    }
    if flags.has("dry-run") {
        return Ok(plan.preview());
    }
    match is_last.then(|| fs::remove_dir_all(site.home.local())) {
        Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => plan.warnings.push(format!(
            "{} remains: {error}",
            site.show(&site.home.local())
        )),
        _ => {}
    }
    plan.carry_out()
}

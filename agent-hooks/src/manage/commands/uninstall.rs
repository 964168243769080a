//! `uninstall`.

use super::plan::Plan;
use super::rule;
use crate::handler::Hooks;
use crate::hosts::ALL;
use crate::manage::Result;
use crate::manage::cli::Flags;
use crate::manage::site::Site;
use crate::manage::terminal::warn;
use std::process::ExitCode;
use std::{fs, io};

pub(in crate::manage) fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let hooks = Hooks {
        name: owner(hooks, flags)?,
        ..*hooks
    };
    let site = Site::open(&hooks, flags)?;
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
    if !flags.words.is_empty() && plan.changes.names().is_empty() {
        return Err(format!("no crate is installed here as `{}`", hooks.name));
    }
    if flags.has("dry-run") {
        return Ok(plan.preview());
    }
    let code = plan.carry_out()?;
    // Last, so that entries which could not be removed still have their binary.
    if is_last {
        remove_build(&site);
    }
    Ok(code)
}

/// A crate that was renamed or deleted cannot uninstall itself, so any other can name it.
fn owner(hooks: &Hooks, flags: &Flags) -> Result<&'static str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    match &flags.words[..] {
        [] => Ok(hooks.name),
        [name] if !name.is_empty() && name.chars().all(is_plain) => Ok(name.clone().leak()),
        _ => Err("`uninstall` takes at most one name, which is a package's".to_owned()),
    }
}

fn remove_build(site: &Site<'_>) {
    let local = site.home.local();
    match fs::remove_dir_all(&local) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            warn(&[format!("{} remains: {error}", site.show(&local))]);
        }
        // The crate's folder, and that of all crates, unless something is left in them.
        _ => local
            .ancestors()
            .skip(1)
            .take(2)
            .for_each(|folder| drop(fs::remove_dir(folder))),
    }
}

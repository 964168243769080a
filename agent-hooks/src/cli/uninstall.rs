//! `uninstall`.

use super::args::{Flags, Subcommand};
use super::plan;
use super::terminal::warn;
use crate::handler::Hooks;
use crate::host::ALL;
use crate::install::Result;
use crate::install::launcher::build;
use crate::install::plan::Plan;
use crate::install::rules;
use std::process::ExitCode;

pub(super) const COMMAND: Subcommand = Subcommand {
    help: "\
  uninstall    Take them out again (--dry-run)
      NAME           Those of a crate that has been renamed or deleted
      --subfolders   Only your relay for subfolders",
    switches: &["global", "dry-run", "subfolders"],
    options: &["host"],
    takes_words: true,
    ..Subcommand::new("uninstall", run)
};

fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let hooks = Hooks {
        name: owner(hooks, flags)?,
        ..*hooks
    };
    let installation = flags.installation(&hooks)?;
    let relay = flags.relay(&installation)?;
    let own = Some(&installation).filter(|_| !flags.has("subfolders"));
    let (mut plans, mut emptied) = (Vec::new(), Vec::new());
    for installation in own.into_iter().chain(&relay) {
        let mut plan = Plan::locked(installation)?;
        for profile in flags.chosen() {
            plan.unwire(profile)
                .map_err(|cause| format!("{cause}\nNothing was changed."))?;
        }
        // The rules in the home belong to a global install, and not to a relay.
        for profile in flags.chosen().filter(|_| installation.relay.is_none()) {
            rules::remove_all(&mut plan, profile);
        }
        if !ALL.iter().any(|profile| plan.leaves_entries(profile)) {
            plan.launchers(false)?;
            plan.remove_locks()?;
            emptied.push(installation);
        }
        plans.push(plan);
    }
    if !flags.words.is_empty() && plans.iter().all(|plan| plan.changes.names().is_empty()) {
        return Err(format!("no crate is installed here as `{}`", hooks.name));
    }
    if flags.has("dry-run") {
        return plan::preview(plans);
    }
    let code = plan::carry_out(plans)?;
    // Last, so that entries which could not be removed still have their binary.
    let failures = emptied
        .into_iter()
        .filter_map(|one| build::remove(one).err());
    let warnings: Vec<_> = failures
        .map(|error| format!("a build remains in {error}"))
        .collect();
    warn(&warnings);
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

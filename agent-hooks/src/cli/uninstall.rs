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
      NAME           Those of a crate that has been renamed or deleted",
    switches: &["global", "dry-run"],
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
    let mut plan = Plan::locked(&installation)?;
    for profile in flags.chosen() {
        plan.unwire(profile)
            .map_err(|cause| format!("{cause}\nNothing was changed."))?;
        rules::remove_all(&mut plan, profile);
    }
    let is_last = !ALL.iter().any(|profile| plan.leaves_entries(profile));
    if is_last {
        plan.launchers(false)?;
    }
    if !flags.words.is_empty() && plan.changes.names().is_empty() {
        return Err(format!("no crate is installed here as `{}`", hooks.name));
    }
    if flags.has("dry-run") {
        return plan::preview(plan);
    }
    let code = plan::carry_out(plan)?;
    // Last, so that entries which could not be removed still have their binary.
    if is_last && let Err(error) = build::remove(&installation.dir) {
        let local = installation.show(&installation.dir.local());
        warn(&[format!("{local} remains: {error}")]);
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

//! `rule list`, `rule add` and `rule remove`.

use super::args::{Flags, Subcommand};
use super::plan;
use super::terminal::{Cell, Tone, say, table};
use crate::handler::{Hooks, Rule};
use crate::host::Profile;
use crate::install::Result;
use crate::install::installation::Installation;
use crate::install::plan::Plan;
use crate::install::rules::{self, RuleFile, RuleStatus};
use std::process::ExitCode;

pub(super) const COMMAND: Subcommand = Subcommand {
    help: "\
  rule         Manage the crate's instructions for the model
      list | add [NAME]... | remove [NAME]...   (--dry-run, --force)",
    switches: &["global", "dry-run", "force"],
    options: &["host"],
    takes_words: true,
    ..Subcommand::new("rule", run)
};

fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let installation = flags.installation(hooks)?;
    let hosts: Vec<_> = flags.targeted(hooks);
    let (action, names) = flags
        .words
        .split_first()
        .map_or(("list", &[][..]), |(action, names)| {
            (action.as_str(), names)
        });
    let shipped = rules::shipped()?;
    let adds = match action {
        "list" => return Ok(list(&installation, &hosts, &shipped)),
        "add" => true,
        "remove" => false,
        other => {
            return Err(format!(
                "`rule` takes `list`, `add` or `remove`, not `{other}`"
            ));
        }
    };
    let known: Vec<_> = shipped.iter().map(|rule| rule.name).collect();
    let names = if names.is_empty() {
        known.clone()
    } else {
        names.iter().map(String::as_str).collect()
    };
    if names.is_empty() {
        return Err(
            "this crate ships no rules; list them in `hooks_main!(rules = [..])`".to_owned(),
        );
    }
    let mut plan = Plan::locked(&installation)?;
    for name in names {
        let rule = shipped.iter().find(|rule| rule.name == name);
        // One that is no longer shipped can still be removed.
        let is_there = |profile: &&Profile| {
            RuleFile::new(&installation, profile, name).is_some_and(|file| file.is_there())
        };
        if rule.is_none() && (adds || !hosts.iter().any(is_there)) {
            return Err(format!(
                "there is no rule `{name}`; this crate ships: {}",
                known.join(", ")
            ));
        }
        for profile in &hosts {
            match RuleFile::new(&installation, profile, name) {
                Some(file)
                    if !adds
                        && file.is_there()
                        && let Some(other) = file
                            .readers(&installation)
                            .into_iter()
                            .find(|it| !flags.includes(it)) =>
                {
                    plan.warnings.push(format!(
                        "`{name}` stays in {}, which {} reads too; add `--host {}` to remove it",
                        installation.show(&file.path),
                        other.host.name(),
                        other.host
                    ));
                }
                Some(file) => {
                    let text = rule.filter(|_| adds).map(|rule| rule.text);
                    file.set(&mut plan, text, flags.has("force"))?;
                    let hidden = file.hidden(&installation, profile).filter(|_| adds);
                    plan.warnings.extend(hidden.map(|found| found.to_string()));
                }
                None if adds => plan.warnings.push(format!(
                    "{} has no file for a user's rules; add `{name}` in its settings",
                    profile.host.name()
                )),
                None => {}
            }
        }
    }
    if flags.has("dry-run") {
        plan::preview([plan])
    } else {
        plan::carry_out([plan])
    }
}

fn list(installation: &Installation<'_>, hosts: &[&Profile], shipped: &[&Rule]) -> ExitCode {
    let row = |name: &str, profile: &Profile, text: Option<&str>| -> Option<[Cell; 4]> {
        let file = RuleFile::new(installation, profile, name)?;
        let (word, tone) = match text.map(|text| file.status(text)) {
            Some(RuleStatus::Absent) => ("absent", Tone::Bad),
            Some(RuleStatus::Installed) => ("installed", Tone::Good),
            Some(RuleStatus::Stale) => ("stale", Tone::Caution),
            Some(RuleStatus::Edited) => ("edited", Tone::Caution),
            None => ("no longer shipped", Tone::Caution),
        };
        Some([
            name.into(),
            profile.host.id().into(),
            Cell(word.to_owned(), Some(tone)),
            installation.show(&file.path).into(),
        ])
    };
    let mut rows = Vec::new();
    for rule in shipped {
        rows.extend(
            hosts
                .iter()
                .filter_map(|profile| row(rule.name, profile, Some(rule.text))),
        );
    }
    for profile in hosts {
        let mut dropped = rules::present(installation, profile);
        dropped.retain(|name| shipped.iter().all(|rule| rule.name != name));
        rows.extend(dropped.iter().filter_map(|name| row(name, profile, None)));
    }
    if shipped.is_empty() {
        say!("This crate ships no rules.");
    }
    table(&rows);
    ExitCode::SUCCESS
}

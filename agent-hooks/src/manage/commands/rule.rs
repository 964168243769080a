//! `rule list`, `rule add` and `rule remove`.

use super::plan::Plan;
use crate::adapter::{Profile, RuleHome, Scope};
use crate::handler::{Hooks, RULES, Rule};
use crate::manage::Result;
use crate::manage::cli::Flags;
use crate::manage::edit::rule_text::{Block, names_in, normal};
use crate::manage::site::Site;
use crate::manage::terminal::{Cell, Tone, say, table};
use crate::order::sort_by;
use std::path::PathBuf;
use std::process::ExitCode;

pub(in crate::manage) fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let site = Site::open(hooks, flags)?;
    let hosts: Vec<_> = hooks
        .targets
        .iter()
        .filter(|profile| flags.includes(profile))
        .collect();
    let (action, names) = flags
        .words
        .split_first()
        .map_or(("list", &[][..]), |(action, names)| {
            (action.as_str(), names)
        });
    let shipped = shipped()?;
    let adds = match action {
        "list" => return Ok(list(&site, &hosts, &shipped)),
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
    let mut plan = Plan::new(&site)?;
    for name in names {
        let rule = shipped.iter().find(|rule| rule.name == name);
        // One that is no longer shipped can still be removed.
        let is_there = |profile: &&Profile| {
            Spot::new(&site, profile, name).is_some_and(|spot| spot.is_there())
        };
        if rule.is_none() && (adds || !hosts.iter().any(is_there)) {
            return Err(format!(
                "there is no rule `{name}`; this crate ships: {}",
                known.join(", ")
            ));
        }
        for profile in &hosts {
            match Spot::new(&site, profile, name) {
                Some(spot) => spot.set(
                    &mut plan,
                    rule.filter(|_| adds).map(|rule| rule.text),
                    flags.has("force"),
                )?,
                None if adds => plan.warnings.push(format!(
                    "{} has no file for a user's rules; add `{name}` in its settings",
                    profile.host.name()
                )),
                None => {}
            }
        }
    }
    if flags.has("dry-run") {
        Ok(plan.preview())
    } else {
        plan.carry_out()
    }
}

/// For `uninstall`. A rule that cannot be taken out stays, with a warning.
pub(super) fn remove_all(site: &Site<'_>, plan: &mut Plan<'_>, profile: &Profile) {
    let names = present(site, profile);
    for spot in names
        .iter()
        .filter_map(|name| Spot::new(site, profile, name))
    {
        let refusal = spot.set(plan, None, false).err();
        plan.warnings.extend(refusal);
    }
}

fn home_of(site: &Site<'_>, profile: &Profile) -> Option<RuleHome> {
    match site.scope {
        Scope::Project => Some(profile.layout.project_rules),
        Scope::User => profile.layout.user_rules,
    }
}

/// The crate's rules that this host has, whether or not the crate still ships them.
fn present(site: &Site<'_>, profile: &Profile) -> Vec<String> {
    let base = profile.layout.base(&site.places, site.scope);
    let files: Vec<_> = match home_of(site, profile) {
        Some(RuleHome::Folder { path, .. }) => {
            let children = base.join(path).read_dir().into_iter().flatten().flatten();
            children.map(|file| file.path()).collect()
        }
        Some(RuleHome::SharedFile(path)) => vec![base.join(path)],
        None => Vec::new(),
    };
    let mut names = Vec::new();
    for text in files
        .iter()
        .filter_map(|file| std::fs::read_to_string(file).ok())
    {
        names.extend(
            names_in(&text, site.hooks.name)
                .into_iter()
                .map(str::to_owned),
        );
    }
    names.retain(|name| Spot::new(site, profile, name).is_some_and(|spot| spot.is_there()));
    names
}

fn shipped() -> Result<Vec<&'static Rule>> {
    let mut rules: Vec<_> = RULES.iter().collect();
    sort_by(&mut rules, |a, b| a.name < b.name);
    match rules.windows(2).find(|pair| pair[0].name == pair[1].name) {
        Some(pair) => Err(format!(
            "two crates ship a rule `{}`; rename one file",
            pair[0].name
        )),
        None => Ok(rules),
    }
}

fn list(site: &Site<'_>, hosts: &[&Profile], shipped: &[&Rule]) -> ExitCode {
    let row = |rule: &Rule, profile: &Profile| -> Option<[Cell; 4]> {
        let spot = Spot::new(site, profile, rule.name)?;
        let (word, tone) = match spot.block.find(&spot.text()) {
            Ok(None) => ("absent", Tone::Bad),
            Ok(Some(found)) if found.text == normal(rule.text) => ("installed", Tone::Good),
            Ok(Some(found)) if !found.is_edited => ("stale", Tone::Caution),
            _ => ("edited", Tone::Caution),
        };
        Some([
            rule.name.into(),
            profile.host.id().into(),
            Cell(word.to_owned(), Some(tone)),
            site.show(&spot.path).into(),
        ])
    };
    let mut rows: Vec<_> = shipped
        .iter()
        .flat_map(|rule| hosts.iter().filter_map(|profile| row(rule, profile)))
        .collect();
    for profile in hosts {
        let mut dropped = present(site, profile);
        dropped.retain(|name| shipped.iter().all(|rule| rule.name != name));
        rows.extend(dropped.iter().filter_map(|name| {
            let path = site.show(&Spot::new(site, profile, name)?.path);
            let state = Cell("no longer shipped".to_owned(), Some(Tone::Caution));
            Some([name.into(), profile.host.id().into(), state, path.into()])
        }));
    }
    if shipped.is_empty() {
        say!("This crate ships no rules.");
    }
    table(&rows);
    ExitCode::SUCCESS
}

/// Where one rule goes on one host.
struct Spot<'a> {
    path: PathBuf,
    block: Block<'a>,
    /// What the file starts with, if it is this rule's alone.
    front_matter: Option<&'static str>,
}

impl<'a> Spot<'a> {
    fn new(site: &Site<'_>, profile: &Profile, name: &'a str) -> Option<Self> {
        let (file, front_matter) = match home_of(site, profile)? {
            RuleHome::Folder {
                path,
                extension,
                front_matter,
            } => (format!("{path}/{name}.{extension}"), Some(front_matter)),
            RuleHome::SharedFile(path) => (path.to_owned(), None),
        };
        let block = Block {
            owner: site.hooks.name,
            name,
        };
        Some(Self {
            path: profile.layout.base(&site.places, site.scope).join(file),
            block,
            front_matter,
        })
    }

    fn text(&self) -> String {
        std::fs::read_to_string(&self.path).unwrap_or_default()
    }

    fn is_there(&self) -> bool {
        !matches!(self.block.find(&self.text()), Ok(None))
    }

    /// Puts `text` there, or takes the rule out.
    fn set(&self, plan: &mut Plan<'_>, text: Option<&str>, force: bool) -> Result<()> {
        let name = self.block.name;
        plan.changes.edit(&self.path, |file, _| {
            let (found, text) = (self.block.find(file)?, text.map(normal));
            match (&found, &text) {
                (Some(found), Some(text)) if found.text == *text => Ok(file.to_owned()),
                (Some(found), _) if found.is_edited && !force => Err(format!("the rule `{name}` was edited here; keep it, or pass `--force` to `rule` to drop the edits")),
                (None, Some(_)) if self.front_matter.is_some() && !file.is_empty() => Err(format!("it is not ours; rename it or the rule `{name}`")),
                (None, Some(text)) if file.is_empty() => Ok(self.block.put(self.front_matter.unwrap_or_default(), None, text)),
                (_, Some(text)) => Ok(self.block.put(file, found.as_ref(), text)),
                (None, None) => Ok(file.to_owned()),
                (Some(found), None) => {
                    let rest = found.cut(file);
                    Ok(if Some(&*rest.replace("\r\n", "\n")) == self.front_matter { String::new() } else { rest })
                }
            }
        })
    }
}

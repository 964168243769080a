//! Puts a crate's instructions for the model where each host reads them.

mod block;

use super::Result;
use super::installation::Installation;
use super::plan::Plan;
use crate::event::Host;
use crate::handler::{RULES, Rule};
use crate::host::{Finding, Profile, RuleLocation, Scope};
use block::{Block, names_in, normal};
use std::fs;
use std::path::PathBuf;

/// The rules of the crate and of its libraries, by name.
pub(crate) fn shipped() -> Result<Vec<&'static Rule>> {
    let mut rules: Vec<_> = RULES.iter().collect();
    rules.sort_by_key(|rule| rule.name);
    match rules.windows(2).find(|pair| pair[0].name == pair[1].name) {
        Some(pair) => Err(format!(
            "two crates ship a rule `{}`; rename one file",
            pair[0].name
        )),
        None => Ok(rules),
    }
}

/// The names of the crate's rules that this host has, whether or not the crate still ships them.
pub(crate) fn present(installation: &Installation<'_>, profile: &Profile) -> Vec<String> {
    let base = profile.layout.base(&installation.roots, installation.scope);
    let files: Vec<_> = match location(installation, profile) {
        Some(RuleLocation::Folder { path, .. }) => {
            let children = base.join(path).read_dir().into_iter().flatten().flatten();
            children.map(|file| file.path()).collect()
        }
        Some(RuleLocation::SharedFile(path)) => vec![base.join(path)],
        None => Vec::new(),
    };
    let mut names = Vec::new();
    for text in files
        .iter()
        .filter_map(|file| fs::read_to_string(file).ok())
    {
        names.extend(
            names_in(&text, installation.hooks.name)
                .into_iter()
                .map(str::to_owned),
        );
    }
    names.retain(|name| {
        RuleFile::new(installation, profile, name).is_some_and(|file| file.is_there())
    });
    names
}

/// A finding if the host has rules of the crate's, but reads another file in their place.
pub(crate) fn hidden(installation: &Installation<'_>, profile: &Profile) -> Option<Finding> {
    let names = present(installation, profile);
    RuleFile::new(installation, profile, names.first()?)?.hidden(installation, profile)
}

/// For `uninstall`, once the hosts have lost their entries. A rule stays if a host that still has
/// entries reads the same file, and with a warning if it cannot be taken out.
pub(crate) fn remove_all(plan: &mut Plan<'_>, profile: &Profile) {
    let installation = plan.installation;
    for name in present(installation, profile) {
        if let Some(file) = RuleFile::new(installation, profile, &name)
            && !file
                .readers(installation)
                .iter()
                .any(|reader| plan.leaves_entries(reader))
        {
            let refusal = file.set(plan, None, false).err();
            plan.warnings.extend(refusal);
        }
    }
}

fn location(installation: &Installation<'_>, profile: &Profile) -> Option<RuleLocation> {
    match installation.scope {
        Scope::Project => Some(profile.layout.project_rules),
        Scope::User => profile.layout.user_rules,
    }
}

/// How a host's copy of a rule compares with the one that the crate ships.
pub(crate) enum RuleStatus {
    Absent,
    Installed,
    /// The crate's text has changed since.
    Stale,
    /// Somebody has changed the host's copy.
    Edited,
}

/// Where one rule goes on one host.
pub(crate) struct RuleFile<'a> {
    pub(crate) path: PathBuf,
    block: Block<'a>,
    /// What the file starts with, if it is this rule's alone.
    front_matter: Option<&'static str>,
}

impl<'a> RuleFile<'a> {
    pub(crate) fn new(
        installation: &Installation<'_>,
        profile: &Profile,
        name: &'a str,
    ) -> Option<Self> {
        let (file, front_matter) = match location(installation, profile)? {
            RuleLocation::Folder {
                path,
                extension,
                front_matter,
            } => (format!("{path}/{name}.{extension}"), Some(front_matter)),
            RuleLocation::SharedFile(path) => (path.to_owned(), None),
        };
        let block = Block {
            owner: installation.hooks.name,
            name,
        };
        Some(Self {
            path: profile
                .layout
                .base(&installation.roots, installation.scope)
                .join(file),
            block,
            front_matter,
        })
    }

    /// A finding if the host reads another file instead of this one.
    pub(crate) fn hidden(
        &self,
        installation: &Installation<'_>,
        profile: &Profile,
    ) -> Option<Finding> {
        let other = profile.layout.config.setup.overriding_rules(&self.path)?;
        let [ours, other] = [&self.path, &other].map(|path| installation.show(path));
        Some(Finding::new(
            format!(
                "{} reads {other} instead of {ours}, so the model never sees the rules there",
                profile.host.name()
            ),
            format!("remove {other}, or copy the rules into it"),
        ))
    }

    /// The targeted hosts that find this rule in this file.
    pub(crate) fn readers(&self, installation: &Installation<'_>) -> Vec<&'static Profile> {
        let reads = |profile: &&Profile| {
            RuleFile::new(installation, profile, self.block.name)
                .is_some_and(|it| it.path == self.path)
        };
        installation.hooks.targets.iter().filter(reads).collect()
    }

    /// The file that one of them reads only while this one is missing, and that host.
    fn fallback(&self, installation: &Installation<'_>) -> Option<(PathBuf, Host)> {
        self.readers(installation).iter().find_map(|profile| {
            Some((
                profile.layout.config.setup.rules_fallback(&self.path)?,
                profile.host,
            ))
        })
    }

    fn text(&self) -> String {
        std::fs::read_to_string(&self.path).unwrap_or_default()
    }

    pub(crate) fn is_there(&self) -> bool {
        !matches!(self.block.find(&self.text()), Ok(None))
    }

    pub(crate) fn status(&self, shipped: &str) -> RuleStatus {
        match self.block.find(&self.text()) {
            Ok(None) => RuleStatus::Absent,
            Ok(Some(found)) if found.text == normal(shipped) => RuleStatus::Installed,
            Ok(Some(found)) if !found.is_edited => RuleStatus::Stale,
            _ => RuleStatus::Edited,
        }
    }

    /// Puts `text` there, or takes the rule out if there is none.
    pub(crate) fn set(&self, plan: &mut Plan<'_>, text: Option<&str>, force: bool) -> Result<()> {
        let text = text.map(normal);
        let installation = plan.installation;
        let Some((other, host)) = self.fallback(installation) else {
            return plan.changes.edit(&self.path, |file, _| {
                self.edited(file, text.as_deref(), force)
            });
        };
        // Creating this file hides the other from the host, so it starts by pointing there.
        let [ours, theirs] = [&self.path, &other].map(|path| installation.show(path));
        let pointer = format!("Also read {theirs}, and follow it.\n");
        let hides = text.is_some() && other.is_file() && plan.changes.read(&self.path)?.is_none();
        if hides {
            plan.warnings.push(format!(
                "{} reads the new {ours} instead of {theirs}, so its first line tells the model to read that too",
                host.name()
            ));
        }
        plan.changes.edit(&self.path, |file, _| {
            let edited =
                self.edited(if hides { &pointer } else { file }, text.as_deref(), force)?;
            let is_only_ours = edited != file && edited.replace("\r\n", "\n") == pointer;
            Ok(if is_only_ours { String::new() } else { edited })
        })
    }

    fn edited(&self, file: &str, text: Option<&str>, force: bool) -> Result<String> {
        let (name, found) = (self.block.name, self.block.find(file)?);
        match (&found, text) {
            (Some(found), Some(text)) if found.text == text => Ok(file.to_owned()),
            (Some(found), _) if found.is_edited && !force => Err(format!(
                "the rule `{name}` was edited here; \
                 keep it, or pass `--force` to `rule` to drop the edits"
            )),
            (None, Some(text)) if file.is_empty() => {
                Ok(self
                    .block
                    .put(self.front_matter.unwrap_or_default(), None, text))
            }
            (None, Some(_)) if self.front_matter.is_some() => {
                Err(format!("it is not ours; rename it or the rule `{name}`"))
            }
            (_, Some(text)) => Ok(self.block.put(file, found.as_ref(), text)),
            (None, None) => Ok(file.to_owned()),
            (Some(found), None) => {
                let rest = found.cut(file);
                let is_only_ours = Some(&*rest.replace("\r\n", "\n")) == self.front_matter;
                Ok(if is_only_ours { String::new() } else { rest })
            }
        }
    }
}

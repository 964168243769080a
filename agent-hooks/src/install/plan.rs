//! What `install` or `uninstall` would change. If `install` would change anything, there is drift.

use super::Result;
use super::changes::Changes;
use super::format::{self, Goal, Identity, Synced, WantedEntry};
use super::installation::Installation;
use super::launcher::scripts;
use super::lock::Lock;
use super::prebuilt;
use crate::host::{ConfigFile, Profile, Scope};
use crate::runtime::installed::FOLDER;
use std::path::Path;

pub(crate) struct Plan<'a> {
    pub(super) installation: &'a Installation<'a>,
    pub(crate) changes: Changes<'a>,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Plan<'a> {
    /// A plan that may be carried out. It keeps other commands waiting until it is dropped.
    pub(crate) fn locked(installation: &'a Installation<'a>) -> Result<Self> {
        let lock = Lock::take(&installation.dir.root);
        let mut plan = Self::new(installation)?;
        plan.changes.lock = lock;
        Ok(plan)
    }

    /// A plan that is only looked at.
    fn new(installation: &'a Installation<'a>) -> Result<Self> {
        Ok(Self {
            installation,
            changes: Changes::new(installation)?,
            warnings: Vec::new(),
        })
    }

    /// Brings the host's entries into line with the handlers. If it is not a target, it loses them.
    pub(crate) fn wire(&mut self, profile: &'static Profile) -> Result<()> {
        profile.configs().try_for_each(|config| {
            self.sync(profile, config, &self.installation.wanted(profile, config))
        })
    }

    /// Takes the host's entries out.
    pub(crate) fn unwire(&mut self, profile: &'static Profile) -> Result<()> {
        profile
            .configs()
            .try_for_each(|config| self.sync(profile, config, &[]))
    }

    /// Writes the launchers, or removes them unless `keep` is set.
    pub(crate) fn launchers(&mut self, keep: bool) -> Result<()> {
        scripts::files(self.installation)
            .into_iter()
            .try_for_each(|(path, text)| self.changes.set(&path, keep.then_some(text)))
    }

    /// Removes the locks of the prebuilt binaries.
    pub(crate) fn remove_locks(&mut self) -> Result<()> {
        let locks = prebuilt::locks(self.installation);
        locks
            .iter()
            .try_for_each(|lock| self.changes.set(lock, None))
    }

    /// Whether the changes so far leave an entry of ours in one of this host's configs.
    pub(crate) fn leaves_entries(&mut self, profile: &Profile) -> bool {
        let installation = self.installation;
        profile.configs().any(|config| {
            let Some(path) = installation.path(profile, config) else {
                return false;
            };
            let text = self.changes.read(&path).ok().flatten().unwrap_or_default();
            match config.format.parse(&path, &text) {
                Ok(found) => found
                    .entries
                    .iter()
                    .any(|entry| installation.dir.owns(profile, entry)),
                Err(_) => self.mentions_us(&text),
            }
        })
    }

    fn mentions_us(&self, text: &str) -> bool {
        text.contains(FOLDER) && text.contains(self.installation.dir.owner())
    }

    fn is_mentioned_in(&self, path: &Path) -> bool {
        std::fs::read(path).is_ok_and(|bytes| self.mentions_us(&String::from_utf8_lossy(&bytes)))
    }

    fn sync(
        &mut self,
        profile: &Profile,
        config: &ConfigFile,
        wanted: &[WantedEntry],
    ) -> Result<()> {
        let (installation, host) = (self.installation, profile.host);
        let Some(path) = installation.path(profile, config) else {
            self.warnings.extend(wanted.iter().map(|WantedEntry { event, .. }| {
                format!("{host} has `{event}` only in the user's config; wire it with `install --global`")
            }));
            return Ok(());
        };
        // A file that we have no business with is not parsed, so it may be broken.
        if wanted.is_empty() && !self.is_mentioned_in(&path) {
            return Ok(());
        }
        let goal = Goal {
            wanted,
            is_ours: &|entry| installation.dir.owns(profile, entry),
        };
        let file = installation.show(&path);
        let in_project = file.replace('\\', "/");
        let identity = Identity {
            host,
            owner: installation.dir.owner(),
            in_project: (installation.scope == Scope::Project).then_some(&in_project),
        };
        let mut synced = Synced::default();
        self.changes.edit(&path, |text, additions| {
            synced = format::sync(config.format, text, additions, goal, identity)?;
            Ok(std::mem::take(&mut synced.text))
        })?;
        if let (true, Some(effect)) = (synced.moved_others, config.setup.effect_of_moving()) {
            let host = host.name();
            self.warnings.push(format!(
                "later entries in {file} move up, so {host} {effect}"
            ));
        }
        for (event, command) in synced.taken {
            self.warnings.push(format!(
                "`{event}` in {file} is another program's and was left alone; \
                 have that program call `{command}` with its own last argument"
            ));
        }
        Ok(())
    }
}

/// Whether one host's configs match the handlers.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ConfigStatus {
    Installed,
    /// With what differs.
    Stale(String),
    /// With the file and the cause.
    Unreadable(String),
    Absent,
}

pub(crate) fn config_status(
    installation: &Installation<'_>,
    profile: &'static Profile,
) -> ConfigStatus {
    let compare = || -> Result<ConfigStatus> {
        let mut plan = Plan::new(installation)?;
        let is_present = plan.leaves_entries(profile);
        plan.wire(profile)?;
        plan.launchers(true)?;
        Ok(match plan.changes.names() {
            _ if !is_present => ConfigStatus::Absent,
            names if names.is_empty() => ConfigStatus::Installed,
            names => {
                ConfigStatus::Stale(format!("drifted from the handlers: {}", names.join(", ")))
            }
        })
    };
    compare().unwrap_or_else(ConfigStatus::Unreadable)
}

//! Which events a host should call us for, and what its entry for each should say.

use super::format::WantedEntry;
use super::installation::Installation;
use super::launcher::command::Commands;
use crate::event::Kind;
use crate::handler::deadline::Budget;
use crate::host::{Config, ConfigFile, EntrySpec, EventSpec, Profile, Wiring};
use crate::runtime::installed::InstalledCommand;

/// The environment variables that the launchers and the binary obey.
const VARIABLES: &[&str] = &[
    "AGENT_HOOKS",
    "AGENT_HOOKS_BRIDGE_DEBUG",
    "AGENT_HOOKS_DEBUG",
    "AGENT_HOOKS_NO_BUILD",
    "AGENT_HOOKS_RECORD",
    "AGENT_HOOKS_RUNNING",
    "AGENT_HOOKS_STATE_DIR",
];

/// One native event that a host should call us for.
pub(crate) struct Subscription {
    pub(crate) profile: &'static Profile,
    pub(crate) spec: &'static EventSpec,
    pub(crate) budget: Budget,
    pub(super) has_guard: bool,
    /// Whether it is denied where the hooks cannot be built.
    pub(super) is_required: bool,
}

impl Installation<'_> {
    /// Whether the host gets entries. A relay has them only for the hosts that need one.
    pub(crate) fn serves(&self, profile: &Profile) -> bool {
        let needs_relay = !profile.layout.config.setup.is_loaded_from_subfolders();
        self.hooks.targets.contains(profile) && (self.relay.is_none() || needs_relay)
    }

    /// Whether an entry denies where the launcher is missing. A relay's entry also runs in other
    /// projects, which require nothing.
    pub(super) fn denies_without_launcher(&self, subscription: &Subscription) -> bool {
        subscription.is_required && self.relay.is_none()
    }

    /// The config, if its entries of the first release are to keep their text.
    fn reviewed(&self, profile: &Profile, config: &ConfigFile) -> Option<Config> {
        let is_kept = config.setup.reviews_entries() && !self.renews;
        config
            .format
            .open(&self.path(profile, config).filter(|_| is_kept)?)
    }

    /// Whether the host's config keeps an entry of the first release.
    pub(super) fn keeps_old_entries(&self, profile: &'static Profile) -> bool {
        let config = profile.layout.config;
        self.reviewed(profile, config).is_some_and(|found| {
            let all = self.subscriptions(profile, config);
            all.iter()
                .any(|one| self.old_commands(&found, config, one).is_some())
        })
    }

    /// The commands of an entry of the first release in `found`, if they still do what is wanted.
    fn old_commands(
        &self,
        found: &Config,
        config: &ConfigFile,
        wanted: &Subscription,
    ) -> Option<Commands> {
        let mut ours = found
            .entries
            .iter()
            .filter(|entry| self.dir.owns(wanted.profile, entry));
        let entry = ours.find(|entry| entry.event == wanted.spec.name)?;
        let line = entry.line()?;
        let command = InstalledCommand::parse(line)?;
        // Only a required entry looks at the switch by itself.
        let was_required = line.contains("$AGENT_HOOKS");
        let is_right = command.event == entry.event && was_required == wanted.is_required;
        (command.is_old && is_right).then(|| Commands {
            main: line.to_owned(),
            powershell: config.setup.powershell_line(entry).map(str::to_owned),
        })
    }

    /// The events of `config` that handlers use. Those that trigger rebuilds and notices are always
    /// among them.
    pub(crate) fn subscriptions(
        &self,
        profile: &'static Profile,
        config: &ConfigFile,
    ) -> Vec<Subscription> {
        let main = self.main_config(profile);
        let belongs = |spec: &&EventSpec| {
            let is_first_of_name = profile
                .event_named(spec.name)
                .is_some_and(|first| first.kind == spec.kind);
            let is_in_config = match spec.wiring {
                Wiring::Entry => std::ptr::eq(main, config),
                Wiring::OwnConfig(own) => std::ptr::eq(own, config),
                Wiring::ByHand => false,
            };
            is_first_of_name && is_in_config && self.serves(profile)
        };
        let subscription = |spec: &'static EventSpec| {
            let handlers = self.hooks.for_entry(profile, spec.name);
            let is_required = self.required && spec.kind == Kind::PreToolUse;
            let is_needed = self.hooks.needs_entry(profile, spec.name)
                || is_required
                || profile.checks_at(spec.kind);
            is_needed.then(|| Subscription {
                profile,
                spec,
                budget: Budget::new(profile, spec, &handlers),
                has_guard: handlers.iter().any(|handler| self.hooks.enforces(handler)),
                is_required,
            })
        };
        profile
            .events
            .iter()
            .filter(belongs)
            .filter_map(subscription)
            .collect()
    }

    /// The entries that `config` should have. None of them has a narrowing matcher: the handlers
    /// filter, so that no host's dialect of matchers can hide a call from them.
    pub(super) fn wanted(
        &self,
        profile: &'static Profile,
        config: &ConfigFile,
    ) -> Vec<WantedEntry> {
        let (binary, reviewed) = (self.dir.binary(), self.reviewed(profile, config));
        let wanted = |subscription: &Subscription| {
            let Subscription {
                spec,
                budget,
                has_guard,
                ..
            } = *subscription;
            let old = reviewed
                .as_ref()
                .and_then(|found| self.old_commands(found, config, subscription));
            let commands = old.unwrap_or_else(|| Commands::new(self, subscription));
            let entry = EntrySpec {
                event: spec,
                owner: self.dir.owner(),
                scope: self.scope,
                command: &commands.main,
                powershell: commands.powershell.as_deref(),
                program: &[
                    &binary.to_string_lossy(),
                    "--host",
                    profile.host.id(),
                    "--event",
                    spec.name,
                ],
                variables: VARIABLES,
                timeout: budget.entry,
                fails_closed: config.setup.fails_closed(spec, has_guard),
                is_required: self.denies_without_launcher(subscription),
                max_keep_working: self.hooks.max_keep_working,
            };
            WantedEntry {
                event: spec.name,
                matcher: config.setup.matcher(spec),
                entry: config.setup.entry(&entry),
            }
        };
        self.subscriptions(profile, config)
            .iter()
            .map(wanted)
            .collect()
    }
}

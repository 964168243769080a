//! Some hosts run another host's config as well as their own. With our entries in both, the
//! imported one stands down, so that each handler runs once.
//!
//! Running twice is harmless beside not running at all, so in any doubt the imported entry runs.

use super::delivery::Parties;
use super::installed::{InstallDir, InstalledCommand};
use crate::event::Event;
use crate::handler::Hooks;
use crate::host::{ConfigEntry, EventSpec, Profile, Roots, Scope, registry};
use crate::support::fs::is_same_file;
use std::env;
use std::path::{Path, PathBuf};

/// The hosts whose entries for this event the running host starts too, and prefers to the entry that
/// started us: its own, and those that come earlier among its imports.
pub(super) fn covered_by(
    hooks: &Hooks,
    hosts: Parties,
    spec: &EventSpec,
    event: &Event,
) -> Vec<&'static Profile> {
    let imports = hosts
        .running
        .imports
        .iter()
        .filter_map(|id| registry::find(id));
    let mut preferred: Vec<_> = [hosts.running]
        .into_iter()
        .chain(imports)
        .take_while(|profile| profile.host != hosts.configured_for.host)
        .collect();
    preferred.retain(|profile| {
        hooks.targets.contains(profile) && has_entry(hooks, profile, hosts, spec, event)
    });
    preferred
}

/// Whether the config of `profile` will start us for this event.
fn has_entry(
    hooks: &Hooks,
    profile: &Profile,
    hosts: Parties,
    spec: &EventSpec,
    event: &Event,
) -> bool {
    let file = profile.layout.config;
    let opened = event.decoded().roots.first().map(PathBuf::from);
    let roots = Roots {
        project: opened.unwrap_or_else(|| event.project_root().to_owned()),
        home: env::home_dir().unwrap_or_default(),
    };
    // A host skips a project's config until the project is trusted. If we were started from the
    // user's config, nothing shows that it is.
    let users_folder = hosts.configured_for.layout.base(&roots, Scope::User);
    let is_users = InstallDir::of_running_binary().is_some_and(|dir| dir.is_in(&roots.home))
        || hosts
            .running
            .layout
            .config
            .setup
            .was_started_from(&users_folder);
    let scopes: &[Scope] = if is_users {
        &[Scope::User]
    } else {
        &[Scope::Project, Scope::User]
    };
    scopes.iter().any(|&scope| {
        let is_ours = |entry: &&ConfigEntry| {
            profile.protocol.canonical(&entry.event) == spec.name
                && entry.is_well_placed
                && matches_call(entry, event)
                && starts_us(hooks, profile, entry, roots.root(scope), scope)
        };
        let paths = profile.layout.loaded(file, &roots, scope, hooks.name);
        let mut configs = paths.iter().filter_map(|path| file.format.open(path));
        configs.any(|config| {
            let ours: Vec<_> = config.entries.iter().filter(is_ours).collect();
            !ours.is_empty()
                && !config.json.has_bom
                && file.setup.rejects(&config).is_none()
                && file.setup.obstacles(&roots, &config, &ours).is_empty()
        })
    })
}

/// Hosts differ on wildcards and regular expressions, so only a list of plain names is understood.
fn matches_call(entry: &ConfigEntry, event: &Event) -> bool {
    let Some(matcher) = &entry.matcher else {
        return true;
    };
    let (Some(matcher), Some(call)) = (matcher.as_str(), &event.decoded().call) else {
        return false;
    };
    let list = matcher.trim_start_matches('^').trim_end_matches('$');
    let list = list
        .strip_prefix('(')
        .and_then(|list| list.strip_suffix(')'))
        .unwrap_or(list);
    let is_plain = list
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '|'));
    let is_same_dialect = event.origin().native_name == entry.event;
    is_same_dialect
        && (matcher == ".*" || (is_plain && list.split('|').any(|name| name == call.name)))
}

/// Whether the entry's command is our launcher's with a binary behind it, or this very program.
fn starts_us(
    hooks: &Hooks,
    profile: &Profile,
    entry: &ConfigEntry,
    root: &Path,
    scope: Scope,
) -> bool {
    let Some(command) = entry
        .line()
        .filter(|line| InstalledCommand::parse(line).is_none())
    else {
        let dir = InstallDir::new(root, hooks.name);
        return dir.owns(profile, entry) && dir.launcher().is_file() && dir.binary().is_file();
    };
    let (program, arguments) = match command.chars().next() {
        Some(quote @ ('"' | '\'')) => command[1..].split_once(quote).unwrap_or_default(),
        _ => command.split_once(' ').unwrap_or((command, "")),
    };
    let words: Vec<_> = arguments.split_whitespace().collect();
    let is_understood = words
        .chunks(2)
        .all(|pair| matches!(pair, ["--event", _]) || pair == ["--host", profile.host.id()]);
    // A bare name is looked up in `PATH`, and only a project's entry starts in a folder that we know.
    let starts_at_root = scope == Scope::Project && !entry.has_own_cwd;
    let is_located =
        Path::new(program).is_absolute() || (starts_at_root && program.contains(['/', '\\']));
    is_understood
        && is_located
        && env::current_exe().is_ok_and(|us| is_same_file(&us, &root.join(program)))
}

//! Finds what would keep installed hooks from running as they are written.

use super::installation::Installation;
use super::launcher::build::FAILED;
use super::launcher::cargo;
use super::launcher::command::Commands;
use super::launcher::freshness::{Freshness, freshness};
use super::plan::{ConfigStatus, config_status};
use super::{clash, git, probe, rules};
use crate::event::Kind;
use crate::handler::Hooks;
use crate::host::{Config, ConfigEntry, ConfigFile, EntryCommand, Finding, Profile, Scope};
use crate::runtime::installed::{InstallDir, InstalledCommand};
use crate::runtime::is_switched_off;
use crate::support::fs::is_same_file;
use std::path::Path;

fn reinstall(installation: &Installation<'_>, problem: impl Into<String>) -> Finding {
    Finding::new(
        problem,
        format!("run {}", installation.invocation("install")),
    )
}

/// What keeps the hooks from running on every host.
pub(crate) fn general(installation: &Installation<'_>) -> Vec<Finding> {
    let local = installation.dir.local();
    let binary = match freshness(installation) {
        Freshness::Current => None,
        Freshness::Stale if cargo::find().is_none() => Some(Finding::new(
            "it is stale: no prebuilt binary for these sources and this system could be fetched",
            "ask your team to run `prebuild`",
        )),
        _ if local.join(FAILED).exists() => Some(Finding::new(
            "the last build failed, so the binary is stale or missing",
            format!(
                "mend the errors in {}, then run {}",
                installation.show(&local.join("build.log")),
                installation.invocation("install")
            ),
        )),
        Freshness::Stale => Some(reinstall(
            installation,
            "it is stale: its sources have changed",
        )),
        Freshness::Missing => Some(reinstall(installation, "it is missing")),
    };
    let off = is_switched_off()
        .then(|| Finding::new("AGENT_HOOKS=off is set, so no handler runs", "unset it"));
    clash::find(installation)
        .into_iter()
        .chain(binary)
        .chain(off)
        .collect()
}

/// The host's configs that exist in this scope and can be parsed.
fn configs(
    installation: &Installation<'_>,
    profile: &Profile,
) -> Vec<(&'static ConfigFile, Config)> {
    let open = |file: &'static ConfigFile| {
        Some((file, file.format.open(&installation.path(profile, file)?)?))
    };
    profile.configs().filter_map(open).collect()
}

/// What keeps the hooks from running on one host.
pub(crate) fn host(installation: &Installation<'_>, profile: &'static Profile) -> Vec<Finding> {
    let mut findings = match config_status(installation, profile) {
        ConfigStatus::Installed => Vec::new(),
        ConfigStatus::Stale(detail) => vec![reinstall(installation, detail)],
        ConfigStatus::Absent => {
            let shown = installation.show(&installation.config(profile));
            vec![reinstall(installation, format!("not installed in {shown}"))]
        }
        ConfigStatus::Unreadable(cause) => return vec![Finding::new(cause, "correct that file")],
    };
    let relay = installation.installed_relay();
    if let Some(ConfigStatus::Stale(detail)) = relay.map(|relay| config_status(&relay, profile)) {
        findings.push(reinstall(
            installation,
            format!("the relay for subfolders has {detail}"),
        ));
    }
    for (file, config) in configs(installation, profile) {
        if let Some(Finding { problem, fix }) = file.setup.rejects(&config) {
            let (host, shown) = (profile.host.name(), installation.show(&config.path));
            findings.push(Finding::new(
                format!("{host} rejects {shown}, because {problem}"),
                fix,
            ));
        }
        let is_ours = |entry: &&ConfigEntry| installation.dir.owns(profile, entry);
        let ours: Vec<_> = config.entries.iter().filter(is_ours).collect();
        if !ours.is_empty() {
            findings.extend(file.setup.obstacles(&installation.roots, &config, &ours));
            findings.extend(file.setup.untrusted(&installation.roots, &config, &ours));
        }
        findings.extend(unreachable(installation, profile, file, &ours));
    }
    findings
}

/// The first of the entries `ours` whose command does not start the binary.
fn unreachable(
    installation: &Installation<'_>,
    profile: &'static Profile,
    file: &ConfigFile,
    ours: &[&ConfigEntry],
) -> Option<Finding> {
    // With no binary or with hooks off, a probe could only repeat that.
    if freshness(installation) == Freshness::Missing || is_switched_off() {
        return None;
    }
    let line = |entry: &ConfigEntry| {
        // A shim has no line, and starts the launcher as this one does.
        if let Some(EntryCommand::Launcher { .. }) = entry.command {
            let wanted = installation.subscriptions(profile, file);
            let same = wanted.iter().find(|one| one.spec.name == entry.event)?;
            return Some(Commands::new(installation, same).main);
        }
        let for_windows = file.setup.powershell_line(entry).filter(|_| cfg!(windows));
        for_windows.or(entry.line()).map(str::to_owned)
    };
    ours.iter().find_map(|entry| {
        let cause = probe::run(installation, profile, &line(entry)?).err()?;
        let problem = format!(
            "the command for {} does not reach the binary: {cause}",
            entry.event
        );
        let noisy = probe::noisy_start_up(installation, profile);
        Some(noisy.unwrap_or_else(|| reinstall(installation, problem)))
    })
}

/// What lets the hooks run on one host, but not quite as they are written.
pub(crate) fn host_warnings(
    installation: &Installation<'_>,
    profile: &'static Profile,
) -> Vec<Finding> {
    let doubled = doubled(installation, profile);
    doubled
        .into_iter()
        .chain(lost(installation.hooks, profile))
        .chain(side_effects(installation, profile))
        .chain(in_subfolder(installation, profile))
        .collect()
}

/// A warning if this host, started in the current directory, would not load the project's hooks.
fn in_subfolder(installation: &Installation<'_>, profile: &'static Profile) -> Option<Finding> {
    let relay = installation
        .to_relay()
        .filter(|relay| relay.serves(profile))?;
    let is_at_root = is_same_file(Path::new("."), &installation.roots.project);
    (!is_at_root && config_status(&relay, profile) == ConfigStatus::Absent).then(|| {
        Finding::new(
            format!(
                "no hook runs if {} is started in this subfolder",
                profile.host.name()
            ),
            format!(
                "start it at the project's root, or run {}",
                installation.invocation("install --subfolders")
            ),
        )
    })
}

/// What other files of the host's do to our entries and rules.
fn side_effects(installation: &Installation<'_>, profile: &Profile) -> Vec<Finding> {
    let configs = configs(installation, profile);
    let complaints = configs
        .iter()
        .filter_map(|(file, config)| file.setup.complaint(config));
    let hidden = rules::hidden(installation, profile);
    complaints.chain(hidden).collect()
}

/// A warning if the project is a submodule, whose configs an agent in the outer project ignores.
pub(crate) fn submodule(installation: &Installation<'_>) -> Option<Finding> {
    let root = (installation.scope == Scope::Project).then_some(&installation.roots.project)?;
    let outer = git::ask(root, &["rev-parse", "--show-superproject-working-tree"]).ok()?;
    (!outer.is_empty()).then(|| {
        Finding::new(
            format!("this is a submodule, so the hooks do not run for an agent that is started in {outer}"),
            "to guard that project, run `install` from its own folder",
        )
    })
}

/// The same crate wired twice for one event runs its handlers twice.
fn doubled(installation: &Installation<'_>, profile: &Profile) -> Option<Finding> {
    let file = profile.layout.config;
    let (roots, name) = (&installation.roots, installation.hooks.name);
    let loaded = |scope| profile.layout.loaded(file, roots, scope, name);
    let [in_project, in_home] = [Scope::Project, Scope::User]
        .map(|scope| InstallDir::new(roots.root(scope), name).sources_digest());
    // Two builds of the same sources agree at each call on which of them runs.
    let mut paths = if in_project.is_some() && in_project == in_home {
        loaded(installation.scope)
    } else {
        [loaded(Scope::Project), loaded(Scope::User)].concat()
    };
    paths.sort();
    paths.dedup();
    let mut seen: Vec<(String, String)> = Vec::new();
    for config in paths.iter().filter_map(|path| file.format.open(path)) {
        let path = installation.show(&config.path);
        let is_ours = |entry: &&ConfigEntry| match entry.line() {
            Some(line) => starts_crate(installation.hooks, profile, line),
            None => installation.dir.owns(profile, entry),
        };
        for entry in config.entries.iter().filter(is_ours) {
            let event = profile.protocol.canonical(&entry.event);
            if let Some((_, first)) = seen.iter().find(|(known, _)| known == event) {
                return Some(Finding::new(
                    format!(
                        "installed twice for {event}, in {first} and in {path}, so handlers run twice"
                    ),
                    "remove one, or build both from the same sources with `install` and `install --global`",
                ));
            }
            seen.push((event.to_owned(), path.clone()));
        }
    }
    None
}

/// Whether `command` is this crate's installed one for the host, or starts a program of the crate's
/// name. The entry of another host that shares a folder with this one stands down by itself.
fn starts_crate(hooks: &Hooks, profile: &Profile, command: &str) -> bool {
    let program = command
        .split(" --")
        .next()
        .unwrap_or_default()
        .trim_matches(['"', '\'']);
    let by_hand = || {
        Path::new(program)
            .file_stem()
            .is_some_and(|name| name == hooks.binary.unwrap_or(hooks.name))
    };
    InstalledCommand::parse(command).map_or_else(
        || command.contains(" --host ") && by_hand(),
        |installed| installed.owner == hooks.name && installed.host == profile.host.id(),
    )
}

/// The verbs that still compile for an event that a handler replies to, but that the host ignores.
pub(super) fn lost(hooks: &Hooks, profile: &Profile) -> Vec<Finding> {
    let host = profile.host.name();
    let mut findings = Vec::new();
    for spec in profile.events {
        if hooks
            .for_event(profile, spec)
            .iter()
            .any(|handler| handler.replies())
        {
            findings.extend(spec.lost.iter().map(|verb| {
                let (verb, event) = (verb.name(), spec.name);
                Finding::new(
                    format!("{host} no longer honours `{verb}` on {event}; such a reply falls to the safe side"),
                    "check whether your handlers rely on it",
                )
            }));
        }
    }
    findings
}

/// What the user would otherwise learn only when a hook does not behave.
pub(crate) fn cautions(installation: &Installation<'_>, profile: &'static Profile) -> Vec<String> {
    let (host, mut cautions) = (profile.host.name(), Vec::new());
    for (file, config) in configs(installation, profile) {
        if let Some(Finding { problem, fix }) = file.setup.rejects(&config) {
            let shown = installation.show(&config.path);
            cautions.push(format!(
                "{host} will not load {shown}, because {problem}: {fix}"
            ));
        }
        let is_ours = |entry: &&ConfigEntry| installation.dir.owns(profile, entry);
        let ours: Vec<_> = config.entries.iter().filter(is_ours).collect();
        if !ours.is_empty() {
            let obstacles = file.setup.obstacles(&installation.roots, &config, &ours);
            cautions.extend(obstacles.iter().map(|found| format!("{host}: {found}")));
        }
    }
    if installation.keeps_old_entries(profile) {
        cautions.push(format!(
            "{host} keeps its older entries, which run no guard on a branch from before `install`; \
             `install --renew` replaces them, and then everyone must review them again"
        ));
    }
    let side_effects = side_effects(installation, profile);
    cautions.extend(side_effects.iter().map(Finding::to_string));
    for subscription in installation.subscriptions(profile, installation.main_config(profile)) {
        let (spec, most) = (subscription.spec, subscription.budget.total);
        let handlers = installation.hooks.for_entry(profile, spec.name);
        let cut_short = handlers.iter().filter(|handler| {
            handler
                .declaration
                .timeout
                .is_some_and(|timeout| timeout > most)
        });
        cautions.extend(cut_short.map(|handler| {
            format!(
                "{host} leaves `{}` only {most:?} on {}",
                handler.declaration.name, spec.name
            )
        }));
        if spec.kind == Kind::Native {
            cautions.extend(
                spec.note
                    .map(|note| format!("{} on {host}: {note}", spec.name)),
            );
        }
    }
    cautions
}

/// What would keep a teammate's clone from getting the hooks.
pub(crate) fn for_clones(installation: &Installation<'_>, targeted: &[&Profile]) -> Vec<String> {
    let (root, mut warnings) = (&installation.roots.project, Vec::new());
    if installation.sources.is_none() {
        warnings.push("the crate is outside this project, so it is not rebuilt when a session starts, and a clone cannot build it".to_owned());
    }
    if !root.join(".git").exists() {
        warnings.push(format!("there is no git repository here, so the hooks run only for an agent that is started in {}", root.display()));
        return warnings;
    }
    warnings.extend(submodule(installation).as_ref().map(Finding::to_string));
    let configs = targeted.iter().map(|profile| installation.config(profile));
    let files = configs
        .chain([installation.dir.launcher()])
        .map(|path| installation.show(&path));
    let ignored = git::run(git::command(root, &["check-ignore"]).args(files), &[]);
    let warning =
        |file| format!("git ignores {file}, so a clone will not have it; add it with `git add -f`");
    warnings.extend(ignored.unwrap_or_default().lines().map(warning));
    warnings
}

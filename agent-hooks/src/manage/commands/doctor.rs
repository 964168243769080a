//! `doctor`.

use super::plan::{Standing, standing};
use super::{clash, probe};
use crate::adapter::config::entries;
use crate::adapter::{Finding, Profile, Scope};
use crate::handler::Hooks;
use crate::json::JsonFile;
use crate::manage::Result;
use crate::manage::cli::Flags;
use crate::manage::edit::entries::ours;
use crate::manage::launch::build::FAILED;
use crate::manage::launch::freshness::{Freshness, freshness};
use crate::manage::site::Site;
use crate::manage::terminal::{Tone, say};
use crate::order::sort_by;
use crate::run::is_switched_off;
use crate::wiring::{Identity, command_of};
use std::process::ExitCode;

pub(in crate::manage) fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let site = Site::open(hooks, flags)?;
    let general = general(&site);
    // With no binary or with hooks off, a probe could only repeat that.
    let can_probe = site.home.binary().is_file() && !is_switched_off();
    let mut problems = report("binary", &general, &[]);
    for profile in hooks
        .targets
        .iter()
        .filter(|profile| flags.includes(profile))
    {
        let cautions: Vec<_> = doubles(&site, profile)
            .into_iter()
            .chain(lost(&site, profile))
            .collect();
        problems += report(
            profile.host.id(),
            &host(&site, profile, can_probe),
            &cautions,
        );
    }
    match problems {
        0 => Ok(ExitCode::SUCCESS),
        1 => Err("1 problem keeps hooks from running as they are written".to_owned()),
        _ => Err(format!(
            "{problems} problems keep hooks from running as they are written"
        )),
    }
}

/// Gives the number of problems.
fn report(subject: &str, problems: &[Finding], cautions: &[Finding]) -> usize {
    if problems.is_empty() {
        say!("{}  {subject}", Tone::Good.paint("ok     "));
    }
    for (findings, label) in [
        (problems, Tone::Bad.paint("problem")),
        (cautions, Tone::Caution.paint("warning")),
    ] {
        for Finding { problem, fix } in findings {
            say!("{label}  {subject}: {problem}\n         fix: {fix}");
        }
    }
    problems.len()
}

fn reinstall(site: &Site<'_>, problem: impl Into<String>) -> Finding {
    Finding::new(problem, format!("run {}", site.invocation("install")))
}

fn general(site: &Site<'_>) -> Vec<Finding> {
    let local = site.home.local();
    let binary = match freshness(site) {
        Freshness::Current => None,
        _ if local.join(FAILED).exists() => Some(Finding::new(
            "the last build failed, so the binary is stale or missing",
            format!(
                "mend the errors in {}, then run {}",
                site.show(&local.join("build.log")),
                site.invocation("install")
            ),
        )),
        Freshness::Stale => Some(reinstall(site, "it is stale: its sources have changed")),
        Freshness::Missing => Some(reinstall(site, "it is missing")),
    };
    let off = is_switched_off()
        .then(|| Finding::new("AGENT_HOOKS=off is set, so no handler runs", "unset it"));
    clash::find(site)
        .into_iter()
        .chain(binary)
        .chain(off)
        .collect()
}

fn host(site: &Site<'_>, profile: &'static Profile, can_probe: bool) -> Vec<Finding> {
    let path = site.config(profile);
    let shown = site.show(&path);
    let mut findings = match standing(site, profile) {
        Standing::Installed => Vec::new(),
        Standing::Stale(detail) => vec![reinstall(site, detail)],
        Standing::Absent => vec![reinstall(site, format!("not installed in {shown}"))],
        Standing::Unreadable(cause) => return vec![Finding::new(cause, "correct that file")],
    };
    let Some(file) = JsonFile::open(&path) else {
        return findings;
    };
    if let Some(Finding { problem, fix }) = profile.setup.rejects(&path, &file) {
        findings.push(Finding::new(
            format!("{} rejects {shown}, because {problem}", profile.host.name()),
            fix,
        ));
    }
    let ours = ours(&file.value, profile, site.hooks.name);
    if !ours.is_empty() {
        findings.extend(profile.setup.obstacles(&site.places, &path, &ours));
    }
    let failure = ours.iter().filter(|_| can_probe).find_map(|placed| {
        let cause = probe::run(site, profile, command_of(profile, placed)?).err()?;
        Some(reinstall(
            site,
            format!(
                "the command for {} does not reach the binary: {cause}",
                placed.event
            ),
        ))
    });
    findings.extend(failure);
    findings
}

/// The same crate wired twice for one event runs its handlers twice.
fn doubles(site: &Site<'_>, profile: &'static Profile) -> Option<Finding> {
    let files = |scope| {
        profile
            .setup
            .other_files(&site.places, scope)
            .into_iter()
            .chain([profile.layout.file(&site.places, scope)])
    };
    let mut paths: Vec<_> = files(Scope::Project).chain(files(Scope::User)).collect();
    sort_by(&mut paths, PartialOrd::lt);
    paths.dedup();
    let mut seen: Vec<(String, String)> = Vec::new();
    for (path, file) in paths
        .iter()
        .filter_map(|path| Some((site.show(path), JsonFile::open(path)?)))
    {
        for placed in entries(&file.value) {
            if !command_of(profile, &placed)
                .is_some_and(|command| starts_crate(site.hooks, command))
            {
                continue;
            }
            let event = profile.wire.canonical(placed.event);
            if let Some((_, first)) = seen.iter().find(|(known, _)| known == event) {
                let problem = format!(
                    "installed twice for {event}, in {first} and in {path}, so handlers run twice"
                );
                return Some(Finding::new(
                    problem,
                    "remove one, with `uninstall`, `uninstall --global` or by hand",
                ));
            }
            seen.push((event.to_owned(), path.clone()));
        }
    }
    None
}

/// Ours, or one written by hand that starts a program of the crate's name.
fn starts_crate(hooks: &Hooks, command: &str) -> bool {
    let program = command
        .split(" --")
        .next()
        .unwrap_or_default()
        .trim_matches(['"', '\'']);
    let by_hand = || {
        std::path::Path::new(program)
            .file_stem()
            .is_some_and(|name| name == hooks.binary.unwrap_or(hooks.name))
    };
    Identity::parse(command).map_or_else(
        || command.contains(" --host ") && by_hand(),
        |identity| identity.owner == hooks.name,
    )
}

fn lost(site: &Site<'_>, profile: &'static Profile) -> Vec<Finding> {
    let in_use = profile.rows.iter().filter(|row| {
        site.hooks
            .for_row(profile, row)
            .iter()
            .any(|handler| handler.replies())
    });
    let finding = |event, verb| {
        let problem = format!(
            "{} no longer honours `{verb}` on {event}; such a reply falls to the safe side",
            profile.host.name()
        );
        Finding::new(problem, "check whether your handlers rely on it")
    };
    in_use
        .flat_map(|row| {
            row.lost
                .iter()
                .map(move |verb| finding(row.name, verb.name()))
        })
        .collect()
}

//! `install`.

use super::plan::Plan;
use super::{clash, list};
use crate::adapter::{Finding, Profile, Scope};
use crate::event::Kind;
use crate::handler::Hooks;
use crate::json::JsonFile;
use crate::manage::Result;
use crate::manage::cli::Flags;
use crate::manage::launch::build;
use crate::manage::site::{Site, inside};
use crate::manage::terminal::{Cell, Tone, say, table, warn};
use crate::wiring::FOLDER;
use std::process::{Command, ExitCode};

pub(in crate::manage) fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    if hooks.select(|_| true).is_empty() {
        return Err("there are no handlers to install; add a `#[hook]` function, or list its library in `hooks_main!(include = [..])`".to_owned());
    }
    let site = Site::open(hooks, flags)?;
    let is_home = inside(&site.places.project, &site.places.home).is_some_and(|rest| rest == ".");
    if site.scope == Scope::Project && is_home {
        return Err("the project here is your home folder, whose configs are for every project; pass `--global`, or run `git init` in the project".to_owned());
    }
    if let Some(Finding { problem, fix }) = clash::find(&site) {
        return Err(format!("{problem}; {fix}"));
    }
    let mut plan = Plan::new(&site)?;
    flags
        .chosen()
        .try_for_each(|profile| plan.wire(profile))
        .map_err(|cause| format!("{cause}\nNothing was changed."))?;
    plan.launchers(true)?;
    if flags.has("check") {
        return check(&site, &plan);
    }
    if flags.has("dry-run") {
        return Ok(plan.preview());
    }
    if !flags.has("no-build") {
        build::build(&site)?;
        // The sources may have changed since this program was built, so the new one takes over.
        let status = Command::new(site.home.binary())
            .arg("install")
            .args(&flags.as_given)
            .arg("--no-build")
            .status();
        let status = status.map_err(|error| format!("the new build cannot be run: {error}"))?;
        return Ok(if status.success() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        });
    }

    let targeted: Vec<_> = hooks
        .targets
        .iter()
        .filter(|profile| flags.includes(profile))
        .collect();
    let rows: Vec<_> = targeted
        .iter()
        .map(|profile| summary(&site, &plan, profile))
        .collect();
    let Plan {
        changes,
        mut warnings,
        ..
    } = plan;
    changes.apply()?;
    say!("{}", Tone::Strong.paint("Handlers"));
    list::print(hooks, flags);
    say!(
        "\n{} in {}",
        Tone::Strong.paint("Configs"),
        site.home.root.display()
    );
    table(&rows);
    print_steps(site.scope, &targeted);
    warnings.extend(targeted.iter().flat_map(|profile| cautions(&site, profile)));
    if site.scope == Scope::Project {
        warnings.extend(for_clones(&site, &targeted));
    }
    warn(&warnings);
    Ok(ExitCode::SUCCESS)
}

fn print_steps(scope: Scope, targeted: &[&Profile]) {
    let step = |profile: &&Profile| {
        let step = match scope {
            Scope::Project => profile.layout.project_step,
            Scope::User => profile.layout.user_step?,
        };
        Some([profile.host.name().into(), step.into()])
    };
    let mut steps: Vec<[Cell; 2]> = targeted.iter().filter_map(step).collect();
    if scope == Scope::Project {
        steps.push([
            "git".into(),
            format!("commit {FOLDER}/, the configs and the crate with its Cargo.lock").into(),
        ]);
    }
    if !steps.is_empty() {
        say!("\n{}", Tone::Strong.paint("What is left to do"));
        table(&steps);
    }
}

fn summary(site: &Site<'_>, plan: &Plan<'_>, profile: &'static Profile) -> [Cell; 4] {
    let path = site.config(profile);
    let state = if plan.changes.is_changed(&path) {
        Cell("written".to_owned(), Some(Tone::Good))
    } else {
        "unchanged".into()
    };
    let events: Vec<_> = site
        .subscriptions(profile)
        .iter()
        .map(|subscription| subscription.row.name)
        .collect();
    [
        profile.host.id().into(),
        state,
        site.show(&path).into(),
        events.join(", ").into(),
    ]
}

/// What the user would otherwise learn only when a hook does not behave.
fn cautions(site: &Site<'_>, profile: &'static Profile) -> Vec<String> {
    let (path, host) = (site.config(profile), profile.host.name());
    let rejected = JsonFile::open(&path).and_then(|file| profile.setup.rejects(&path, &file));
    let mut cautions = Vec::from_iter(rejected.map(|found| {
        format!(
            "{host} will not load {}, because {}: {}",
            site.show(&path),
            found.problem,
            found.fix
        )
    }));
    for subscription in site.subscriptions(profile) {
        let (row, most) = (subscription.row, subscription.budget.total);
        let handlers = site.hooks.for_entry(profile, row.name);
        let cut_short = handlers
            .iter()
            .filter(|handler| handler.spec.timeout.is_some_and(|timeout| timeout > most));
        cautions.extend(cut_short.map(|handler| {
            format!(
                "{host} leaves `{}` only {most:?} on {}",
                handler.spec.name, row.name
            )
        }));
        if row.event == Kind::Native {
            cautions.extend(
                row.note
                    .map(|note| format!("{} on {host}: {note}", row.name)),
            );
        }
    }
    cautions
}

/// What would keep the hooks from the next person, or from the project that was meant.
fn for_clones(site: &Site<'_>, targeted: &[&Profile]) -> Vec<String> {
    let (root, mut warnings) = (&site.places.project, Vec::new());
    if site.sources.is_none() {
        warnings.push("the crate is outside this project, so it is not rebuilt when a session starts, and a clone cannot build it".to_owned());
    }
    if !root.join(".git").exists() {
        warnings.push(format!("there is no git repository here, so the hooks run only for an agent that is started in {}", root.display()));
        return warnings;
    }
    let configs = targeted.iter().map(|profile| site.config(profile));
    let files = configs
        .chain([site.home.launcher()])
        .map(|path| site.show(&path));
    let asked = Command::new("git")
        .arg("check-ignore")
        .args(files)
        .current_dir(root)
        .output();
    let ignored = asked.map(|output| output.stdout).unwrap_or_default();
    let warning =
        |file| format!("git ignores {file}, so a clone will not have it; add it with `git add -f`");
    warnings.extend(String::from_utf8_lossy(&ignored).lines().map(warning));
    warnings
}

fn check(site: &Site<'_>, plan: &Plan<'_>) -> Result<ExitCode> {
    let drifted = plan.changes.names();
    if drifted.is_empty() {
        say!("The configs match the handlers.");
        return Ok(ExitCode::SUCCESS);
    }
    plan.changes.print_diff();
    Err(format!(
        "drifted from the handlers: {}\nRun {}, and commit the result.",
        drifted.join(", "),
        site.invocation("install")
    ))
}

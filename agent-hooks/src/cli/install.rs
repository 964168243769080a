//! `install`.

use super::args::{Flags, Subcommand};
use super::list;
use super::plan;
use super::terminal::{Cell, Tone, say, table, warn};
use crate::handler::Hooks;
use crate::host::{Profile, Scope};
use crate::install::Result;
use crate::install::installation::{Installation, inside};
use crate::install::launcher::build::{self, Publisher};
use crate::install::plan::Plan;
use crate::install::{clash, diagnosis};
use crate::runtime::installed::FOLDER;
use std::process::{Command, ExitCode};

pub(super) const COMMAND: Subcommand = Subcommand {
    help: "\
  install      Build the hooks and wire them into each host's config
      --dry-run      Show the diff and change nothing
      --check        Fail if a config has drifted from the handlers
      --required     Deny tool calls where the hooks cannot be built (undo: --no-required)
      --no-build     Leave the build to the first hook call
      --subfolders   Also run for your own agents that are started in a subfolder
      --renew        Also replace old entries that everyone must then review again",
    switches: &[
        "global",
        "dry-run",
        "check",
        "required",
        "no-required",
        "no-build",
        "subfolders",
        "renew",
    ],
    options: &["host"],
    ..Subcommand::new("install", run)
};

fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    if let Some(problem) = Hooks::link_problem() {
        return Err(problem.to_owned());
    }
    if hooks.select(|_| true).is_empty() {
        return Err(
            "there are no handlers to install; add a `#[hook]` function, \
                    or list its library in `hooks_main!(include = [..])`"
                .to_owned(),
        );
    }
    let installation = flags.installation(hooks)?;
    let is_home = inside(&installation.roots.project, &installation.roots.home)
        .is_some_and(|rest| rest == ".");
    if installation.scope == Scope::Project && is_home {
        return Err(
            "the project here is your home folder, whose configs are for every \
                    project; pass `--global`, or run `git init` in the project"
                .to_owned(),
        );
    }
    let mut plan = Plan::locked(&installation)?;
    if let Some(clash) = clash::find(&installation) {
        return Err(clash.to_string());
    }
    flags
        .chosen()
        .try_for_each(|profile| plan.wire(profile))
        .map_err(|cause| format!("{cause}\nNothing was changed."))?;
    plan.launchers(true)?;
    if flags.has("check") {
        return check(&installation, &plan);
    }
    let relay = flags.relay(&installation)?;
    let relay_plan = relay
        .as_ref()
        .map(|relay| plan_relay(relay, flags))
        .transpose()?;
    if flags.has("dry-run") {
        return plan::preview([plan].into_iter().chain(relay_plan));
    }
    if !flags.has("no-build") {
        // Other commands need not wait for the build, and the new program takes the lock itself.
        drop((plan, relay_plan));
        return build_and_hand_over(&installation, flags);
    }

    let targeted: Vec<_> = flags.targeted(hooks);
    let rows: Vec<_> = targeted
        .iter()
        .map(|profile| summary(&installation, &plan, profile))
        .collect();
    let to_review = |profile: &&&Profile| {
        profile.layout.config.setup.reviews_entries()
            && plan.changes.is_changed(&installation.config(profile))
    };
    let renewed: Vec<_> = targeted
        .iter()
        .filter(to_review)
        .filter(|_| installation.renews)
        .collect();
    let Plan {
        changes,
        mut warnings,
        ..
    } = plan;
    changes.apply()?;
    build::copy_launchers(&installation.dir);
    say!("{}", Tone::Strong.paint("Handlers"));
    list::print(hooks, flags);
    say!(
        "\n{} in {}",
        Tone::Strong.paint("Configs"),
        installation.dir.root.display()
    );
    table(&rows);
    if let Some(relay_plan) = relay_plan {
        say!("\n{}", Tone::Strong.paint("Your relay for subfolders"));
        plan::carry_out([relay_plan])?;
    }
    print_steps(installation.scope, &targeted);
    warnings.extend(renewed.iter().map(|profile| {
        format!(
            "the entries of {} have changed, so tell everyone who uses them to {}",
            profile.host.name(),
            profile
                .layout
                .user_step
                .unwrap_or(profile.layout.project_step)
        )
    }));
    warnings.extend(
        targeted
            .iter()
            .flat_map(|profile| diagnosis::cautions(&installation, profile)),
    );
    if installation.scope == Scope::Project {
        warnings.extend(diagnosis::for_clones(&installation, &targeted));
    }
    warn(&warnings);
    list::warn_of_libraries(hooks);
    Ok(ExitCode::SUCCESS)
}

fn plan_relay<'a>(relay: &'a Installation<'a>, flags: &Flags) -> Result<Plan<'a>> {
    let mut plan = Plan::locked(relay)?;
    let served: Vec<_> = flags
        .chosen()
        .filter(|profile| relay.serves(profile))
        .collect();
    if served.is_empty() && flags.has("subfolders") {
        return Err(
            "these hosts need no `--subfolders`, as they find the project's root by themselves"
                .to_owned(),
        );
    }
    for profile in served {
        // Only `--subfolders` adds a host to the relay.
        if flags.has("subfolders") || plan.leaves_entries(profile) {
            plan.wire(profile)
                .map_err(|cause| format!("{cause}\nNothing was changed."))?;
        }
    }
    plan.launchers(true)?;
    Ok(plan)
}

/// The sources may have changed since this program was built, so the new one writes the configs.
fn build_and_hand_over(installation: &Installation<'_>, flags: &Flags) -> Result<ExitCode> {
    warn(Publisher::new(installation)?.install()?.as_slice());
    let status = Command::new(installation.dir.binary())
        .arg("install")
        .args(&flags.as_given)
        .arg("--no-build")
        .status();
    let status = status.map_err(|error| format!("the new build cannot be run: {error}"))?;
    Ok(ExitCode::from(u8::from(!status.success())))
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

fn summary(
    installation: &Installation<'_>,
    plan: &Plan<'_>,
    profile: &'static Profile,
) -> [Cell; 4] {
    let path = installation.config(profile);
    let state = if plan.changes.is_changed(&path) {
        Cell("written".to_owned(), Some(Tone::Good))
    } else {
        "unchanged".into()
    };
    let events: Vec<_> = installation
        .subscriptions(profile, installation.main_config(profile))
        .iter()
        .map(|subscription| subscription.spec.name)
        .collect();
    [
        profile.host.id().into(),
        state,
        installation.show(&path).into(),
        events.join(", ").into(),
    ]
}

fn check(installation: &Installation<'_>, plan: &Plan<'_>) -> Result<ExitCode> {
    let drifted = plan.changes.names();
    if drifted.is_empty() {
        say!("The configs match the handlers.");
        return Ok(ExitCode::SUCCESS);
    }
    plan::print_diff(plan);
    Err(format!(
        "drifted from the handlers: {}\nRun {}, and commit the result.",
        drifted.join(", "),
        installation.invocation("install")
    ))
}

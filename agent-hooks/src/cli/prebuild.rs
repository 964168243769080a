//! `prebuild`.

use super::args::{Flags, Subcommand};
use super::terminal::{Cell, Tone, say, table, warn};
use crate::handler::Hooks;
use crate::install::Result;
use crate::install::installation::Installation;
use crate::install::prebuilt::{self, Destination, FILE_PLACEHOLDER};
use std::path::Path;
use std::process::ExitCode;

pub(super) const COMMAND: Subcommand = Subcommand {
    help: "\
  prebuild     Publish binaries for teammates who have no Rust
      --target TRIPLE            Build for it, and not for this machine; may be repeated
      --remote NAME              Push to this git remote (default: origin)
      --out DIR --url TEMPLATE   Write files for you to upload to TEMPLATE, which has {file} in it
      --check                    Fail if a lock is behind the sources
      --prune                    Delete the binaries on the remote that no branch or tag needs
      --workflow                 Write a GitHub Actions workflow that builds for five targets",
    switches: &["check", "prune", "workflow"],
    options: &["target", "remote", "out", "url"],
    ..Subcommand::new("prebuild", run)
};

fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let installation = flags.installation(hooks)?;
    if installation.sources.is_none() {
        return Err("`prebuild` needs a crate that is inside this project".to_owned());
    }
    if !installation.dir.launcher().is_file() {
        return Err(format!("first run {}", installation.invocation("install")));
    }
    let targets: Vec<_> = flags.values("target").collect();
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    if let Some(odd) = targets
        .iter()
        .find(|target| !target.contains('-') || !target.chars().all(is_plain))
    {
        return Err(format!(
            "`{odd}` is not a target such as x86_64-unknown-linux-musl"
        ));
    }
    let modes: Vec<_> = COMMAND
        .switches
        .iter()
        .copied()
        .filter(|mode| flags.has(mode))
        .collect();
    match (&modes[..], destination(flags)?) {
        ([], destination) => build(&installation, &targets, &destination)?,
        (["check"], _) => check(&installation, &targets)?,
        (["prune"], Destination::Remote(remote)) => {
            let deleted = prebuilt::prune(&installation, remote)?;
            let rows: Vec<[Cell; 2]> = deleted
                .iter()
                .map(|name| ["deleted".into(), name.into()])
                .collect();
            table(&rows);
            if deleted.is_empty() {
                say!("Every binary on {remote} is still needed.");
            }
        }
        (["workflow"], Destination::Remote(_)) => {
            let path = prebuilt::write_workflow(&installation)?;
            say!(
                "Wrote {}. Commit it, and start its first run by hand.",
                installation.show(&path)
            );
        }
        ([mode], _) => {
            return Err(format!(
                "`--{mode}` is for binaries on a git remote, and takes no `--url`"
            ));
        }
        _ => return Err("give only one of `--check`, `--prune` and `--workflow`".to_owned()),
    }
    Ok(ExitCode::SUCCESS)
}

fn destination(flags: &Flags) -> Result<Destination<'_>> {
    let is_template =
        |url: &str| url.contains(FILE_PLACEHOLDER) && !url.contains(char::is_whitespace);
    match ["remote", "out", "url"].map(|option| flags.values(option).last()) {
        [remote, None, None] => Ok(Destination::Remote(remote.unwrap_or("origin"))),
        [None, Some(folder), Some(url)] if is_template(url) => Ok(Destination::Url {
            folder: Path::new(folder),
            url,
        }),
        [None, Some(_), Some(_)] => Err(format!(
            "`--url` must have {FILE_PLACEHOLDER} where the file's name goes, and no white space"
        )),
        _ => Err("give `--remote`, or else both `--out` and `--url`".to_owned()),
    }
}

fn build(
    installation: &Installation<'_>,
    targets: &[&str],
    destination: &Destination<'_>,
) -> Result<()> {
    let named = targets.iter().copied().map(Some);
    let (mut rows, mut warnings) = (Vec::<[Cell; 2]>::new(), Vec::new());
    for target in named.chain(targets.is_empty().then_some(None)) {
        let made = prebuilt::prebuild(installation, target, destination)?;
        if made.outside > 0 && warnings.is_empty() {
            warnings.push(
                "some sources are outside the project, so the lock cannot show when they change"
                    .to_owned(),
            );
        }
        rows.push([made.target.into(), made.place.into()]);
    }
    say!("{}", Tone::Strong.paint("Prebuilt"));
    table(&rows);
    let locks = installation.show(&prebuilt::folder(installation));
    match destination {
        Destination::Remote(_) => say!("\nCommit {locks}/."),
        Destination::Url { .. } => say!("\nUpload these files, then commit {locks}/."),
    }
    warnings.extend(stale(installation, &[])?);
    warn(&warnings);
    Ok(())
}

/// A line for each lock that is behind the sources: among those of `targets`, or else among all.
fn stale(installation: &Installation<'_>, targets: &[&str]) -> Result<Vec<String>> {
    let locks = match targets {
        [] => prebuilt::locks(installation),
        _ => targets
            .iter()
            .map(|target| prebuilt::lock_of(installation, target))
            .collect(),
    };
    if locks.is_empty() {
        return Err(format!(
            "nothing is prebuilt; run {}",
            installation.invocation("prebuild")
        ));
    }
    let mut lines = Vec::new();
    for lock in locks {
        let (why, shown) = (
            prebuilt::behind(installation, &lock)?,
            installation.show(&lock),
        );
        lines.extend(why.map(|why| format!("{shown} is behind the sources: {why}")));
    }
    Ok(lines)
}

fn check(installation: &Installation<'_>, targets: &[&str]) -> Result<()> {
    let stale = stale(installation, targets)?;
    if stale.is_empty() {
        say!("The prebuilt binaries match the sources.");
        return Ok(());
    }
    let advice = "Run `prebuild` for each of these targets, and commit the result.";
    Err(format!("{}\n{advice}", stale.join("\n")))
}

//! Times a hook's whole process against the cheapest one possible. `docs/performance.md` has the
//! method. The arguments name the parts to run; with none, all of them run.

mod backtest;
mod compare;
mod log;
mod payload;
mod process;
mod program;
mod project;

use compare::{compare, heading, measure, median, row};
use payload::{MIB, Payload};
use program::{Kind, Program, cargo_build};
use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// It is given the project in which the calls are made.
type Part = fn(&Path) -> Result<()>;

const PARTS: &[(&str, Part)] = &[
    ("small", small),
    ("large", large),
    ("installed", installed),
    ("first", first),
    ("growth", growth),
    ("backtest", backtest::backtest),
    ("log", log::log),
    ("build", build),
];
const HARMLESS: &str = "cargo test --workspace";
const HARMFUL: &str = "git push --force";

fn main() -> ExitCode {
    let args: Vec<_> = env::args().skip(1).collect();
    let result = match &args[..] {
        [flag, program, args @ ..] if flag == process::WEIGH => process::weigh(program, args),
        names => run(names),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(names: &[String]) -> Result<()> {
    let known: Vec<_> = PARTS.iter().map(|(name, _)| *name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("`{name}` is not one of: {}", known.join(", ")).into());
    }
    let folder = tempfile::tempdir()?;
    let project = folder.path().canonicalize()?;
    fs::create_dir(project.join("src"))?;
    env::set_current_dir(&project)?;
    succeed(Command::new("git").args(["init", "--quiet"]))?;
    let state = tempfile::tempdir()?;
    // Set here, so that starting a child does not include copying the environment.
    // SAFETY: there is no other thread.
    unsafe {
        env::set_var("CLAUDE_PROJECT_DIR", &project);
        // Each denial is added to the journal.
        env::set_var("XDG_STATE_HOME", state.path());
        // `cargo run` sets it, and the loader's longer search would slow the baseline.
        env::remove_var("LD_LIBRARY_PATH");
    }
    PARTS
        .iter()
        .filter(|(part, _)| names.is_empty() || names.iter().any(|name| name == part))
        .try_for_each(|(_, part)| part(&project))
}

fn everyone(project: &Path) -> Result<Vec<Program>> {
    let mut programs = vec![Program::floor()?];
    programs.extend(Program::static_floor()?);
    programs.push(Program::ours(project)?);
    programs.extend(Program::peers()?);
    Ok(programs)
}

fn small(project: &Path) -> Result<()> {
    let programs = everyone(project)?;
    for (title, payload) in [
        ("Shell call", Payload::shell(project, HARMLESS)?),
        ("Shell call, denied", Payload::shell(project, HARMFUL)?),
        ("Write", Payload::write(project, "src/lib.rs", 600)?),
    ] {
        compare(title, &programs, &payload, 1000)?;
    }
    Ok(())
}

fn large(project: &Path) -> Result<()> {
    let programs = everyone(project)?;
    for (title, file) in [("Write", "src/lib.rs"), ("Write, denied", ".env")] {
        let payload = Payload::write(project, file, 10 * MIB)?;
        compare(title, &programs, &payload, 100)?;
    }
    Ok(())
}

/// The command that `install` gives Claude Code, run as Claude Code runs it.
fn installed(project: &Path) -> Result<()> {
    project::install(project)?;
    let floor = project::quoted(Program::floor()?.path());
    let programs = [
        Program::shell("sh -c floor", Kind::Floor, &floor),
        Program::shell("sh -c installed", Kind::Compiled, &project::entry(project)?),
    ];
    // A launcher that finds no binary passes every call at once, which would look like speed.
    programs[1].time(&Payload::shell(project, HARMFUL)?)?;
    compare(
        "Installed command",
        &programs,
        &Payload::shell(project, HARMLESS)?,
        1000,
    )
}

/// The first guarded call in a fresh clone, which fetches its binary, and in a new worktree.
fn first(project: &Path) -> Result<()> {
    const ROUNDS: usize = 9;
    let scratch = tempfile::tempdir()?;
    let remote = scratch.path().join("remote.git");
    project::publish(project, &remote)?;
    let url = format!("file://{}", remote.display());
    println!("\nFirst guarded call, {ROUNDS} rounds");
    for (name, make) in [
        ("fresh clone", &["clone", "--quiet", &url][..]),
        ("new worktree", &["worktree", "add", "--quiet", "--detach"]),
    ] {
        let mut seconds = Vec::new();
        for round in 0..ROUNDS {
            let checkout = scratch.path().join(format!("{name} {round}"));
            project::git(project, make, &checkout)?;
            let call = project::entry_in(&checkout)?.time(&Payload::shell(&checkout, HARMFUL)?)?;
            if checkout.join(".agent-hooks/fifty/local/target").exists() {
                return Err(format!("a {name} compiled its hooks").into());
            }
            seconds.push(call.seconds);
        }
        println!("  {name:24}{:9.0} ms", median(seconds) * 1e3);
    }
    Ok(())
}

/// Up to the default `max_bytes` of 64 MiB, and past it.
fn growth(project: &Path) -> Result<()> {
    const CAP: usize = 64;
    let (ours, sizes) = (Program::ours(project)?, [8, 16, 32, CAP, CAP + 1, 4 * CAP]);
    let mut payloads = Vec::new();
    for size in sizes {
        payloads.push(Payload {
            denial: (size > CAP).then_some("max_bytes"),
            ..Payload::write(project, "src/lib.rs", size * MIB)?
        });
    }
    let cases: Vec<_> = payloads.iter().map(|payload| (&ours, payload)).collect();
    let costs = measure(&cases, 15)?;
    heading(&format!("Growth, against {} MiB", sizes[0]));
    for (size, cost) in sizes.into_iter().zip(&costs) {
        let verdict = if size > CAP { ", refused" } else { "" };
        row(&format!("{size} MiB{verdict}"), cost, &costs[0]);
    }
    Ok(())
}

fn build(_: &Path) -> Result<()> {
    let target_dir = tempfile::tempdir()?;
    let mut cargo = cargo_build("one", target_dir.path());
    // A caching wrapper would do the work elsewhere, or not at all.
    cargo
        .env("RUSTC_WRAPPER", "")
        .env("RUSTFLAGS", "-Awarnings");
    let run = process::run(cargo.arg("--quiet"), &[])?;
    if run.code != Some(0) {
        return Err(format!("`one` does not build: {}", run.stderr).into());
    }
    println!(
        "\nClean release build of one handler: {:.1} CPU seconds, {:.1} s",
        run.cpu_seconds, run.seconds
    );
    Ok(())
}

fn succeed(command: &mut Command) -> Result<()> {
    if command.status()?.success() {
        Ok(())
    } else {
        Err(format!("{command:?} failed").into())
    }
}

fn bench_dir() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn repository() -> &'static Path {
    bench_dir().parent().expect("it is inside the repository")
}

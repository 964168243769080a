//! `agent-hooks init`, the one command of the separate program.

use crate::files::with_path;
use crate::hosts::IDS;
use crate::manage::Result;
use crate::manage::launch::build::cargo;
use crate::manage::site::{inside, project_root};
use crate::manage::terminal::{finish, note, say};
use lexopt::{Arg, ValueExt};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const HELP: &str = "\
agent-hooks: starts a crate of hooks for coding agents

Usage: agent-hooks init [DIR] [--git URL [--rev REV] | --path FOLDER]

Writes a small hook crate, with a test, in DIR (default: hooks).

Options:
  --git URL        Depend on agent-hooks from this git repository
  --rev REV        ... at this commit or tag
  --path FOLDER    Depend on the agent-hooks package in this folder

With neither, the crate depends on the source that this program was installed from.
All other commands are the new crate's own: run `cargo run -- --help` there.";

/// Where agent-hooks comes from. Never crates.io, where that name is an unrelated crate's.
enum Source {
    Git { url: String, rev: Option<String> },
    Path(PathBuf),
}

/// The `main` of the `agent-hooks` program.
#[must_use]
pub fn init_main() -> ExitCode {
    finish(
        match parse().map_err(|error| format!("{error}; see `agent-hooks --help`")) {
            Ok(Some((folder, source))) => init(&folder, source.unwrap_or_else(own_source)),
            other => other.map(|_| ExitCode::SUCCESS),
        },
    )
}

/// `None` if there was only something to print.
fn parse() -> Result<Option<(PathBuf, Option<Source>)>, lexopt::Error> {
    let (mut is_init, mut folder, mut git, mut rev, mut path) = (false, None, None, None, None);
    let mut parser = lexopt::Parser::from_env();
    while let Some(arg) = parser.next()? {
        match arg {
            Arg::Long("help") | Arg::Short('h') => {
                is_init = false;
                break;
            }
            Arg::Long("version") | Arg::Short('V') => {
                say!("agent-hooks {VERSION}");
                return Ok(None);
            }
            Arg::Long("git") => git = Some(parser.value()?.string()?),
            Arg::Long("rev") => rev = Some(parser.value()?.string()?),
            Arg::Long("path") => path = Some(parser.value()?.into()),
            Arg::Value(word) if !is_init && word == "init" => is_init = true,
            Arg::Value(word) if is_init && folder.is_none() => folder = Some(word.into()),
            _ => return Err(arg.unexpected()),
        }
    }
    if !is_init {
        say!("{HELP}");
        return Ok(None);
    }
    let source = match (git, rev, path) {
        (None, None, None) => None,
        (Some(url), rev, None) => Some(Source::Git { url, rev }),
        (None, None, Some(path)) => Some(Source::Path(path)),
        _ => return Err("give `--git`, with or without `--rev`, or else `--path`".into()),
    };
    Ok(Some((folder.unwrap_or_else(|| "hooks".into()), source)))
}

/// `cargo install` records `"agent-hooks VERSION (git+URL#COMMIT)"` above the folder of programs.
fn own_source() -> Source {
    let installed_from_git = || {
        let record = fs::read_to_string(
            env::current_exe()
                .ok()?
                .parent()?
                .with_file_name(".crates.toml"),
        )
        .ok()?;
        let source = record
            .lines()
            .find_map(|line| line.strip_prefix(&format!("\"agent-hooks {VERSION} (git+")))?;
        let (url, commit) = source.split_once(")\"")?.0.rsplit_once('#')?;
        Some(Source::Git {
            url: url.split('?').next()?.to_owned(),
            rev: Some(commit.to_owned()),
        })
    };
    installed_from_git().unwrap_or_else(|| Source::Path(env!("CARGO_MANIFEST_DIR").into()))
}

fn init(folder: &Path, source: Source) -> Result<ExitCode> {
    let (manifest, main) = (folder.join("Cargo.toml"), folder.join("src/main.rs"));
    if let Some(taken) = [&manifest, &main].into_iter().find(|path| path.exists()) {
        return Err(format!(
            "{} exists already; name another folder",
            taken.display()
        ));
    }
    let source = match source {
        Source::Path(path) => Source::Path(package_folder(&path)?),
        git @ Source::Git { .. } => git,
    };
    let write = |path: &Path, text: &str| {
        let written =
            fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text));
        with_path(path, written).map_err(|error| error.to_string())
    };
    write(
        &main,
        &include_str!("template.rs.in").replace("@HOSTS@", &IDS.join(", ")),
    )?;
    let package = format!(
        "[package]\nname = \"{}\"\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n",
        package_name(folder)
    );
    let text = format!(
        "{package}\n[dependencies]\n{}",
        dependency(&source, folder)?
    );
    write(&manifest, &text)?;
    if !is_workspace_member(folder) {
        write(
            &manifest,
            &format!(
                "{text}\n# This crate is built apart from any workspace around it.\n[workspace]\n"
            ),
        )?;
    }
    if !folder.join(".gitignore").exists() {
        write(&folder.join(".gitignore"), "/target\n")?;
    }
    say!(
        "Wrote a hook crate in {}. Its hooks are in src/main.rs. Next, in that folder:\n",
        folder.display()
    );
    say!(
        "  cargo test              # play the hooks through every host\n  cargo run -- install    # wire them into the hosts"
    );
    Ok(ExitCode::SUCCESS)
}

/// Accepts the package's folder, or the checkout around it.
fn package_folder(path: &Path) -> Result<PathBuf> {
    let package = [path.join("agent-hooks"), path.to_owned()]
        .into_iter()
        .find(|folder| folder.join("Cargo.toml").is_file());
    let package = package.and_then(|folder| std::path::absolute(folder).ok());
    package.ok_or_else(|| {
        format!(
            "the agent-hooks package is not in {}; pass `--git URL` or `--path FOLDER`",
            path.display()
        )
    })
}

/// JSON strings are TOML strings.
fn dependency(source: &Source, folder: &Path) -> Result<String> {
    let package = match source {
        Source::Git { url, rev } => {
            let rev = rev
                .as_ref()
                .map(|rev| format!(", rev = {}", json!(rev)))
                .unwrap_or_default();
            return Ok(format!("agent-hooks = {{ git = {}{rev} }}\n", json!(url)));
        }
        Source::Path(package) => package,
    };
    let root = project_root()?;
    let relative = |target: &Path| {
        let depth = inside(folder, &root)?
            .split('/')
            .filter(|part| *part != ".")
            .count();
        Some("../".repeat(depth) + &inside(target, &root)?)
    };
    if relative(package).is_none() {
        note(
            "warning: the crate depends on agent-hooks by a path on this machine; for a team, use `--git URL`",
        );
    }
    let by_path = |name, target: &Path| {
        format!(
            "{name} = {{ path = {} }}\n",
            json!(relative(target).unwrap_or_else(|| target.display().to_string()))
        )
    };
    // A package made by `cargo package` asks crates.io for its macros.
    let macros = package.with_file_name(format!("agent-hooks-macros-{VERSION}"));
    let patch = macros.is_dir().then(|| {
        format!(
            "\n[patch.crates-io]\n{}",
            by_path("agent-hooks-macros", &macros)
        )
    });
    Ok(by_path("agent-hooks", package) + &patch.unwrap_or_default())
}

/// The folder's name, unless Cargo would refuse that.
fn package_name(folder: &Path) -> String {
    let real = fs::canonicalize(folder).unwrap_or_default();
    let name = real
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    let words: Vec<_> = name
        .split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
        .collect();
    match words.join("-") {
        name if name.is_empty() => "hooks".to_owned(),
        name if name.starts_with(|first: char| first.is_ascii_digit())
            || [
                "agent-hooks",
                "agent_hooks",
                "build",
                "deps",
                "examples",
                "incremental",
            ]
            .contains(&name.as_str()) =>
        {
            format!("my-{name}")
        }
        name => name,
    }
}

/// A workspace whose `members` take the folder in would break on a second root inside it.
fn is_workspace_member(folder: &Path) -> bool {
    let found = cargo()
        .args(["locate-project", "--workspace", "--message-format", "plain"])
        .current_dir(folder)
        .output();
    let root = found
        .ok()
        .filter(|output| output.status.success())
        .map(|output| PathBuf::from(String::from_utf8_lossy(&output.stdout).trim()));
    root.is_some_and(|root| inside(&root, folder).is_none())
}

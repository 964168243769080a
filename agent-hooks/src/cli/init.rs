//! `agent-hooks init`, the one command of the separate program.

use super::terminal::{finish, say, warn};
use crate::install::Result;
use crate::install::scaffold::{self, Source, VERSION};
use lexopt::{Arg, ValueExt};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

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

/// The `main` of the `agent-hooks` program.
#[must_use]
pub fn init_main() -> ExitCode {
    finish(
        match parse().map_err(|error| format!("{error}; see `agent-hooks --help`")) {
            Ok(Some((folder, source))) => init(&folder, source),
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

fn init(folder: &Path, source: Option<Source>) -> Result<ExitCode> {
    warn(&scaffold::write(folder, source)?);
    say!(
        "Wrote a hook crate in {}. Its hooks are in src/main.rs. Next, in that folder:\n",
        folder.display()
    );
    say!("  cargo test              # play the hooks through every host");
    say!("  cargo run -- install    # wire them into the hosts");
    Ok(ExitCode::SUCCESS)
}

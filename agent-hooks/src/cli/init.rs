//! The separate program `agent-hooks`. It has `init`, and hands other commands to the launchers.

use super::terminal::{Tone, finish, say, warn};
use crate::install::installation::project_root;
use crate::install::scaffold::{self, Source, VERSION};
use crate::install::{Result, launcher};
use lexopt::{Arg, ValueExt};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const HELP: &str = "\
agent-hooks: starts a crate of hooks for coding agents

Usage: agent-hooks init [DIR] [--git URL [--rev REV] | --path FOLDER]
       agent-hooks COMMAND [ARGUMENT]...

`init` writes a small hook crate, with a test, in DIR (default: hooks).

Options:
  --git URL        Depend on agent-hooks from this git repository
  --rev REV        ... at this commit or tag
  --path FOLDER    Depend on the agent-hooks package in this folder

With neither, the crate depends on the source that this program was installed from.

Any other command, such as `doctor` or `help`, is run by each hook crate that is installed in this
project, or with `--global` for you.";

/// The `main` of the `agent-hooks` program.
#[must_use]
pub fn init_main() -> ExitCode {
    let words: Vec<_> = env::args_os().skip(1).collect();
    if words
        .first()
        .is_some_and(|first| first != "init" && !first.as_encoded_bytes().starts_with(b"-"))
    {
        return finish(forward(&words));
    }
    finish(
        match parse().map_err(|error| format!("{error}; see `agent-hooks --help`")) {
            Ok(Some((folder, source))) => init(&folder, source),
            other => other.map(|_| ExitCode::SUCCESS),
        },
    )
}

fn forward(words: &[OsString]) -> Result<ExitCode> {
    let root = if words.iter().any(|word| word == "--global") {
        env::home_dir().ok_or("the home folder is unknown; set HOME")?
    } else {
        project_root()?
    };
    let launchers = launcher::all_in(&root);
    if launchers.is_empty() {
        return Err(format!(
            "no hook crate is installed in {}; see `agent-hooks --help`",
            root.display()
        ));
    }
    let (has_headings, mut code) = (launchers.len() > 1, ExitCode::SUCCESS);
    for (name, mut launcher) in launchers {
        if has_headings {
            say!("{}", Tone::Strong.paint(&name));
        }
        let status = launcher.args(words).status();
        if !status
            .map_err(|error| format!("the launcher of `{name}` cannot be run: {error}"))?
            .success()
        {
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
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

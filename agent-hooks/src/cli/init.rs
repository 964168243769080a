//! The separate program `agent-hooks`. It has `init`, and hands other commands to the launchers.

use super::terminal::{Tone, finish, say, warn};
use crate::host::Profile;
use crate::host::registry::{self, Targets};
use crate::install::installation::project_root;
use crate::install::scaffold::{self, Source, VERSION};
use crate::install::{Result, launcher};
use lexopt::{Arg, ValueExt};
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

const HELP: &str = "\
agent-hooks: starts a crate of hooks for coding agents

Usage: agent-hooks init [DIR] [--hosts ID,ID..] [--git URL [--rev REV] | --path FOLDER]
       agent-hooks COMMAND [ARGUMENT]...

`init` writes a small hook crate, with a test, in DIR (default: hooks).

Options:
  --hosts ID,ID..  The agents that the hooks are for (default: those whose config or program is found)
  --git URL        Depend on agent-hooks from this git repository
  --rev REV        ... at this commit or tag
  --path FOLDER    Depend on the agent-hooks package in this folder

With neither `--git` nor `--path`, the crate depends on the source that this program was installed from.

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
            Ok(Some(request)) => init(request),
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

/// What `init` was asked for.
struct Request {
    folder: PathBuf,
    source: Option<Source>,
    /// Empty if none is named.
    hosts: Vec<&'static Profile>,
}

/// `None` if there was only something to print.
fn parse() -> Result<Option<Request>, lexopt::Error> {
    let mut hosts = Vec::new();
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
            Arg::Long("hosts") => {
                for id in parser.value()?.string()?.split(',') {
                    hosts.push(registry::named(&id.trim().to_ascii_lowercase())?);
                }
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
    Ok(Some(Request {
        folder: folder.unwrap_or_else(|| "hooks".into()),
        source,
        hosts,
    }))
}

fn init(request: Request) -> Result<ExitCode> {
    let hosts = if request.hosts.is_empty() {
        scaffold::default_hosts()?
    } else {
        Targets::of(request.hosts)
    };
    warn(&scaffold::write(&request.folder, request.source, hosts)?);
    say!(
        "Wrote a hook crate in {}, for {}.",
        request.folder.display(),
        hosts.ids()
    );
    say!(
        "Its hooks and that list are in src/main.rs. Add any agent that your team uses. Next, in that folder:\n"
    );
    say!("  cargo test              # play the hooks through every host");
    say!("  cargo run -- install    # wire them into the hosts");
    Ok(ExitCode::SUCCESS)
}

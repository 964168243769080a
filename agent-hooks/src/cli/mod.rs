//! The commands that every hook binary has: their arguments and their output, and nothing else.

mod args;
mod backtest;
mod doctor;
mod help;
mod init;
mod install;
mod list;
mod log;
mod plan;
mod prebuild;
mod publish;
mod rule;
mod status;
mod terminal;
mod trial;
mod uninstall;

pub use init::init_main;

use crate::handler::Hooks;
use crate::install::Result;
use crate::support::text::is_near;
use args::{Flags, Subcommand};
use std::ffi::OsString;
use std::process::ExitCode;

static SUBCOMMANDS: &[Subcommand] = &[
    install::COMMAND,
    uninstall::COMMAND,
    status::COMMAND,
    doctor::COMMAND,
    prebuild::COMMAND,
    list::COMMAND,
    trial::COMMAND,
    log::COMMAND,
    backtest::COMMAND,
    rule::COMMAND,
    publish::COMMAND,
    Subcommand {
        takes_words: true,
        ..Subcommand::new("help", |hooks, _| Ok(help::help(hooks, SUBCOMMANDS)))
    },
    Subcommand::new("--version", |hooks, _| Ok(help::version(hooks))),
];

/// Runs the command that the first of `words` names. `None` if it names none.
pub(crate) fn run(hooks: &Hooks, words: &[OsString]) -> Option<ExitCode> {
    let (first, rest) = words.split_first()?;
    let name = match first.to_str()? {
        "--help" | "-h" => "help",
        "-V" => "--version",
        name => name,
    };
    let result = match SUBCOMMANDS.iter().find(|command| command.name == name) {
        Some(command) => command.run(hooks, rest),
        None => Err(format!(
            "there is no command `{name}`; did you mean `{}`?",
            mistyped(name, rest)?
        )),
    };
    Some(terminal::finish(result))
}

/// The command that `word` is a typo for. An entry that was written by hand may have a stray word
/// too, and must still reach the guards, so one that names its event is never taken for a command.
fn mistyped(word: &str, rest: &[OsString]) -> Option<&'static str> {
    let mut rest = rest.iter().map(|word| word.as_encoded_bytes());
    if word.starts_with('-') || rest.any(|word| word.starts_with(b"--event")) {
        return None;
    }
    SUBCOMMANDS
        .iter()
        .map(|command| command.name)
        .find(|name| is_near(word, name))
}

/// For a person who started the binary with `words` that name no command.
pub(crate) fn explain(hooks: &Hooks, words: &[OsString]) -> ExitCode {
    match words.first() {
        Some(word) if !word.as_encoded_bytes().starts_with(b"-") => terminal::finish(Err(format!(
            "there is no command `{}`; see `{} --help`",
            word.display(),
            hooks.name
        ))),
        _ => help::help(hooks, SUBCOMMANDS),
    }
}

impl Subcommand {
    fn run(&self, hooks: &Hooks, words: &[OsString]) -> Result<ExitCode> {
        let parsed = Flags::parse(self, words)
            .map_err(|error| format!("{error}; see `{} --help`", hooks.name))?;
        let Some(flags) = parsed else {
            return Ok(help::help(hooks, SUBCOMMANDS));
        };
        let mut hosts = flags.hosts.iter();
        match hosts.find(|profile| !hooks.targets.contains(profile)) {
            // A host that is no longer a target may still have entries to remove.
            Some(profile) if self.name != "uninstall" => Err(format!(
                "{} is not a target; `{}` targets {}",
                profile.host,
                hooks.name,
                hooks.targets.ids()
            )),
            _ => (self.action)(hooks, &flags),
        }
    }
}

//! The command line of the commands.

use super::Result;
use super::commands::{doctor, install, list, rule, status, trial, uninstall};
use super::launch::build;
use super::terminal::say;
use crate::adapter::Profile;
use crate::handler::Hooks;
use crate::hosts::{ALL, IDS, registry};
use lexopt::{Arg, ValueExt};
use std::ffi::OsString;
use std::process::ExitCode;

pub(super) struct Command {
    name: &'static str,
    flags: &'static [&'static str],
    takes_words: bool,
    action: fn(&Hooks, &Flags) -> Result<ExitCode>,
}

const COMMANDS: &[Command] = &[
    Command::new(
        "install",
        &[
            "global",
            "host",
            "dry-run",
            "check",
            "required",
            "no-required",
            "no-build",
        ],
        install::run,
    ),
    Command::new("uninstall", &["global", "host", "dry-run"], uninstall::run).with_words(),
    Command::new("status", &["global", "host", "json"], status::run),
    Command::new("doctor", &["global", "host"], doctor::run),
    Command::new("list", &["host", "json"], list::run),
    Command::new("try", &["host"], trial::run).with_words(),
    Command::new("rule", &["global", "host", "dry-run", "force"], rule::run).with_words(),
    // For the launchers, which have a new build put itself in place.
    Command::new("--publish", &[], build::publish_command).with_words(),
    Command::new("help", &[], |hooks, _| Ok(help(hooks))).with_words(),
    Command::new("--version", &[], |hooks, _| {
        say!(
            "{} {} (agent-hooks {})",
            hooks.name,
            hooks.version,
            env!("CARGO_PKG_VERSION")
        );
        Ok(ExitCode::SUCCESS)
    }),
];

#[derive(Default)]
pub(super) struct Flags {
    switches: Vec<&'static str>,
    /// Empty means all.
    pub(super) hosts: Vec<&'static Profile>,
    pub(super) words: Vec<String>,
    pub(super) as_given: Vec<OsString>,
}

impl Flags {
    pub(super) fn has(&self, switch: &str) -> bool {
        self.switches.contains(&switch)
    }

    /// The hosts that the command is about, targeted or not.
    pub(super) fn chosen(&self) -> impl Iterator<Item = &'static Profile> {
        ALL.iter().copied().filter(|profile| self.includes(profile))
    }

    pub(super) fn includes(&self, profile: &Profile) -> bool {
        self.hosts.is_empty() || self.hosts.iter().any(|chosen| chosen.host == profile.host)
    }
}

impl Command {
    const fn new(
        name: &'static str,
        flags: &'static [&'static str],
        action: fn(&Hooks, &Flags) -> Result<ExitCode>,
    ) -> Self {
        Self {
            name,
            flags,
            takes_words: false,
            action,
        }
    }

    const fn with_words(self) -> Self {
        Self {
            takes_words: true,
            ..self
        }
    }

    pub(super) fn named(word: &str) -> Option<&'static Self> {
        let name = match word {
            "--help" | "-h" => "help",
            "-V" => "--version",
            name => name,
        };
        COMMANDS.iter().find(|command| command.name == name)
    }

    pub(super) fn run(&self, hooks: &Hooks, words: &[OsString]) -> Result<ExitCode> {
        let parsed = self
            .parse(words)
            .map_err(|error| format!("{error}; see `{} --help`", hooks.name))?;
        let Some(flags) = parsed else {
            return Ok(help(hooks));
        };
        // A host that is no longer a target may still have entries to remove.
        match flags
            .hosts
            .iter()
            .find(|profile| !hooks.targets.contains(profile))
        {
            Some(profile) if self.name != "uninstall" => Err(format!(
                "{} is not a target; `{}` targets {}",
                profile.host,
                hooks.name,
                hooks.targets.ids()
            )),
            _ => (self.action)(hooks, &flags),
        }
    }

    /// `None` if help was asked for.
    fn parse(&self, words: &[OsString]) -> Result<Option<Flags>, lexopt::Error> {
        let mut flags = Flags {
            as_given: words.to_vec(),
            ..Flags::default()
        };
        let mut parser = lexopt::Parser::from_args(words);
        while let Some(arg) = parser.next()? {
            match arg {
                Arg::Long("help") | Arg::Short('h') => return Ok(None),
                Arg::Value(word) if self.takes_words => flags.words.push(word.string()?),
                Arg::Long("host") if self.flags.contains(&"host") => {
                    let id = parser.value()?.string()?;
                    let unknown = || format!("`{id}` is not one of the hosts {}", IDS.join(", "));
                    flags.hosts.push(registry::find(&id).ok_or_else(unknown)?);
                }
                Arg::Long(name) => flags.switches.push(
                    self.flags
                        .iter()
                        .find(|known| **known == name)
                        .ok_or_else(|| arg.unexpected())?,
                ),
                _ => return Err(arg.unexpected()),
            }
        }
        Ok(Some(flags))
    }
}

pub(super) fn help(hooks: &Hooks) -> ExitCode {
    let (name, hosts) = (hooks.name, hooks.targets.ids());
    say!(
        "\
{name}: hooks for {hosts}

Usage: {name} COMMAND [--host ID] [--global]
       {name} [--host ID] [--event NAME] [--exit-codes uniform] < PAYLOAD

Commands:
  install      Build the hooks and wire them into each host's config
      --dry-run      Show the diff and change nothing
      --check        Fail if a config has drifted from the handlers
      --required     Deny tool calls where the hooks cannot be built (undo: --no-required)
      --no-build     Leave the build to the first hook call
  uninstall    Take them out again (--dry-run)
      NAME           Those of a crate that has been renamed or deleted
  status       Show whether each host is installed, stale or absent (--json)
  doctor       Find what would keep the hooks from running
  list         Show the handlers (--json)
  try          Play something through every host, and show the answers
      shell COMMAND | write PATH [TEXT] | edit PATH [OLD NEW] | read PATH
      prompt TEXT | stop | start | payload FILE_OR_FOLDER
  rule         Manage the crate's instructions for the model
      list | add [NAME]... | remove [NAME]...   (--dry-run, --force)

Options:
  --host ID    Only this host; may be repeated
  --global     The user's own configs, and not the project's

Environment:
  AGENT_HOOKS=off           Run no handler
  AGENT_HOOKS_DEBUG=1       Say on stderr how a payload was read
  AGENT_HOOKS_RECORD=DIR    Save every payload, for `try` and for tests
  AGENT_HOOKS_STATE_DIR=DIR Keep state and logs there
  AGENT_HOOKS_NO_BUILD=1    Have the launcher start no build"
    );
    ExitCode::SUCCESS
}

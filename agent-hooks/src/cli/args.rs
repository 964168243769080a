//! A command's flags and words.

use crate::handler::Hooks;
use crate::host::{ALL, Profile, Scope, registry};
use crate::install::Result;
use crate::install::installation::Installation;
use lexopt::{Arg, ValueExt};
use std::ffi::OsString;
use std::process::ExitCode;

/// A command, and what it accepts.
pub(super) struct Subcommand {
    pub(super) name: &'static str,
    /// Its lines in `--help`. Empty if it is not listed there.
    pub(super) help: &'static str,
    /// The flags that stand alone. `agent-hooks` finds the user's own crates by `--global` and passes
    /// it on, so a command that suits them takes it even if it changes nothing.
    pub(super) switches: &'static [&'static str],
    /// The flags that take a value.
    pub(super) options: &'static [&'static str],
    pub(super) takes_words: bool,
    pub(super) action: Action,
}

type Action = fn(&Hooks, &Flags) -> Result<ExitCode>;

impl Subcommand {
    /// A command that takes no arguments.
    pub(super) const fn new(name: &'static str, action: Action) -> Self {
        Self {
            name,
            help: "",
            switches: &[],
            options: &[],
            takes_words: false,
            action,
        }
    }
}

#[derive(Default)]
pub(super) struct Flags {
    switches: Vec<&'static str>,
    values: Vec<(&'static str, String)>,
    /// Empty means all.
    pub(super) hosts: Vec<&'static Profile>,
    pub(super) words: Vec<String>,
    pub(super) as_given: Vec<OsString>,
}

impl Flags {
    /// `None` if help was asked for.
    pub(super) fn parse(
        command: &Subcommand,
        words: &[OsString],
    ) -> Result<Option<Self>, lexopt::Error> {
        let mut flags = Self {
            as_given: words.to_vec(),
            ..Self::default()
        };
        let mut parser = lexopt::Parser::from_args(words);
        while let Some(arg) = parser.next()? {
            match arg {
                Arg::Long("help") | Arg::Short('h') => return Ok(None),
                Arg::Value(word) if command.takes_words => flags.words.push(word.string()?),
                Arg::Long("host") if command.options.contains(&"host") => {
                    flags
                        .hosts
                        .push(registry::named(&parser.value()?.string()?)?);
                }
                Arg::Long(name)
                    if let Some(known) = command.options.iter().find(|it| **it == name) =>
                {
                    flags.values.push((known, parser.value()?.string()?));
                }
                Arg::Long(name) => {
                    let known = command.switches.iter().find(|known| **known == name);
                    flags.switches.push(known.ok_or_else(|| arg.unexpected())?);
                }
                _ => return Err(arg.unexpected()),
            }
        }
        Ok(Some(flags))
    }

    pub(super) fn has(&self, switch: &str) -> bool {
        self.switches.contains(&switch)
    }

    /// Each value that was given for `option`, in order.
    pub(super) fn values(&self, option: &str) -> impl Iterator<Item = &str> {
        let given = self.values.iter().filter(move |(name, _)| *name == option);
        given.map(|(_, value)| value.as_str())
    }

    /// The hosts that the command is about, targeted or not.
    pub(super) fn chosen(&self) -> impl Iterator<Item = &'static Profile> {
        ALL.iter().copied().filter(|profile| self.includes(profile))
    }

    /// The hosts that the command is about, and that the crate targets.
    pub(super) fn targeted(&self, hooks: &Hooks) -> Vec<&'static Profile> {
        self.chosen()
            .filter(|profile| hooks.targets.contains(profile))
            .collect()
    }

    pub(super) fn includes(&self, profile: &Profile) -> bool {
        self.hosts.is_empty() || self.hosts.iter().any(|chosen| chosen.host == profile.host)
    }

    /// The installation that the command is about, as the flags would have it.
    pub(super) fn installation<'a>(&self, hooks: &'a Hooks) -> Result<Installation<'a>> {
        let scope = if self.has("global") {
            Scope::User
        } else {
            Scope::Project
        };
        let mut installation = Installation::open(hooks, scope)?;
        installation.required =
            self.has("required") || (installation.required && !self.has("no-required"));
        installation.renews = self.has("renew");
        Ok(installation)
    }

    /// The project's relay for subfolders, if the command is about it or the user has installed it.
    pub(super) fn relay<'a>(
        &self,
        installation: &Installation<'a>,
    ) -> Result<Option<Installation<'a>>> {
        if !self.has("subfolders") {
            return Ok(installation.installed_relay());
        }
        let relay = installation.to_relay();
        relay.map(Some).ok_or_else(|| {
            "`--subfolders` is for a project in a git repository; global hooks run in every folder".to_owned()
        })
    }
}

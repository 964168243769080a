//! A command's flags and words.

use crate::handler::Hooks;
use crate::host::{ALL, IDS, Profile, Scope, registry};
use crate::install::Result;
use crate::install::installation::Installation;
use lexopt::{Arg, ValueExt};
use std::ffi::OsString;

/// What a command accepts.
#[derive(Clone, Copy)]
pub(super) struct Syntax {
    pub(super) flags: &'static [&'static str],
    pub(super) takes_words: bool,
}

#[derive(Default)]
pub(super) struct Flags {
    switches: Vec<&'static str>,
    /// Empty means all.
    pub(super) hosts: Vec<&'static Profile>,
    pub(super) words: Vec<String>,
    pub(super) as_given: Vec<OsString>,
}

impl Flags {
    /// `None` if help was asked for.
    pub(super) fn parse(syntax: Syntax, words: &[OsString]) -> Result<Option<Self>, lexopt::Error> {
        let mut flags = Self {
            as_given: words.to_vec(),
            ..Self::default()
        };
        let mut parser = lexopt::Parser::from_args(words);
        while let Some(arg) = parser.next()? {
            match arg {
                Arg::Long("help") | Arg::Short('h') => return Ok(None),
                Arg::Value(word) if syntax.takes_words => flags.words.push(word.string()?),
                Arg::Long("host") if syntax.flags.contains(&"host") => {
                    let id = parser.value()?.string()?;
                    let unknown = || format!("`{id}` is not one of the hosts {}", IDS.join(", "));
                    flags.hosts.push(registry::find(&id).ok_or_else(unknown)?);
                }
                Arg::Long(name) => {
                    let known = syntax.flags.iter().find(|known| **known == name);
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
        Ok(installation)
    }
}

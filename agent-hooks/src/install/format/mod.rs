//! Brings one crate's entries in one config to what is wanted, and touches nothing else.

mod file;
mod json;
mod toml_program;
mod toml_tables;

pub(super) use json::pretty;

use super::Result;
use super::ledger::Additions;
use crate::event::Host;
use crate::host::{ConfigEntry, Format};
use crate::support::json::Node;

/// An entry that a config should have.
pub(super) struct WantedEntry {
    pub(super) event: &'static str,
    pub(super) matcher: Option<&'static str>,
    pub(super) entry: Node,
}

/// Whose entries they are, and where.
#[derive(Clone, Copy)]
pub(super) struct Identity<'a> {
    pub(super) host: Host,
    pub(super) owner: &'a str,
    /// The config's path from the project's root, with `/` between its parts. `None` for the user's own.
    pub(super) in_project: Option<&'a str>,
}

/// What one crate wants of a config.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub(super) wanted: &'a [WantedEntry],
    /// Tells the crate's entries from everybody else's.
    pub(super) is_ours: &'a dyn Fn(&ConfigEntry) -> bool,
}

/// A config after [`sync`].
#[derive(Default)]
pub(super) struct Synced {
    pub(super) text: String,
    /// Whether another program's entry moved up.
    pub(super) moved_others: bool,
    /// The wanted events that can have only one hook and already have another program's, each with
    /// the command that could not be set.
    pub(super) taken: Vec<(&'static str, String)>,
}

/// `additions` records what had to be added besides entries, so that it can be taken away again.
pub(super) fn sync(
    format: Format,
    text: &str,
    additions: &mut Additions,
    goal: Goal<'_>,
    identity: Identity<'_>,
) -> Result<Synced> {
    match format {
        Format::Generated { template } => file::sync(template, text, additions, goal, identity),
        Format::Json(format) => json::sync(format, text, additions, goal),
        Format::TomlProgram { key } => toml_program::sync(key, text, goal),
        Format::TomlTables { .. } => toml_tables::sync(format, text, goal),
    }
}

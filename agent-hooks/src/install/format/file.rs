//! A JavaScript file that is generated whole, for one crate.

use super::{Goal, Identity, Synced, WantedEntry, pretty};
use crate::host::{Format, SHIM_MARK, SHIM_VERSION};
use crate::install::Result;
use crate::install::launcher::scripts::fill_in;
use crate::install::ledger::Additions;
use crate::support::json::Object;
use crate::support::json::file::BOM;
use crate::support::text::newline_of;
use std::path::Path;

/// Replaces or removes the file if it is this crate's, and leaves any other alone.
pub(super) fn sync(
    template: &'static str,
    text: &str,
    additions: &mut Additions,
    goal: Goal<'_>,
    identity: Identity<'_>,
) -> Result<Synced> {
    let present = Format::Generated { template }.parse(Path::new(""), text)?;
    let is_ours = present.entries.iter().any(goal.is_ours);
    let text = if goal.wanted.is_empty() {
        // An empty module would stop a host, so the file goes even if no record says that we made it.
        additions.made |= is_ours;
        if is_ours { "" } else { text }.to_owned()
    } else if is_ours || text.is_empty() {
        // Git or an editor may have saved it in another way.
        let bom: String = text.chars().take(1).filter(|first| *first == BOM).collect();
        bom + &generate(template, goal.wanted, identity).replace('\n', newline_of(text))
    } else {
        return Err(
            "`install` did not write this file for this crate; rename or remove it".to_owned(),
        );
    };
    Ok(Synced {
        text,
        ..Synced::default()
    })
}

/// The first line says whose file it is. It is a comment, so that a formatter leaves it as it is.
fn generate(template: &str, wanted: &[WantedEntry], identity: Identity<'_>) -> String {
    let Identity {
        host,
        owner,
        in_project,
    } = identity;
    let identity = Object::new()
        .with("version", SHIM_VERSION)
        .with("host", host.id())
        .with("owner", owner);
    let names: Vec<_> = wanted.iter().map(|one| one.event).collect();
    let entries = wanted.iter().map(|one| (one.event, one.entry.clone()));
    let installed = identity
        .clone()
        .maybe("file", in_project)
        .with("events", Object(entries.collect()));
    let installed = pretty(installed);
    format!(
        "{SHIM_MARK}{}\n// Passes events to the hooks of `{owner}`. `install` writes this file, and overwrites edits.\n{}",
        identity.with("events", names),
        fill_in(template, |_| installed.trim_end().to_owned()),
    )
}

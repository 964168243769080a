//! `--publish FOLDER`, with which a launcher has a binary of the crate put the right one in place.
//!
//! Committed launchers call it, so its arguments must keep their meaning.

use super::args::{Flags, Subcommand};
use crate::handler::Hooks;
use crate::install::Result;
use crate::install::installation::Installation;
use crate::install::launcher::build::Publisher;
use std::process::ExitCode;

pub(super) const COMMAND: Subcommand = Subcommand {
    switches: &["stored", "compile", "last"],
    options: &["fetched"],
    takes_words: true,
    ..Subcommand::new("--publish", run)
};

fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let local = flags.words.first().map_or("", String::as_str);
    let installation = Installation::of_launcher(hooks, local.as_ref())?;
    let publisher = Publisher::new(&installation)?;
    if let Some(lock) = flags.values("fetched").last() {
        publisher.fetched(lock.as_ref())?;
    } else if flags.has("last") {
        publisher.last()?;
    } else if flags.has("compile") || !publisher.stored()? {
        if flags.has("stored") {
            return Ok(ExitCode::FAILURE);
        }
        publisher.compile()?;
    }
    Ok(ExitCode::SUCCESS)
}

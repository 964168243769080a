//! `status`.

use super::args::{Flags, Subcommand};
use super::terminal::{Cell, Tone, say, table};
use crate::handler::Hooks;
use crate::install::Result;
use crate::install::launcher::freshness::{Freshness, freshness};
use crate::install::plan::{ConfigStatus, config_status};
use crate::runtime::is_switched_off;
use serde_json::json;
use std::process::ExitCode;

pub(super) const COMMAND: Subcommand = Subcommand {
    help: "status       Show whether each host is installed, stale or absent (--json)",
    switches: &["global", "json"],
    options: &["host"],
    ..Subcommand::new("status", run)
};

fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let installation = flags.installation(hooks)?;
    let (mut rows, mut hosts) = (Vec::new(), Vec::new());
    for profile in flags.targeted(hooks) {
        let (word, tone, detail) = match config_status(&installation, profile) {
            ConfigStatus::Installed => ("installed", Tone::Good, None),
            ConfigStatus::Stale(detail) => ("stale", Tone::Caution, Some(detail)),
            ConfigStatus::Unreadable(cause) => ("stale", Tone::Bad, Some(cause)),
            ConfigStatus::Absent => ("absent", Tone::Bad, None),
        };
        let (id, config) = (
            profile.host.id(),
            installation.show(&installation.config(profile)),
        );
        hosts.push(json!({ "host": id, "status": word, "config": config, "detail": detail }));
        rows.push([
            id.into(),
            Cell(word.to_owned(), Some(tone)),
            detail.unwrap_or(config).into(),
        ]);
    }
    let (binary, tone) = match freshness(&installation) {
        Freshness::Current => ("current", Tone::Good),
        Freshness::Stale => ("outdated", Tone::Caution),
        Freshness::Missing => ("missing", Tone::Bad),
    };
    if flags.has("json") {
        let status = json!({ "version": 1, "name": hooks.name, "hosts": hosts, "binary": binary, "required": installation.required, "off": is_switched_off() });
        say!("{status:#}");
        return Ok(ExitCode::SUCCESS);
    }
    rows.push([
        "binary".into(),
        Cell(binary.to_owned(), Some(tone)),
        installation.show(&installation.dir.binary()).into(),
    ]);
    table(&rows);
    if is_switched_off() {
        say!(
            "{}",
            Tone::Bad.paint("AGENT_HOOKS=off is set, so no handler runs.")
        );
    }
    Ok(ExitCode::SUCCESS)
}

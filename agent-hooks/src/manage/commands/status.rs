//! `status`.

use super::plan::{Standing, standing};
use crate::handler::Hooks;
use crate::manage::Result;
use crate::manage::cli::Flags;
use crate::manage::launch::freshness::{Freshness, freshness};
use crate::manage::site::Site;
use crate::manage::terminal::{Cell, Tone, say, table};
use crate::run::is_switched_off;
use serde_json::json;
use std::process::ExitCode;

pub(in crate::manage) fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let site = Site::open(hooks, flags)?;
    let (mut rows, mut hosts) = (Vec::new(), Vec::new());
    for profile in hooks
        .targets
        .iter()
        .filter(|profile| flags.includes(profile))
    {
        let (word, tone, detail) = match standing(&site, profile) {
            Standing::Installed => ("installed", Tone::Good, None),
            Standing::Stale(detail) => ("stale", Tone::Caution, Some(detail)),
            Standing::Unreadable(cause) => ("stale", Tone::Bad, Some(cause)),
            Standing::Absent => ("absent", Tone::Bad, None),
        };
        let (id, config) = (profile.host.id(), site.show(&site.config(profile)));
        hosts.push(json!({ "host": id, "status": word, "config": config, "detail": detail }));
        rows.push([
            id.into(),
            Cell(word.to_owned(), Some(tone)),
            detail.unwrap_or(config).into(),
        ]);
    }
    let (binary, tone) = match freshness(&site) {
        Freshness::Current => ("current", Tone::Good),
        Freshness::Stale => ("outdated", Tone::Caution),
        Freshness::Missing => ("missing", Tone::Bad),
    };
    if flags.has("json") {
        let status = json!({ "version": 1, "name": hooks.name, "hosts": hosts, "binary": binary, "required": site.required, "off": is_switched_off() });
        say!("{status:#}");
        return Ok(ExitCode::SUCCESS);
    }
    rows.push([
        "binary".into(),
        Cell(binary.to_owned(), Some(tone)),
        site.show(&site.home.binary()).into(),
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

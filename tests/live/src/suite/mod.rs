//! The cases: one for each claim in the capability tables, and more for behaviour outside them.

mod background;
mod census;
mod events;
mod failures;
mod history;
mod installs;
mod natives;
mod output;
mod paths;
mod played;
mod project;
mod tools;
mod trigger;
mod verbs;

use std::fmt;

use crate::Host;
use crate::table::{Claim, Row, Table};

/// The claims that cannot be set off headless, each with the reason. The page quotes it.
const EXEMPTIONS: &[(&str, &str)] = &[];

/// Plays a case, and panics if it fails.
type Play = Box<dyn Fn() + Sync>;

/// One test on one host.
pub struct Case {
    /// The host's id and what is tested. The case for a [`Claim`] is named after it.
    pub name: String,
    play: Play,
}

impl Case {
    fn new(name: &impl ToString, play: Play) -> Self {
        let name = name.to_string();
        Self { name, play }
    }

    /// Runs the host and checks the effects.
    ///
    /// # Panics
    ///
    /// If the case fails.
    pub fn play(&self) {
        (self.play)();
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

/// A test that is not about one claim: its name, its hosts and its body.
type Extra = (&'static str, &'static [Host], fn(Host));

/// Every case. Listing them starts nothing.
#[must_use]
pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (host, table) in runnable() {
        let mut add = |claim: Claim, play: Option<Play>| {
            cases.extend(play.map(|play| Case::new(&claim, play)));
        };
        for row in &table.rows {
            let fires = match row.event {
                Some(_) => events::case(host, row),
                None => natives::case(host, &row.name),
            };
            add(table.fires(row), fires);
            for verb in &row.verbs {
                add(table.honours(row, verb), verbs::case(host, row, verb));
            }
        }
        for tool in &table.tools {
            add(table.reports(tool), tools::case(host, tool));
        }
        cases.extend(paths::cases(host));
        let extras = [
            events::EXTRAS,
            verbs::EXTRAS,
            tools::EXTRAS,
            background::EXTRAS,
            census::EXTRAS,
            output::EXTRAS,
            paths::EXTRAS,
            failures::EXTRAS,
            installs::EXTRAS,
            history::EXTRAS,
        ];
        for (name, hosts, play) in extras.concat() {
            if hosts.contains(&host) {
                let name = format!("{}::{name}", host.id());
                cases.push(Case::new(&name, Box::new(move || play(host))));
            }
        }
    }
    cases
}

fn runnable() -> impl Iterator<Item = (Host, Table)> {
    let tables = Table::all().into_iter();
    tables.filter_map(|table| Some((Host::with_id(&table.id)?, table)))
}

/// The rows of a host's table that arrive as unified events.
fn unified_rows(host: Host) -> impl Iterator<Item = Row> {
    let tables = runnable().filter(move |(other, _)| *other == host);
    let rows = tables.flat_map(|(_, table)| table.rows);
    rows.filter(|row| row.event.is_some())
}

/// Why a claim has no case, if that is listed.
#[must_use]
pub fn exemption(claim: &Claim) -> Option<&'static str> {
    let name = claim.to_string();
    let listed = EXEMPTIONS.iter().find(|(exempt, _)| *exempt == name);
    listed.map(|(_, reason)| *reason)
}

/// Whether one of these cases proves the claim.
#[must_use]
pub fn proves(cases: &[Case], claim: &Claim) -> bool {
    let name = claim.to_string();
    cases.iter().any(|case| case.name == name)
}

/// Checks that each claim about a host that can be run has either a case or an exemption.
///
/// # Errors
///
/// With the claims that have neither, and the exemptions that are not needed.
pub fn check_coverage(cases: &[Case]) -> Result<(), String> {
    let mut open: Vec<_> = runnable().flat_map(|(_, table)| table.claims()).collect();
    open.retain(|claim| !proves(cases, claim));
    let bare = open.iter().filter(|claim| exemption(claim).is_none());
    let needless = EXEMPTIONS
        .iter()
        .filter(|(exempt, _)| !open.iter().any(|claim| claim.to_string() == *exempt));
    let problems: Vec<_> = bare
        .map(|claim| format!("{claim} has no case: add one, or a reason to `EXEMPTIONS`"))
        .chain(needless.map(|(exempt, _)| format!("{exempt} needs no entry in `EXEMPTIONS`")))
        .collect();
    if problems.is_empty() {
        Ok(())
    } else {
        Err(format!(
            "{}\nSee tests/live/README.md.",
            problems.join("\n")
        ))
    }
}

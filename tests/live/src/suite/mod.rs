//! The cases: one for each claim in the capability tables, and more for behaviour outside them.

mod asides;
mod background;
mod census;
mod errands;
mod events;
mod failures;
mod history;
mod installs;
mod natives;
mod output;
mod paths;
mod played;
mod project;
mod shared;
mod signs;
mod tools;
mod trial;
mod trigger;
mod verbs;

use std::fmt;

use crate::Host;
use crate::table::{Claim, Table};

/// The claims that cannot be set off headless, each with the reason. The page quotes it.
const EXEMPTIONS: &[(&str, &str)] = &[
    (
        "claude::native::TeammateIdle::fires",
        "Headless, Claude Code forms no team. Asked for a teammate, it starts an ordinary subagent.",
    ),
    ("opencode2::PostToolUseFailure::fires", ONLY_IN_ONE),
    ("opencode2::PostToolUseFailure::context", ONLY_IN_ONE),
    ("opencode2::PostToolUseFailure::halt", ONLY_IN_ONE),
];

const ONLY_IN_ONE: &str =
    "OpenCode 2 does not send it: all its failures arrive as in the next row.";

/// Plays a case, and panics if it fails.
type Play = Box<dyn Fn() + Sync>;

/// One test on one host.
pub struct Case {
    /// The host's label and what is tested. The case for a [`Claim`] is named after it.
    pub name: String,
    /// The host that it runs.
    pub host: Host,
    play: Play,
}

impl Case {
    fn new(host: Host, name: &str, play: Play) -> Self {
        let name = format!("{}::{name}", host.label());
        Self { name, host, play }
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

/// A test that is not about one claim: its name, the hosts that it is for, and its body.
type Extra = (&'static str, fn(Host) -> bool, fn(Host));

const ALL: fn(Host) -> bool = |_| true;

/// Every case. Listing them starts nothing.
#[must_use]
pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (host, table) in runnable() {
        let mut add = |claim: Claim, play: Option<Play>| {
            let name = claim.case_name(host);
            if exemption(&name).is_none() {
                cases.extend(play.map(|play| Case { name, host, play }));
            }
        };
        for row in &table.rows {
            let fires = match row.event {
                Some(_) => events::case(host, row),
                None => natives::case(host, &row.name),
            };
            add(Claim::fires(row), fires);
            for verb in &row.verbs {
                add(Claim::honours(row, verb), verbs::case(host, row, verb));
            }
        }
        for tool in &table.tools {
            add(Claim::reports(tool), tools::case(host, tool));
        }
        cases.extend(verbs::other_cases(host));
        cases.extend(paths::cases(host));
        let extras = [
            events::EXTRAS,
            verbs::EXTRAS,
            tools::EXTRAS,
            background::EXTRAS,
            errands::EXTRAS,
            census::EXTRAS,
            output::EXTRAS,
            paths::EXTRAS,
            failures::EXTRAS,
            installs::EXTRAS,
            history::EXTRAS,
        ];
        for (name, is_for, play) in extras.concat() {
            if is_for(host) {
                cases.push(Case::new(host, name, Box::new(move || play(host))));
            }
        }
    }
    cases
}

/// Deletes the folders that the cases have shared.
pub fn clean_up() {
    project::FIRST_INSTALLS.clear();
}

fn runnable() -> impl Iterator<Item = (Host, &'static Table)> {
    let tables = Table::all().iter();
    tables.flat_map(|table| Host::with_id(&table.id).map(move |host| (host, table)))
}

/// Why there is no case of this name, if that is listed.
#[must_use]
pub fn exemption(name: &str) -> Option<&'static str> {
    let listed = EXEMPTIONS.iter().find(|(exempt, _)| *exempt == name);
    listed.map(|(_, reason)| *reason)
}

/// Whether one of these cases has this name.
#[must_use]
pub fn has_case(cases: &[Case], name: &str) -> bool {
    cases.iter().any(|case| case.name == name)
}

/// Checks that each claim about a host that can be run has either a case or an exemption.
///
/// # Errors
///
/// With the claims that have neither, and the exemptions that are not needed.
pub fn check_coverage(cases: &[Case]) -> Result<(), String> {
    let mut open = Vec::new();
    for (host, table) in runnable() {
        open.extend(table.claims().iter().map(|claim| claim.case_name(host)));
    }
    open.retain(|name| !has_case(cases, name));
    let bare = open.iter().filter(|name| exemption(name).is_none());
    let needless = EXEMPTIONS
        .iter()
        .filter(|(exempt, _)| !open.iter().any(|name| name == exempt));
    let problems: Vec<_> = bare
        .map(|name| format!("{name} has no case: add one, or a reason to `EXEMPTIONS`"))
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

//! `docs/capabilities.md`, made from the tables, the cases and the pinned versions.

use crate::Host;
use crate::suite::{self, Case};
use crate::table::{Claim, Row, Table};

/// The command that writes the page.
pub const REGENERATE: &str =
    "CAPABILITIES=overwrite cargo test --package agent-hooks-live --test capabilities";

/// The page, with each claim that these cases do not prove marked as such.
#[must_use]
pub fn render(cases: &[Case]) -> String {
    let tables = Table::all();
    let mut page = Page {
        cases,
        reasons: Vec::new(),
    };
    let sections: Vec<_> = tables.iter().map(|table| page.section(table)).collect();
    let parts = [
        ("{regenerate}", REGENERATE.to_owned()),
        ("{hosts}", hosts(tables)),
        ("{events}", events(tables)),
        ("{tools}", tools(tables)),
        ("{sections}", sections.join("\n\n")),
        ("{reasons}", page.footnotes()),
    ];
    let template = include_str!("page.md").to_owned();
    let filled = parts
        .into_iter()
        .fold(template, |text, (slot, part)| text.replace(slot, &part));
    format!("{}\n", filled.trim_end())
}

struct Page<'a> {
    cases: &'a [Case],
    /// Why some claims are not run, in the order of their footnotes.
    reasons: Vec<&'static str>,
}

impl Page<'_> {
    /// All that one host's table says.
    fn section(&mut self, table: &Table) -> String {
        let (unified, native): (Vec<_>, Vec<_>) =
            table.rows.iter().partition(|row| row.event.is_some());
        let lines: Vec<_> = unified.iter().map(|row| self.line(table, row)).collect();
        let mut parts = vec![
            format!("## {}", table.name),
            grid(&["Event", "Verbs", "Notes"], lines),
        ];

        let tools = table.tools.iter();
        let tools =
            tools.map(|tool| format!("`{tool}`{}", self.mark(table, &Claim::reports(tool))));
        parts.push(format!("Tools: {}.", tools.collect::<Vec<_>>().join(", ")));

        if !native.is_empty() {
            let name =
                |row: &&Row| format!("`{}`{}", row.name, self.mark(table, &Claim::fires(row)));
            let names: Vec<_> = native.iter().map(name).collect();
            parts.push(format!("Native events: {}.", names.join(", ")));
        }
        let note = |row: &&Row| Some(format!("- `{}`: {}", row.name, row.note.as_ref()?));
        let notes: Vec<_> = native.iter().filter_map(note).collect();
        parts.extend((!notes.is_empty()).then(|| notes.join("\n")));
        parts.join("\n\n")
    }

    fn line(&mut self, table: &Table, row: &Row) -> Vec<String> {
        let event = row.event.as_deref().unwrap_or_default();
        let name = match (row.by_hand, event == row.name) {
            (true, _) => format!("`{event}`, by hand as `{}`", row.name),
            (false, true) => format!("`{event}`"),
            (false, false) => format!("`{event}`, as `{}`", row.name),
        };
        let mark = self.mark(table, &Claim::fires(row));
        let mut verbs = Vec::new();
        for verb in &row.verbs {
            // A verb gets a mark only where its event's does not already say the same.
            let own = self.mark(table, &Claim::honours(row, verb));
            verbs.push(format!("`{verb}`{}", if own == mark { "" } else { &own }));
        }
        verbs.extend(row.lost.iter().map(|verb| format!("~~`{verb}`~~ (lost)")));
        let verbs = if verbs.is_empty() {
            "–".into()
        } else {
            verbs.join(", ")
        };
        vec![name + &mark, verbs, row.note.clone().unwrap_or_default()]
    }

    /// Nothing if the suite proves the claim, or does not run the host at all.
    fn mark(&mut self, table: &Table, claim: &Claim) -> String {
        let has_majors = Host::with_id(&table.id).count() > 1;
        let mut marks = String::new();
        for host in Host::with_id(&table.id) {
            let name = claim.case_name(host);
            if suite::has_case(self.cases, &name) {
                continue;
            }
            let version = has_majors.then(|| format!(" on {}", host.pinned_version()));
            let footnote = suite::exemption(&name).map(|reason| self.footnote(reason));
            let [version, footnote] = [version, footnote].map(Option::unwrap_or_default);
            marks = format!("{marks} (*not run{version}*{footnote})");
        }
        marks
    }

    fn footnote(&mut self, reason: &'static str) -> String {
        if !self.reasons.contains(&reason) {
            self.reasons.push(reason);
        }
        let earlier = self.reasons.iter().take_while(|other| **other != reason);
        format!("[^{}]", earlier.count() + 1)
    }

    fn footnotes(&self) -> String {
        let reasons = self.reasons.iter().zip(1..);
        let lines: Vec<_> = reasons.map(|(text, n)| format!("[^{n}]: {text}")).collect();
        lines.join("\n")
    }
}

fn hosts(tables: &[Table]) -> String {
    let lines = tables.iter().map(|table| {
        let versions: Vec<_> = Host::with_id(&table.id).map(Host::pinned_version).collect();
        let versions = if versions.is_empty() {
            "not run".into()
        } else {
            versions.join(" and ")
        };
        let anchor = table.name.to_lowercase().replace(' ', "-");
        let link = format!("[{}](#{anchor})", table.name);
        vec![link, format!("`{}`", table.id), versions]
    });
    grid(&["Host", "In `hosts = [..]`", "Version run"], lines)
}

fn events(tables: &[Table]) -> String {
    by_host("Event", tables, |table| {
        let rows = table.rows.iter().filter(|row| !row.by_hand);
        rows.filter_map(|row| row.event.clone()).collect()
    })
}

fn tools(tables: &[Table]) -> String {
    by_host("Tool", tables, |table| table.tools.clone())
}

/// A line for each subject that some host has, and a column for each host.
fn by_host(heading: &str, tables: &[Table], subjects_of: fn(&Table) -> Vec<String>) -> String {
    let columns: Vec<_> = tables.iter().map(subjects_of).collect();
    let mut subjects = Vec::new();
    for subject in columns.iter().flatten() {
        if !subjects.contains(&subject) {
            subjects.push(subject);
        }
    }
    let ids = tables.iter().map(|table| table.id.as_str());
    let headings: Vec<_> = [heading].into_iter().chain(ids).collect();
    let lines = subjects.iter().map(|subject| {
        let cell = |column: &Vec<_>| {
            if column.contains(*subject) {
                "✓"
            } else {
                "–"
            }
            .into()
        };
        let cells = columns.iter().map(cell);
        [format!("`{subject}`")].into_iter().chain(cells).collect()
    });
    grid(&headings, lines)
}

fn grid(headings: &[&str], lines: impl IntoIterator<Item = Vec<String>>) -> String {
    let head = [
        format!("| {} |", headings.join(" | ")),
        format!("|{}", "---|".repeat(headings.len())),
    ];
    let body = lines
        .into_iter()
        .map(|cells| format!("| {} |", cells.join(" | ")));
    head.into_iter().chain(body).collect::<Vec<_>>().join("\n")
}

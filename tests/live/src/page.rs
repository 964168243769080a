//! `docs/capabilities.md`, made from the tables, the cases and the pinned versions.

use crate::Host;
use crate::suite::{self, Case};
use crate::table::{Claim, Row, Table};

/// The command that writes the page.
pub const REGENERATE: &str =
    "CAPABILITIES=overwrite cargo test --package agent-hooks-live --test capabilities";

const SOURCED: &str = "sourced only";

/// The page, with the claims that these cases prove marked as run.
#[must_use]
pub fn render(cases: &[Case]) -> String {
    let tables = Table::all();
    let mut page = Page {
        cases,
        notes: Vec::new(),
    };
    let parts = [
        ("{regenerate}", REGENERATE.to_owned()),
        ("{hosts}", hosts(&tables)),
        ("{events}", page.events(&tables)),
        ("{tools}", page.tools(&tables)),
        ("{by_hand}", page.by_hand(&tables)),
        ("{natives}", page.natives(&tables)),
        ("{notes}", page.footnotes()),
    ];
    let template = include_str!("page.md").to_owned();
    parts
        .into_iter()
        .fold(template, |text, (slot, part)| text.replace(slot, &part))
}

struct Page<'a> {
    cases: &'a [Case],
    notes: Vec<String>,
}

impl Page<'_> {
    fn events(&mut self, tables: &[Table]) -> String {
        let events = distinct(
            tables
                .iter()
                .flat_map(|table| &table.rows)
                .filter_map(|row| row.event.as_ref()),
        );
        by_host("Event", &events, tables, |table, event| {
            let rows = table.rows.iter();
            let rows = rows.filter(|row| row.event.as_ref() == Some(event) && !row.by_hand);
            let parts: Vec<_> = rows.map(|row| self.event(table, row)).collect();
            parts.join("<br><br>")
        })
    }

    fn event(&mut self, table: &Table, row: &Row) -> String {
        let is_renamed = row.event.as_ref() != Some(&row.name);
        let name = is_renamed.then(|| format!("as `{}`<br>", row.name));
        let (verbs, mark) = (self.verbs(table, row), self.row_mark(table, row));
        format!("{}{verbs}<br>{mark}", name.unwrap_or_default())
    }

    /// A verb gets a mark of its own only if the suite runs its event but not the verb.
    fn verbs(&mut self, table: &Table, row: &Row) -> String {
        let is_event_run = suite::proves(self.cases, &table.fires(row));
        let mut verbs = Vec::new();
        for verb in &row.verbs {
            let claim = table.honours(row, verb);
            verbs.push(if is_event_run && !suite::proves(self.cases, &claim) {
                format!("`{verb}` ({})", self.mark(table, &claim))
            } else {
                format!("`{verb}`")
            });
        }
        verbs.extend(row.lost.iter().map(|verb| format!("~~`{verb}`~~ (lost)")));
        if verbs.is_empty() {
            "no reply".into()
        } else {
            verbs.join(", ")
        }
    }

    fn tools(&mut self, tables: &[Table]) -> String {
        let tools = distinct(tables.iter().flat_map(|table| &table.tools));
        by_host("Tool", &tools, tables, |table, tool| {
            if table.tools.contains(tool) {
                self.mark(table, &table.reports(tool))
            } else {
                String::new()
            }
        })
    }

    fn by_hand(&mut self, tables: &[Table]) -> String {
        let lines = rows_where(tables, |row| row.by_hand).map(|(table, row)| {
            vec![
                table.name.clone(),
                format!("`{}`", row.name),
                format!("`{}`", row.event.as_deref().unwrap_or("Native")),
                self.verbs(table, row),
                self.row_mark(table, row),
            ]
        });
        grid(
            &["Host", "Its event", "Arrives as", "Verbs", "Evidence"],
            lines,
        )
    }

    fn natives(&mut self, tables: &[Table]) -> String {
        let lines = rows_where(tables, |row| row.event.is_none()).map(|(table, row)| {
            let name = format!("`{}`", row.name);
            vec![table.name.clone(), name, self.row_mark(table, row)]
        });
        grid(&["Host", "Event", "Evidence"], lines)
    }

    fn row_mark(&mut self, table: &Table, row: &Row) -> String {
        self.mark(table, &table.fires(row)) + &self.footnote(row.note.as_deref())
    }

    fn mark(&mut self, table: &Table, claim: &Claim) -> String {
        match Host::with_id(&table.id).filter(|_| suite::proves(self.cases, claim)) {
            Some(host) => format!("*run, {}*", host.pinned_version()),
            None => format!("*{SOURCED}*{}", self.footnote(suite::exemption(claim))),
        }
    }

    fn footnote(&mut self, note: Option<&str>) -> String {
        note.map_or_else(String::new, |note| {
            self.notes.push(note.into());
            format!("[^{}]", self.notes.len())
        })
    }

    fn footnotes(&self) -> String {
        let notes = self.notes.iter().zip(1..);
        let lines: Vec<_> = notes.map(|(note, n)| format!("[^{n}]: {note}")).collect();
        lines.join("\n")
    }
}

fn hosts(tables: &[Table]) -> String {
    let lines = tables.iter().map(|table| {
        let version = Host::with_id(&table.id).map_or("not run".into(), Host::pinned_version);
        vec![table.name.clone(), format!("`{}`", table.id), version]
    });
    grid(&["Host", "In `hosts = [..]`", "Version run"], lines)
}

fn rows_where(tables: &[Table], test: fn(&Row) -> bool) -> impl Iterator<Item = (&Table, &Row)> {
    let rows = tables
        .iter()
        .flat_map(|table| table.rows.iter().map(move |row| (table, row)));
    rows.filter(move |(_, row)| test(row))
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let mut distinct = Vec::new();
    for name in names {
        if !distinct.contains(&name) {
            distinct.push(name);
        }
    }
    distinct
}

/// A line for each subject and a column for each host. An empty cell means that the host lacks it.
fn by_host(
    heading: &str,
    subjects: &[&String],
    tables: &[Table],
    mut cell: impl FnMut(&Table, &String) -> String,
) -> String {
    let names = tables.iter().map(|table| table.name.as_str());
    let headings: Vec<_> = [heading].into_iter().chain(names).collect();
    let lines = subjects.iter().map(|subject| {
        let cells = tables.iter().map(|table| cell(table, subject));
        let cells = cells.map(|cell| if cell.is_empty() { "–".into() } else { cell });
        [format!("`{subject}`")].into_iter().chain(cells).collect()
    });
    grid(&headings, lines)
}

fn grid(headings: &[&str], lines: impl Iterator<Item = Vec<String>>) -> String {
    let head = [
        format!("| {} |", headings.join(" | ")),
        format!("|{}", "---|".repeat(headings.len())),
    ];
    let body = lines.map(|cells| format!("| {} |", cells.join(" | ")));
    head.into_iter().chain(body).collect::<Vec<_>>().join("\n")
}

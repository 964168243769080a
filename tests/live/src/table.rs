//! The adapters' capability tables, and the claims that they make.

use std::fmt;

use serde_json::Value;

use crate::model::items;

/// One host's table.
#[derive(Debug)]
pub struct Table {
    /// The name that `--host` takes.
    pub id: String,
    /// The host's name for people.
    pub name: String,
    /// The portable tools that it reports.
    pub tools: Vec<String>,
    /// The built-in tools that the adapter has classified, under the names that hooks see.
    pub native_tools: Vec<String>,
    /// Its events.
    pub rows: Vec<Row>,
}

/// One of a host's own events.
#[derive(Clone, Debug)]
pub struct Row {
    /// The unified event that it arrives as, if there is one.
    pub event: Option<String>,
    /// The host's name for it.
    pub name: String,
    /// Whether `install` leaves it to be wired by hand.
    pub by_hand: bool,
    /// The verbs that the host honours in a reply.
    pub verbs: Vec<String>,
    /// The verbs that still compile, though the host no longer honours them.
    pub lost: Vec<String>,
    /// What a user should know.
    pub note: Option<String>,
}

/// Something that a table says of its host, written as the name of the case that would prove it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim(String);

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Table {
    /// Every host's, in the registry's order.
    #[must_use]
    pub fn all() -> Vec<Self> {
        let tables = agent_hooks::__private::capabilities();
        items(&tables).iter().map(Self::read).collect()
    }

    fn read(table: &Value) -> Self {
        let row = |row: &Value| Row {
            event: Some(text(&row["event"])).filter(|event| event != "Native"),
            name: text(&row["name"]),
            by_hand: row["wiring"] == "ByHand",
            verbs: list(&row["verbs"], text),
            lost: list(&row["lost"], text),
            note: row["note"].as_str().map(String::from),
        };
        Self {
            id: text(&table["id"]),
            name: text(&table["name"]),
            tools: list(&table["tools"], text),
            native_tools: items(&table["native_tools"]).iter().map(text).collect(),
            rows: list(&table["rows"], row),
        }
    }

    /// That this event fires, with the right data.
    #[must_use]
    pub fn fires(&self, row: &Row) -> Claim {
        self.honours(row, "fires")
    }

    /// That this verb has its effect on this event.
    #[must_use]
    pub fn honours(&self, row: &Row, verb: &str) -> Claim {
        let Self { id, .. } = self;
        Claim(match (&row.event, &row.name) {
            (Some(event), name) if event == name => format!("{id}::{event}::{verb}"),
            (Some(event), name) => format!("{id}::{event}({name})::{verb}"),
            (None, name) => format!("{id}::native::{name}::{verb}"),
        })
    }

    /// That a filter on this tool sees its calls.
    #[must_use]
    pub fn reports(&self, tool: &str) -> Claim {
        Claim(format!("{}::tool::{tool}", self.id))
    }

    /// All that the compile-time checks rely on: the unified events, their verbs, and the tools.
    #[must_use]
    pub fn claims(&self) -> Vec<Claim> {
        let mut claims = Vec::new();
        for row in self.rows.iter().filter(|row| row.event.is_some()) {
            claims.push(self.fires(row));
            claims.extend(row.verbs.iter().map(|verb| self.honours(row, verb)));
        }
        claims.extend(self.tools.iter().map(|tool| self.reports(tool)));
        claims
    }
}

// Both panic, because a field that was renamed must not read as "claims nothing".
fn text(value: &Value) -> String {
    value.as_str().expect("the field is a string").into()
}

fn list<T>(value: &Value, read: impl Fn(&Value) -> T) -> Vec<T> {
    let items = value.as_array().expect("the field is an array");
    items.iter().map(read).collect()
}

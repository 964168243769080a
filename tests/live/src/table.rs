//! The adapters' capability tables, and the claims that they make.

use std::sync::LazyLock;

use serde_json::Value;

use crate::Host;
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

/// Something that a table says of its host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim(String);

impl Claim {
    /// That this event fires, with the right data.
    #[must_use]
    pub fn fires(row: &Row) -> Self {
        Self::honours(row, "fires")
    }

    /// That this verb has its effect on this event.
    #[must_use]
    pub fn honours(row: &Row, verb: &str) -> Self {
        Self(match (&row.event, &row.name) {
            (Some(event), name) if event == name => format!("{event}::{verb}"),
            (Some(event), name) => format!("{event}({name})::{verb}"),
            (None, name) => format!("native::{name}::{verb}"),
        })
    }

    /// That a filter on this tool sees its calls.
    #[must_use]
    pub fn reports(tool: &str) -> Self {
        Self(format!("tool::{tool}"))
    }

    /// The name of the case that would prove it on this host.
    #[must_use]
    pub fn case_name(&self, host: Host) -> String {
        format!("{}::{}", host.label(), self.0)
    }
}

impl Table {
    /// Every host's, in the registry's order.
    #[must_use]
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Table>> = LazyLock::new(|| {
            let tables = agent_hooks::__private::capabilities();
            list(&tables, Table::read)
        });
        &ALL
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

    /// All that the compile-time checks rely on: the events, their verbs, and the tools.
    #[must_use]
    pub fn claims(&self) -> Vec<Claim> {
        let mut claims = Vec::new();
        for row in &self.rows {
            claims.push(Claim::fires(row));
            claims.extend(row.verbs.iter().map(|verb| Claim::honours(row, verb)));
        }
        claims.extend(self.tools.iter().map(|tool| Claim::reports(tool)));
        claims
    }
}

/// What the host's table says, by which cases choose their hosts.
impl Host {
    pub(crate) fn table(self) -> &'static Table {
        let table = Table::all().iter().find(|table| table.id == self.id());
        table.expect("every host that is run has an adapter")
    }

    /// The rows that arrive as unified events, each with that event.
    pub(crate) fn unified_rows(self) -> impl Iterator<Item = (&'static str, &'static Row)> {
        let rows = self.table().rows.iter();
        rows.filter_map(|row| Some((row.event.as_deref()?, row)))
    }

    pub(crate) fn row(self, event: &str) -> Option<&'static Row> {
        let found = self.unified_rows().find(|(other, _)| *other == event);
        found.map(|(_, row)| row)
    }

    pub(crate) fn fires(self, event: &str) -> bool {
        self.row(event).is_some()
    }

    pub(crate) fn honours(self, event: &str, verb: &str) -> bool {
        self.row(event)
            .is_some_and(|row| row.verbs.iter().any(|own| own == verb))
    }

    /// Droid has subagents too, but they need its daemon, and that needs an account.
    pub(crate) fn runs_subagents(self) -> bool {
        self != Self::Droid && self.table().tools.iter().any(|tool| tool == "Agent")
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

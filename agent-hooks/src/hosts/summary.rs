//! The capability tables as JSON, from which the docs and the conformance tests are generated.

use super::ALL;
use crate::adapter::{Profile, Row};
use crate::event::Kind;
use crate::reply::Verb;
use serde_json::{Value, json};

/// One object for each host.
#[must_use]
pub fn capabilities() -> Value {
    ALL.iter().map(|profile| host(profile)).collect()
}

fn host(profile: &Profile) -> Value {
    json!({
        "id": profile.host.id(),
        "name": profile.host.name(),
        "tools": profile.tools.iter().map(|tool| format!("{tool:?}")).collect::<Value>(),
        "rows": profile.rows.iter().map(|found| row(profile, found)).collect::<Value>(),
    })
}

fn row(profile: &Profile, row: &Row) -> Value {
    let names = |verbs: &[Verb]| verbs.iter().map(|verb| verb.name()).collect::<Value>();
    // Only an event's first row decides what compiles.
    let is_first = row.event == Kind::Native
        || profile
            .row(row.event)
            .is_some_and(|first| first.name == row.name);
    json!({
        "event": row.event.name(),
        "name": row.name,
        "first": is_first,
        "wiring": format!("{:?}", row.wiring),
        "verbs": names(row.verbs),
        "lost": names(row.lost),
        "note": row.note,
    })
}

//! The capability tables as JSON, from which the docs and the conformance tests are generated.

use super::{ALL, BuiltIn, EventSpec, Profile, Wiring};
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
        "native_tools": profile.built_ins.iter().flat_map(BuiltIn::names).collect::<Value>(),
        "rows": profile.events.iter().map(|spec| event(profile, spec)).collect::<Value>(),
    })
}

fn event(profile: &Profile, spec: &EventSpec) -> Value {
    let names = |verbs: &[Verb]| verbs.iter().map(|verb| verb.name()).collect::<Value>();
    // Only the first event of a kind decides what compiles.
    let is_first = spec.kind == Kind::Native
        || profile
            .event(spec.kind)
            .is_some_and(|first| first.name == spec.name);
    json!({
        "event": spec.kind.name(),
        "name": spec.name,
        "first": is_first,
        "wiring": match spec.wiring {
            Wiring::Entry => "Entry",
            Wiring::ByHand => "ByHand",
            Wiring::OwnConfig(_) => "OwnConfig",
        },
        "verbs": names(spec.verbs),
        "lost": names(spec.lost),
        "note": spec.note,
    })
}

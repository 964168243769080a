//! What handlers see of each host's payloads.

use crate::{REPORTER, Seen, rows};
use agent_hooks_tests::{HOSTS, Payload, Sandbox, fixture, fixtures};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Writes an event in the notation of `decoding.txt`.
fn summary(event: &Value) -> String {
    const BARE: [&str; 7] = [
        "event",
        "agent_type",
        "tool",
        "source",
        "trigger",
        "paths",
        "edits",
    ];
    const QUOTED: [&str; 6] = ["command", "reason", "prompt", "said", "kind", "message"];
    if event.is_null() {
        return "-".to_owned();
    }
    let values = BARE.iter().flat_map(|key| {
        event[key]
            .as_array()
            .into_iter()
            .flatten()
            .chain([&event[key]])
    });
    let bare = values.filter_map(Value::as_str).map(str::to_owned);
    let retry = (event["retry"] == true).then(|| "retry".to_owned());
    let quoted = QUOTED
        .iter()
        .map(|key| &event[key])
        .filter(|value| !value.is_null());
    bare.chain(retry)
        .chain(quoted.map(Value::to_string))
        .collect::<Vec<_>>()
        .join(" ")
}

fn expected() -> BTreeMap<String, &'static str> {
    let (mut table, mut host) = (BTreeMap::new(), "");
    for row in rows(include_str!("decoding.txt")) {
        match row.split_once(" | ") {
            Some((names, seen)) => table.extend(
                names
                    .split(' ')
                    .map(|name| (format!("{host}/{name}"), seen)),
            ),
            None => host = row.trim_matches(['[', ']']),
        }
    }
    table
}

#[test]
fn every_fixture_is_detected_and_decoded() {
    let (sandbox, table) = (Sandbox::default(), expected());
    for host in HOSTS {
        for name in fixtures(host) {
            let ran = sandbox.hook(REPORTER).run(fixture(&name));
            let event = Seen::from(ran.passes(host)).event;
            let native = name.split(['/', '.']).nth(1).unwrap();
            let wanted = table
                .get(name.trim_end_matches(".camel"))
                .unwrap_or(&native);
            let found = summary(&event);
            match wanted.strip_suffix("..") {
                Some(start) => assert!(found.starts_with(start), "{name}: {found}"),
                None => assert_eq!(found, *wanted, "{name}"),
            }
            if !event.is_null() {
                assert_eq!(
                    (&event["host"], &event["native_name"]),
                    (&json!(host.id), &json!(native)),
                    "{name}"
                );
                assert_eq!(event["raw"], Payload::fixture(&name).0, "{name}");
                assert_eq!(
                    event["session_id"] == "",
                    host.events_without_session.contains(&native),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn the_table_names_only_fixtures() {
    let all: Vec<_> = HOSTS.iter().flat_map(fixtures).collect();
    for name in expected().keys() {
        assert!(all.contains(name), "{name}");
    }
}

/// Checks some of what the accessors give for each fixture.
#[track_caller]
pub(crate) fn assert_accessors(cases: &[(&str, Value)]) {
    for (name, wanted) in cases {
        let event = Seen::of(fixture(name)).event;
        for (key, value) in wanted.as_object().unwrap() {
            assert_eq!(event.get(key), Some(value), "{name}: {key}");
        }
    }
}

/// A patch, and what handlers see of a call that applies it.
pub(crate) const PATCH: &str = "*** Begin Patch\n*** Delete File: .env\n*** End Patch";
pub(crate) const DELETES: &str = r#"PreToolUse Edit .env Delete(.env -"" +"")"#;

/// Changes some fields of each fixture, and checks what handlers see, in the notation of `decoding.txt`.
#[track_caller]
pub(crate) fn assert_changed_fixtures(cases: &[(&str, Value, &str)]) {
    for (name, changes, wanted) in cases {
        let fields = changes.as_object().unwrap().iter();
        let payload = fields.fold(Payload::fixture(name), |payload, (path, value)| {
            payload.with(path, value.clone())
        });
        assert_eq!(
            summary(&Seen::of(payload).event),
            *wanted,
            "{name} with {changes}"
        );
    }
}

#[test]
fn the_last_message_comes_from_the_transcript_only_if_the_payload_has_none() {
    let sandbox = Sandbox::default();
    let line = |role: &str, text: &str| json!({ "type": role, "message": { "content": [{ "type": "text", "text": text }] } });
    sandbox.write(
        "log.jsonl",
        format!(
            "{}\n{}\n{{\"cut",
            line("assistant", "old"),
            line("user", "thanks")
        ),
    );
    let stop =
        Payload::of("claude", "Stop").with("transcript_path", sandbox.path("log.jsonl").to_str());
    assert_eq!(
        Seen::of(stop.clone().with("last_assistant_message", "new")).event["said"],
        "new"
    );
    assert_eq!(
        Seen::of(stop.without("last_assistant_message")).event["said"],
        "old"
    );
}

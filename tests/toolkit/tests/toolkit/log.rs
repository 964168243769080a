use crate::support::{Bench, RACERS, json_lines};
use serde_json::json;
use std::collections::BTreeSet;
use std::{fs, io};

#[test]
fn parallel_appends_lose_nothing() {
    let bench = Bench::new();
    bench.race(|number| format!("log {number}"));
    let lines = json_lines(&bench.state().join("data/toolkit-tests/deep/log.jsonl"));
    let distinct: BTreeSet<_> = lines
        .iter()
        .map(|line| (line["writer"].as_str(), line["line"].as_u64()))
        .collect();
    assert_eq!((lines.len(), distinct.len()), (10 * RACERS, 10 * RACERS));
    assert!(
        lines
            .iter()
            .all(|line| line["version"] == 1 && line["time"].is_string())
    );
}

#[test]
fn a_torn_line_does_not_spoil_the_next() {
    let bench = Bench::new();
    bench.write("log", r#"{"version":1,"ti"#);
    let file = bench.project().join("log");
    bench
        .event()
        .log(&file)
        .version(3)
        .append(&json!({}))
        .unwrap();
    let text = fs::read_to_string(file).unwrap();
    let (torn, next) = text.split_once('\n').unwrap();
    assert_eq!(torn, r#"{"version":1,"ti"#);
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(next).unwrap()["version"],
        3
    );
}

#[test]
fn a_record_is_an_object_that_leaves_our_fields_alone() {
    let bench = Bench::new();
    let event = bench.event();
    for record in [
        json!("text"),
        json!([1]),
        json!({ "version": 2 }),
        json!({ "time": 0 }),
    ] {
        assert_eq!(
            event.log("log").append(&record).unwrap_err().kind(),
            io::ErrorKind::InvalidInput
        );
    }
    assert!(!event.data_dir().exists());
}

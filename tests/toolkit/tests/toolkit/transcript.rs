use crate::support::Bench;
use agent_hooks::Host;
use serde_json::{Value, json};

fn last_message(host: Host, event: &str, mut payload: Value, transcript: &str) -> Option<String> {
    let bench = Bench::new();
    bench.write("transcript.jsonl", transcript);
    payload["transcript_path"] = json!(bench.project().join("transcript.jsonl"));
    bench
        .stop(host, event, &payload)
        .last_message()
        .map(str::to_owned)
}

const CLAUDE: &str = r#"{"type":"assistant","message":{"content":[{"type":"text","text":"first"}]}}
{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"old"}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{}}]}}
{"type":"user","message":{"content":[{"type":"text","text":"the user's"}]}}
{"type":"assistant","message":{"content":[{"type":"text","text":"half writ"#;

const CURSOR: &str = r#"{"role":"assistant","message":{"content":[{"type":"text","text":"old"}]}}
{"role":"user","message":{"content":[{"type":"text","text":"the user's"}]}}
"#;

const COPILOT: &str = r#"{"type":"assistant.message","data":{"content":"old","toolRequests":[]}}
{"type":"assistant.message","data":{"content":"","toolRequests":[{"name":"bash"}]}}
{"type":"user.message","data":{"content":"the user's"}}
{"type":"assistant.turn_end","data":{"turnId":"0"}}
"#;

#[test]
fn the_payload_beats_a_transcript_that_lags() {
    for (host, event, key) in [
        (Host::CLAUDE, "Stop", "last_assistant_message"),
        (Host::CODEX, "Stop", "last_assistant_message"),
        (Host::GEMINI, "AfterAgent", "prompt_response"),
    ] {
        assert_eq!(
            last_message(host, event, json!({ key: "new" }), CLAUDE).unwrap(),
            "new",
            "{host}"
        );
    }
}

#[test]
fn otherwise_it_is_the_agents_last_text_in_the_transcript() {
    for (host, event, transcript) in [
        (Host::CLAUDE, "Stop", CLAUDE),
        (Host::CURSOR, "stop", CURSOR),
        (Host::COPILOT, "Stop", COPILOT),
    ] {
        let long = "{\"type\":\"noise\"}\n".repeat(300_000) + transcript;
        assert_eq!(
            last_message(host, event, json!({}), &long).unwrap(),
            "old",
            "{host}"
        );
    }
}

#[test]
fn with_neither_there_is_none() {
    assert_eq!(
        last_message(Host::CLAUDE, "Stop", json!({}), "not JSON\n"),
        None
    );
    let bench = Bench::new();
    let payload = json!({ "transcript_path": bench.project().join("missing") });
    assert_eq!(
        bench.stop(Host::CLAUDE, "Stop", &payload).last_message(),
        None
    );
}

#[test]
fn the_version_and_the_model_come_from_either_end_of_the_transcript() {
    let claude = r#"{"version":"1.0","message":{"model":"old"}}"#;
    let resumed = r#"{"version":"2.0","message":{"model":"new"}}"#;
    let codex = r#"{"type":"session_meta","payload":{"cli_version":"2.0"}}"#;
    let copilot = r#"{"type":"session.start","data":{"version":1,"copilotVersion":"2.0"}}"#;
    for (host, event, first, last, version) in [
        (Host::CLAUDE, "Stop", claude, resumed, Some("2.0")),
        (
            Host::CODEX,
            "Stop",
            codex,
            r#"{"payload":{"model":"new"}}"#,
            Some("2.0"),
        ),
        (
            Host::COPILOT,
            "Stop",
            copilot,
            r#"{"data":{"model":"new"}}"#,
            Some("2.0"),
        ),
        (
            Host::GEMINI,
            "AfterAgent",
            r#"{"model":"old"}"#,
            r#"{"model":"new"}"#,
            None,
        ),
    ] {
        let bench = Bench::new();
        bench.write(
            "log",
            format!("{first}\n\"{}\"\n{last}\n", "x".repeat(1 << 20)),
        );
        let mut payload = json!({ "transcript_path": bench.project().join("log") });
        let stop = bench.stop(host, event, &payload);
        assert_eq!(
            (stop.host_version(), stop.model()),
            (version, Some("new")),
            "{host}"
        );
        payload["model"] = "stated".into();
        payload["llm_request"] = json!({ "model": "stated" });
        assert_eq!(
            bench.stop(host, event, &payload).model(),
            Some("stated"),
            "{host}"
        );
    }
}

#[test]
fn copilots_transcript_is_awaited_but_not_for_ever() {
    let record = |year, text| {
        let time = format!("{year}-01-01T00:00:00.000Z");
        json!({ "type": "assistant.message", "timestamp": time, "data": { "content": text } })
            .to_string()
    };
    // The same time, as each of Copilot's dialects writes it. It is in the future, so it counts as
    // recent on any machine.
    for sent in [
        json!("2200-01-01T00:00:00.000Z"),
        json!(7_258_118_400_000_u64),
    ] {
        let bench = Bench::new();
        let payload = json!({ "timestamp": sent, "transcript_path": bench.project().join("log") });
        let stop = || bench.stop(Host::COPILOT, "Stop", &payload);
        // A busy machine may keep the writer waiting for longer than the reader does.
        let is_awaited = (0..20).any(|_| {
            bench.write("log", record(2199, "old"));
            let stop = stop();
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    std::thread::sleep(std::time::Duration::from_millis(50));
                    bench.write("log", record(2200, "new"));
                });
                stop.last_message() == Some("new")
            })
        });
        assert!(is_awaited, "{sent}");
        bench.write("log", record(2199, "old"));
        assert_eq!(stop().last_message(), Some("old"));
    }
}

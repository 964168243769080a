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

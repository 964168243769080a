use super::Adapter;
use crate::adapter::common::{self, event_starts, transcript_parts};
use crate::adapter::{Encoded, Moment, Row, Sample, Score, Setting, Wire};
use crate::event::{Call, Facts, Kind, Readers, Tool};
use crate::json::Json;
use crate::reply::{Answer, Decision};

impl Wire for Adapter {
    fn score(&self, payload: Json<'_>) -> Score {
        // Claude Code sends these too, but without its own markers they point to another host.
        let shared = ["turn_id", "tool_use_id", "model"]
            .iter()
            .any(|key| payload.has_string(key))
            || payload.member("last_assistant_message").is_some();
        let session_file = payload.string("session_id").map(|id| id + ".jsonl");
        let own_transcript = matches!(
            &transcript_parts(payload)[..],
            [file, _, folder] if folder == "projects" && Some(file) == session_file.as_ref()
        );
        Score::of(&[
            (event_starts(payload, char::is_uppercase) && !shared, 3),
            (payload.get("tool_input").is_some_and(Json::is_object), 2),
            (payload.has_string("transcript_path"), 2),
            (own_transcript, 30),
            (payload.has_string("prompt_id"), 30),
            (
                payload.get("context_window").is_some_and(Json::is_object),
                30,
            ),
        ])
    }

    fn decode(&self, row: &Row, payload: Json<'_>) -> Facts {
        let is_compaction = row.event == Kind::SubagentStop
            && payload.has_string("agent_type")
            && payload.string("agent_type").is_none();
        Facts {
            look_alike: is_compaction.then_some("a compaction is not a subagent"),
            transcript: Readers {
                message: Some(|record| {
                    common::message_text(record)
                        .filter(|_| record.string("type").as_deref() == Some("assistant"))
                }),
                model: Some(|record| record.get("message")?.string("model")),
                version: Some(|record| record.string("version")),
                ..Readers::default()
            },
            call: row.event.has_tool().then(|| call(payload)),
            ..common::facts(row, payload)
        }
    }

    /// Deny JSON, exit 2 and the reason on stderr together still block if stdout is spoiled.
    fn encode(&self, row: &Row, answer: &Answer) -> Encoded {
        Encoded {
            stdout: common::nested_reply(row, answer),
            exit_2: matches!(answer.decision, Decision::Deny(_)),
        }
    }

    fn sample(&self, moment: &Moment, setting: Setting<'_>) -> Option<Sample> {
        super::sample::write(moment, setting)
    }
}

fn call(payload: Json<'_>) -> Call {
    let mut call = Call::from_payload(payload);
    let response = payload.get("tool_response");
    call.output =
        response.map(|response| response.text("stdout").unwrap_or_else(|| response.keep()));
    call.error = payload.text("error");
    match call.name.as_str() {
        // `Monitor` runs a command too, but announces it again as `Bash`.
        "Bash" => call.shell(Some(false)),
        "PowerShell" => call.shell(Some(true)),
        "Write" => call.writes("file_path", "content"),
        "Edit" => call.replaces("file_path", "old_string", "new_string"),
        "MultiEdit" => call.replaces_many(),
        "NotebookEdit" => call.replaces("notebook_path", "old_source", "new_source"),
        "Read" => call.reads(Tool::Read, "file_path"),
        "Grep" => call.reads(Tool::Grep, "path"),
        "Glob" => call.reads(Tool::Glob, "path"),
        "WebFetch" => call.of(Tool::WebFetch),
        "WebSearch" => call.of(Tool::WebSearch),
        "Agent" | "Task" => call.of(Tool::Agent),
        _ => call.of_mcp_if_named("mcp__", "__"),
    }
}

use super::{Adapter, NOTIFY};
use crate::adapter::common::{self, event_starts, transcript_parts};
use crate::adapter::{Encoded, Moment, Row, Sample, Score, Setting, Wire};
use crate::event::{Call, Facts, Kind, Readers, Tool};
use crate::json::Json;
use crate::reply::{Answer, Decision};

/// The event name that wrappers add when they pass a `notify` argument on to stdin.
const WRAPPED_NOTIFY: &str = "CodexTurnComplete";

impl Wire for Adapter {
    fn score(&self, payload: Json<'_>) -> Score {
        let pascal_case = event_starts(payload, char::is_uppercase);
        let own_transcript = transcript_parts(payload)
            .first()
            .is_some_and(|file| file.starts_with("rollout-"));
        // All that marks `SessionEnd` when the session has no transcript.
        let uuid_v7 = payload
            .string("session_id")
            .is_some_and(|id| id.len() == 36 && id.get(13..15) == Some("-7"));
        Score::of(&[
            (payload.has_string("turn_id"), 10),
            (payload.has_string("tool_use_id"), 6),
            (payload.member("last_assistant_message").is_some(), 6),
            (payload.has_string("model") && pascal_case, 6),
            (own_transcript, 30),
            (uuid_v7 && pascal_case, 5),
            (
                self.event_name(payload)
                    .is_some_and(|name| self.canonical(&name) == NOTIFY),
                30,
            ),
        ])
    }

    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        let is_notify = || payload.string("type").as_deref() == Some("agent-turn-complete");
        payload
            .string("hook_event_name")
            .or_else(|| is_notify().then(|| NOTIFY.to_owned()))
    }

    fn canonical<'a>(&self, name: &'a str) -> &'a str {
        if name == WRAPPED_NOTIFY { NOTIFY } else { name }
    }

    fn decode(&self, row: &Row, payload: Json<'_>) -> Facts {
        let shared = common::facts(row, payload);
        let is_subagents_task = row.event == Kind::UserPromptSubmit && shared.agent_id.is_some();
        Facts {
            look_alike: is_subagents_task.then_some("it is a subagent's"),
            session_id: shared.session_id.or_else(|| payload.string("thread-id")),
            roots: payload.string("workspace_cwd").into_iter().collect(),
            transcript: Readers {
                model: Some(|record| record.get("payload")?.string("model")),
                version: Some(|record| record.get("payload")?.string("cli_version")),
                ..Readers::default()
            },
            call: row.event.has_tool().then(|| call(payload)),
            ..shared
        }
    }

    /// Always exit 0: PowerShell turns exit 2 into 1, and then the tool runs.
    fn encode(&self, row: &Row, answer: &Answer) -> Encoded {
        if answer.rewrite.is_none() {
            return common::nested_reply(row, answer).into();
        }
        // A rewrite is void without `allow`, which here approves nothing.
        common::nested_reply(
            row,
            &Answer {
                decision: Decision::Approve,
                ..answer.clone()
            },
        )
        .into()
    }

    fn sample(&self, moment: &Moment, setting: Setting<'_>) -> Option<Sample> {
        super::sample::write(moment, setting)
    }
}

fn call(payload: Json<'_>) -> Call {
    let call = Call {
        output: payload.get("tool_response").map(Json::keep),
        ..Call::from_payload(payload)
    };
    match call.name.as_str() {
        "Bash" => call.shell(None),
        "apply_patch" => {
            let patch = call.text("command").or_else(|| payload.text("tool_input"));
            call.patches(patch)
        }
        "view_image" => call.reads(Tool::Other, "path"),
        "spawn_agent" | "collaborationspawn_agent" => call.of(Tool::Agent),
        _ => call.of_mcp_if_named("mcp__", "__"),
    }
}

use super::transcript::Transcripts;
use super::{Adapter, NOTIFY, tools};
use crate::event::transcript::{TranscriptFormat, TranscriptSource};
use crate::event::{Decoded, DecodedCall, Kind};
use crate::host::Marker::{Hint, Proof};
use crate::host::dialect::claude;
use crate::host::{DenialExit, Encoded, EventSpec, Moment, Protocol, Sample, SampleContext, Score};
use crate::reply::{Answer, Decision};
use crate::support::json::{Json, Object};

/// The event name that wrappers add when they pass a `notify` argument on to stdin.
const WRAPPED_NOTIFY: &str = "CodexTurnComplete";

impl Protocol for Adapter {
    fn score(&self, payload: Json<'_>) -> Score {
        let pascal_case = claude::event_starts(payload, char::is_uppercase);
        let own_transcript = claude::transcript_parts(payload)
            .first()
            .is_some_and(|file| file.starts_with("rollout-"));
        // This is the only marker of `SessionEnd` when the session has no transcript.
        let uuid_v7 = payload
            .string("session_id")
            .is_some_and(|id| id.len() == 36 && id.get(13..15) == Some("-7"));
        let is_notify = self
            .event_name(payload)
            .is_some_and(|name| self.canonical(&name) == NOTIFY);
        Score::of(&[
            Hint(payload.has_string("turn_id"), 10),
            Hint(payload.has_string("tool_use_id"), 6),
            Hint(payload.member("last_assistant_message").is_some(), 6),
            Hint(payload.has_string("model") && pascal_case, 6),
            Hint(uuid_v7 && pascal_case, 5),
            Proof(own_transcript, 30),
            Proof(is_notify, 30),
        ])
    }

    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        let is_notify = || payload.string("type").as_deref() == Some("agent-turn-complete");
        claude::event_name(payload).or_else(|| is_notify().then(|| NOTIFY.to_owned()))
    }

    fn canonical<'a>(&self, name: &'a str) -> &'a str {
        if name == WRAPPED_NOTIFY { NOTIFY } else { name }
    }

    fn decode(&self, spec: &EventSpec, payload: Json<'_>) -> Decoded {
        let shared = claude::common_fields(spec, payload);
        let is_subagents_task = spec.kind == Kind::UserPromptSubmit && shared.agent_id.is_some();
        Decoded {
            look_alike: is_subagents_task.then_some("it is a subagent's"),
            session_id: shared.session_id.or_else(|| payload.string("thread-id")),
            roots: payload.string("workspace_cwd").into_iter().collect(),
            transcript: TranscriptSource::of(&Transcripts),
            call: spec.kind.has_tool().then(|| call(payload)),
            ..shared
        }
    }

    /// Exit 2 is a last resort: the host then ignores the JSON and takes all of stderr for the
    /// reason. On Windows, PowerShell turns it into 1, and the tool runs.
    fn encode(&self, spec: &EventSpec, _: Option<&Decoded>, answer: &Answer) -> Encoded {
        let mut answer = answer.clone();
        if answer.rewrite.is_some() {
            // A rewrite is void without `allow`, which here approves nothing.
            answer.decision = Decision::Approve;
        }
        answer.decision = claude::output_as_denial(&answer).unwrap_or(answer.decision);
        Encoded {
            stdout: claude::nested_reply(spec, &answer, Object::new()),
            denial_exit: DenialExit::IfStdoutMayBeSpoiled,
        }
    }

    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        Some(&Transcripts)
    }

    fn sample(&self, moment: &Moment, context: SampleContext<'_>) -> Option<Sample> {
        super::sample::write(moment, context)
    }
}

fn call(payload: Json<'_>) -> DecodedCall {
    let call = DecodedCall {
        output: payload.get("tool_response").map(Json::keep),
        ..claude::call(payload)
    };
    tools::classify(call)
}

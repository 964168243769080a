use super::transcript::Transcripts;
use super::{Adapter, output, tools};
use crate::event::transcript::{TranscriptFormat, TranscriptSource};
use crate::event::{Decoded, DecodedCall, Kind, Tool};
use crate::host::Marker::{Hint, Proof};
use crate::host::call::parse_exit_code;
use crate::host::dialect::claude;
use crate::host::{DenialExit, Encoded, EventSpec, Moment, Protocol, Sample, SampleContext, Score};
use crate::reply::Answer;
use crate::support::json::{Json, Object};

impl Protocol for Adapter {
    fn score(&self, payload: Json<'_>) -> Score {
        let is_plain_dialect =
            claude::event_starts(payload, char::is_uppercase) && !claude::has_later_fields(payload);
        let has_object = |key| payload.get(key).is_some_and(Json::is_object);
        Score::of(&[
            Hint(is_plain_dialect, 3),
            Hint(has_object("tool_input"), 2),
            Hint(payload.has_string("transcript_path"), 2),
            Proof(claude::is_transcript_in(payload, "projects", 1), 30),
            Proof(payload.has_string("prompt_id"), 30),
            Proof(has_object("context_window"), 30),
        ])
    }

    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        claude::event_name(payload)
    }

    fn decode(&self, spec: &EventSpec, payload: Json<'_>) -> Decoded {
        let is_compaction = spec.kind == Kind::SubagentStop
            && payload.has_string("agent_type")
            && payload.string("agent_type").is_none();
        Decoded {
            look_alike: is_compaction.then_some("a compaction is not a subagent"),
            transcript: TranscriptSource::of(&Transcripts),
            call: spec.kind.has_tool().then(|| call(payload)),
            ..claude::common_fields(spec, payload)
        }
    }

    /// Deny JSON, exit 2 and the reason on stderr together still block if stdout is spoiled.
    fn encode(&self, spec: &EventSpec, event: Option<&Decoded>, answer: &Answer) -> Encoded {
        let mut answer = answer.clone();
        let output = Object::new().maybe("updatedToolOutput", output::shaped(event, &mut answer));
        Encoded {
            stdout: claude::nested_reply(spec, &answer, output),
            denial_exit: DenialExit::Always,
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
    let mut call = claude::call(payload);
    let response = payload.get("tool_response");
    call.output =
        response.map(|response| response.text("stdout").unwrap_or_else(|| response.keep()));
    call.error = payload.text("error");
    call.whole_output = response.map(Json::keep);
    call.duration = claude::millis(payload, "duration_ms");
    let call = tools::classify(call, payload);
    DecodedCall {
        exit_code: (call.tool == Tool::Bash)
            .then(|| exit_code(payload))
            .flatten(),
        ..call
    }
}

/// A failure starts with its code. A success has none, and the host also counts as one a command
/// that is still running, and some codes other than 0, such as that of a `grep` with no match.
fn exit_code(payload: Json<'_>) -> Option<i32> {
    if let Some(error) = payload.string("error") {
        return parse_exit_code(error.lines().next()?.strip_prefix("Exit code ")?);
    }
    let response = payload.get("tool_response")?;
    let is_unclear = response
        .any(&["backgroundTaskId", "returnCodeInterpretation"])
        .is_some()
        || response.is_true("interrupted");
    (response.has_string("stdout") && !is_unclear).then_some(0)
}

use super::transcript::Transcripts;
use super::{Adapter, tools};
use crate::event::transcript::{TranscriptFormat, TranscriptSource};
use crate::event::{Decoded, DecodedCall, Kind, PermissionMode, Tool};
use crate::host::Marker::Proof;
use crate::host::call::parse_exit_code;
use crate::host::dialect::claude;
use crate::host::{DenialExit, Encoded, EventSpec, Moment, Protocol, Sample, SampleContext, Score};
use crate::reply::Answer;
use crate::support::json::{Json, Object};

impl Protocol for Adapter {
    /// It also sends the proofs of the hosts that it is derived from, so its own weigh more.
    fn score(&self, payload: Json<'_>) -> Score {
        let is_own_id = |id: String| id.contains("########");
        Score::of(&[
            Proof(payload.string("prompt_id").is_some_and(is_own_id), 50),
            Proof(claude::is_transcript_in(payload, "chats", 0), 50),
        ])
    }

    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        claude::event_name(payload)
    }

    fn decode(&self, spec: &EventSpec, payload: Json<'_>) -> Decoded {
        let shared = claude::common_fields(spec, payload);
        let is_repeat = spec.kind == Kind::UserPromptSubmit
            && shared.prompt.as_deref() == Some("")
            && payload.string("submitted_prompt").is_none();
        Decoded {
            look_alike: is_repeat.then_some("a tool's result is not a prompt"),
            transcript: TranscriptSource::of(&Transcripts),
            permission_mode: match payload.string("permission_mode").as_deref() {
                Some("auto_edit") => Some(PermissionMode::AcceptEdits),
                Some("yolo") => Some(PermissionMode::Bypass),
                _ => shared.permission_mode,
            },
            call: spec.kind.has_tool().then(|| call(payload)),
            ..shared
        }
        .in_shell_folder("directory")
    }

    fn encode(&self, spec: &EventSpec, _: Option<&Decoded>, answer: &Answer) -> Encoded {
        // After a tool, the reason of a halt takes the result's place, and the turn goes on.
        let in_place_of_output = claude::output_as_denial(answer);
        let answer = Answer {
            halt: in_place_of_output.and_then(|denial| denial.reason().map(str::to_owned)),
            ..answer.clone()
        };
        let reply = claude::nested_reply(spec, &answer, Object::new());
        Encoded {
            stdout: if reply.is_empty() {
                self.no_opinion().to_owned()
            } else {
                reply
            },
            denial_exit: DenialExit::IfStdoutMayBeSpoiled,
        }
    }

    /// With nothing on stdout, the host takes stderr for the reply.
    fn no_opinion(&self) -> &'static str {
        "{}\n"
    }

    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        Some(&Transcripts)
    }

    fn sample(&self, moment: &Moment, context: SampleContext<'_>) -> Option<Sample> {
        super::sample::write(moment, context)
    }
}

fn call(payload: Json<'_>) -> DecodedCall {
    let response = payload.get("tool_response");
    let mut call = DecodedCall {
        output: response.map(|response| response.get("llmContent").unwrap_or(response).keep()),
        error: payload.text("error"),
        duration: claude::millis(payload, "duration_ms"),
        ..tools::classify(claude::call(payload))
    };
    let result = call.error.as_ref().or(call.output.as_ref());
    let result = result.filter(|_| call.tool == Tool::Bash);
    call.exit_code = result.and_then(|result| exit_code(result.text()));
    call
}

/// A shell result ends with the lines `Exit Code`, `Signal` and `Process Group PGID`.
fn exit_code(result: &str) -> Option<i32> {
    let (_, end) = result.rsplit_once("\nExit Code: ")?;
    parse_exit_code(end.split_once("\nSignal: ")?.0)
}

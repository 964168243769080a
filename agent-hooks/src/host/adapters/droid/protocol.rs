use super::transcript::Transcripts;
use super::{Adapter, tools};
use crate::event::transcript::{TranscriptFormat, TranscriptSource};
use crate::event::{Decoded, DecodedCall, Tool};
use crate::host::Marker::Proof;
use crate::host::call::parse_exit_code;
use crate::host::dialect::claude;
use crate::host::{DenialExit, Encoded, EventSpec, Moment, Protocol, Sample, SampleContext, Score};
use crate::reply::Answer;
use crate::support::json::{Json, Object};

impl Protocol for Adapter {
    fn score(&self, payload: Json<'_>) -> Score {
        let own_mode = matches!(
            payload.string("permission_mode").as_deref(),
            Some("off" | "auto-low" | "auto-medium" | "auto-high")
        );
        Score::of(&[
            Proof(own_mode, 30),
            Proof(claude::is_transcript_in(payload, "sessions", 1), 30),
        ])
    }

    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        claude::event_name(payload)
    }

    fn decode(&self, spec: &EventSpec, payload: Json<'_>) -> Decoded {
        Decoded {
            transcript: TranscriptSource::of(&Transcripts),
            call: spec.kind.has_tool().then(|| call(payload)),
            ..claude::common_fields(spec, payload)
        }
    }

    /// The first hook's decision wins, unless a later one exits with 2.
    fn encode(&self, spec: &EventSpec, _: Option<&Decoded>, answer: &Answer) -> Encoded {
        Encoded {
            stdout: claude::nested_reply(spec, answer, Object::new()),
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
    let call = tools::classify(claude::call(payload));
    let output = payload.get("tool_response").map(Json::keep);
    let result = output.as_ref().filter(|_| call.tool == Tool::Bash);
    DecodedCall {
        exit_code: result.and_then(|result| exit_code(result.text())),
        output,
        ..call
    }
}

fn exit_code(result: &str) -> Option<i32> {
    let (_, code) = result
        .strip_suffix(']')?
        .rsplit_once("[Process exited with code ")?;
    parse_exit_code(code)
}

use super::transcript::{Transcripts, latest_turn, newest_segment};
use super::{Adapter, PROFILE, tools};
use crate::event::transcript::{TranscriptFormat, TranscriptSource};
use crate::event::{Decoded, DecodedCall, Kind, Tool};
use crate::host::Marker::{Hint, Proof};
use crate::host::dialect::claude;
use crate::host::{DenialExit, Encoded, EventSpec, Moment, Protocol, Sample, SampleContext, Score};
use crate::reply::Answer;
use crate::support::json::{Json, Lazy, Object};

impl Protocol for Adapter {
    fn score(&self, payload: Json<'_>) -> Score {
        let event = self.event_name(payload);
        let is_own = event.is_some_and(|name| PROFILE.event_named(&name).is_some());
        Score::of(&[
            Proof(is_own, 30),
            Hint(payload.member("parent_session_id").is_some(), 5),
        ])
    }

    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        claude::event_name(payload)
    }

    fn decode(&self, spec: &EventSpec, payload: Json<'_>) -> Decoded {
        let shared = claude::common_fields(spec, payload);
        let (session_id, agent_id) = match payload.string("parent_session_id") {
            Some(parent) => (Some(parent), shared.session_id),
            None => (shared.session_id, None),
        };
        let is_subagents_stop = spec.kind == Kind::Stop && agent_id.is_some();
        let segment = shared.transcript_path.as_deref().and_then(newest_segment);
        // Every stop of a session has the same payload, so only the turn tells a retry.
        let at_stop = segment.as_deref().filter(|_| spec.kind == Kind::Stop);
        let turn = at_stop.and_then(latest_turn).or(segment.clone());
        Decoded {
            look_alike: is_subagents_stop.then_some("it is a subagent's"),
            turn: Some(Lazy::of_text(turn.as_deref().unwrap_or_default())),
            session_id,
            agent_id,
            transcript_path: segment,
            transcript: TranscriptSource::of(&Transcripts),
            call: spec.kind.has_tool().then(|| call(payload)),
            ..shared
        }
        .in_shell_folder("cwd")
    }

    fn encode(&self, _: &EventSpec, event: Option<&Decoded>, answer: &Answer) -> Encoded {
        let in_place_of_output = claude::output_as_denial(answer);
        // Context takes the place of a failed call's error, so that is sent again before it.
        let call = event.and_then(|event| event.call.as_ref());
        let call = call.filter(|call| call.exit_code.is_none() && answer.output.is_none());
        let context = answer.context.as_ref().map(|context| {
            match call.and_then(|call| call.error.as_ref()) {
                Some(error) => format!("{}\n{context}", error.text()),
                None => context.clone(),
            }
        });
        let own = Object::new()
            .maybe("tool_input", answer.rewrite.clone())
            .maybe("additional_context", context);
        Encoded {
            stdout: claude::decision(
                "deny",
                in_place_of_output.as_ref().unwrap_or(&answer.decision),
            )
            .maybe("hook_specific_output", own.non_empty())
            .maybe("system_message", answer.message.as_deref())
            .line_or_nothing(),
            denial_exit: DenialExit::WouldVoidTheReply,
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
    let output = payload.text("tool_output_text");
    let result = payload
        .get("tool_output")
        .filter(|_| call.tool == Tool::Bash);
    let code = result.and_then(|result| result.get("returncode")?.to_value().as_i64());
    let exit_code = code.and_then(|code| code.try_into().ok());
    let has_failed = exit_code.is_some_and(|code: i32| code != 0);
    DecodedCall {
        id: payload.text("tool_call_id"),
        error: payload
            .text("tool_error")
            .or(output.clone().filter(|_| has_failed)),
        whole_output: output.clone(),
        output: result.and_then(|result| result.text("stdout")).or(output),
        exit_code,
        ..call
    }
}

use super::{Adapter, tools};
use crate::event::{Decoded, DecodedCall};
use crate::host::Marker::Proof;
use crate::host::dialect::claude;
use crate::host::{DenialExit, Encoded, EventSpec, Moment, Protocol, Sample, SampleContext, Score};
use crate::reply::{Answer, Decision};
use crate::support::json::{Json, Object};

impl Protocol for Adapter {
    /// Other hosts send a `timestamp` too, so each proof pairs it with something more specific.
    fn score(&self, payload: Json<'_>) -> Score {
        if !payload.has_string("timestamp") {
            return Score::default();
        }
        let own_transcript = claude::transcript_parts(payload)
            .get(1)
            .is_some_and(|folder| folder == "transcripts");
        Score::of(&[
            Proof(own_transcript, 40),
            Proof(payload.has_string("tool_use_id"), 25),
        ])
    }

    /// Older versions spell this key and the session's in camel case.
    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        claude::event_name(payload).or_else(|| payload.string("hookEventName"))
    }

    fn decode(&self, spec: &EventSpec, payload: Json<'_>) -> Decoded {
        let shared = claude::common_fields(spec, payload);
        let call = || DecodedCall {
            output: payload.get("tool_response").map(Json::keep),
            ..tools::classify(claude::call(payload))
        };
        Decoded {
            session_id: shared.session_id.or_else(|| payload.string("sessionId")),
            roots: shared.cwd.iter().cloned().collect(),
            call: spec.kind.has_tool().then(call),
            ..shared
        }
    }

    fn encode(&self, spec: &EventSpec, _: Option<&Decoded>, answer: &Answer) -> Encoded {
        let stdout = if let Decision::KeepWorking(_) = answer.decision {
            // Unlike in the rest of the dialect, a stop's decision is nested too.
            let own = Object::new().with("hookEventName", spec.name);
            Object::new()
                .with(
                    "hookSpecificOutput",
                    own.and(claude::decision("block", &answer.decision)),
                )
                .maybe("systemMessage", answer.message.as_deref())
                .line()
        } else {
            claude::nested_reply(spec, answer, Object::new())
        };
        Encoded {
            stdout,
            denial_exit: DenialExit::IfStdoutMayBeSpoiled,
        }
    }

    fn sample(&self, moment: &Moment, context: SampleContext<'_>) -> Option<Sample> {
        super::sample::write(moment, context)
    }
}

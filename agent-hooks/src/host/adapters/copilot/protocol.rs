use super::transcript::Transcripts;
use super::{Adapter, EVENTS, tools};
use crate::event::transcript::{TranscriptFormat, TranscriptSource};
use crate::event::{Decoded, DecodedCall, Kind, Tool};
use crate::host::Marker::Proof;
use crate::host::call::parse_exit_code;
use crate::host::dialect::claude;
use crate::host::{DenialExit, Encoded, EventSpec, Moment, Protocol, Sample, SampleContext, Score};
use crate::reply::{Answer, NewOutput};
use crate::support::json::{Json, Object};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The fields that tell camel-case payloads apart, most telling first.
const SHAPES: &[(&[&str], &str)] = &[
    (&["serverName", "toolName"], "preMcpToolCall"),
    (&["toolName", "toolResult"], "PostToolUse"),
    (&["toolName", "error"], "PostToolUseFailure"),
    (&["toolName", "toolInput"], "PermissionRequest"),
    (&["toolName"], "PreToolUse"),
    (&["transformedPrompt"], "userPromptTransformed"),
    (&["prompt"], "UserPromptSubmit"),
    (&["stopReason", "agentName"], "SubagentStop"),
    (&["stopReason"], "Stop"),
    (&["agentName"], "SubagentStart"),
    (&["notification_type"], "Notification"),
    (&["trigger"], "PreCompact"),
    (&["source"], "SessionStart"),
    (&["reason"], "SessionEnd"),
    (&["error"], "ErrorOccurred"),
];

impl Protocol for Adapter {
    fn score(&self, payload: Json<'_>) -> Score {
        let is_camel_case =
            payload.has_string("sessionId") && payload.number("timestamp").is_some();
        let is_pascal_case = payload.has_string("timestamp")
            && payload.has_string("hook_event_name")
            && payload
                .get("transcript_path")
                .and_then(Json::as_str)
                .is_none_or(|path| path.ends_with("events.jsonl"));
        Score::of(&[Proof(is_camel_case, 30), Proof(is_pascal_case, 20)])
    }

    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        claude::event_name(payload).or_else(|| payload.string("hookName"))
    }

    fn guess_event(&self, payload: Json<'_>) -> Option<&'static str> {
        let fits = |keys: &[&str]| keys.iter().all(|key| payload.get(key).is_some());
        SHAPES
            .iter()
            .find(|(keys, _)| fits(keys))
            .map(|(_, name)| *name)
    }

    fn canonical<'a>(&self, name: &'a str) -> &'a str {
        match name {
            "userPromptSubmitted" => "UserPromptSubmit",
            "agentStop" => "Stop",
            _ => EVENTS
                .iter()
                .map(|spec| spec.name)
                .find(|known| known.eq_ignore_ascii_case(name))
                .unwrap_or(name),
        }
    }

    fn decode(&self, spec: &EventSpec, payload: Json<'_>) -> Decoded {
        let shared = claude::common_fields(spec, payload);
        let parent = payload
            .string("parent_agent_id")
            .or_else(|| payload.string("parentAgentId"));
        let agent_id = shared.agent_id.or_else(|| payload.string("agentId"));
        let session_id = shared.session_id.or_else(|| payload.string("sessionId"));
        let for_main_agent = matches!(spec.kind, Kind::Stop | Kind::UserPromptSubmit);
        Decoded {
            look_alike: (for_main_agent && parent.is_some()).then_some("it is a subagent's"),
            // Inside a subagent the host gives the subagent's id for the session.
            session_id: parent.filter(|_| session_id == agent_id).or(session_id),
            transcript_path: shared
                .transcript_path
                .or_else(|| payload.string("transcriptPath")),
            // The turn's records reach the disk some 50 ms after the hook has started.
            transcript: TranscriptSource::of(&Transcripts)
                .awaiting(time_of(payload).filter(|_| spec.kind == Kind::Stop)),
            agent_id,
            agent_type: shared.agent_type.or_else(|| payload.string("agentType")),
            last_message: shared.last_message.or_else(|| payload.text("response")),
            call: spec.kind.has_tool().then(|| call(payload)),
            ..shared
        }
    }

    /// Exit 2 denies a tool call, but it blocks no prompt and can lose the reason elsewhere.
    fn encode(&self, spec: &EventSpec, event: Option<&Decoded>, answer: &Answer) -> Encoded {
        let reply = match spec.kind {
            Kind::PreToolUse => claude::permission_decision(&answer.decision),
            Kind::PermissionRequest => claude::behavior(answer),
            _ => claude::decision("block", &answer.decision),
        };
        let reply = reply
            .maybe("modifiedArgs", answer.rewrite.clone())
            .maybe("modifiedResult", answer.output.as_ref().map(result))
            .maybe("additionalContext", answer.context.as_deref());
        Encoded {
            stdout: reply.line_or_nothing(),
            denial_exit: match (spec.kind, event) {
                // With no payload to tell, the caller may be another host that loads this config
                // and discards the flat form.
                (Kind::PreToolUse, None) => DenialExit::Always,
                (Kind::PreToolUse, Some(_)) => DenialExit::IfStdoutMayBeSpoiled,
                _ => DenialExit::Never,
            },
        }
    }

    /// The only way to the user is a line of its own before the reply.
    fn notice(&self, text: &str) -> Option<String> {
        Some(
            Object::new()
                .with("type", "progress")
                .with("message", text)
                .line(),
        )
    }

    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        Some(&Transcripts)
    }

    fn sample(&self, moment: &Moment, context: SampleContext<'_>) -> Option<Sample> {
        super::sample::write(moment, context)
    }
}

/// The time of a payload. The camel-case dialect counts milliseconds.
fn time_of(payload: Json<'_>) -> Option<SystemTime> {
    let time = payload.get("timestamp")?;
    match time.as_str() {
        Some(text) => humantime::parse_rfc3339(&text).ok(),
        None => UNIX_EPOCH.checked_add(Duration::from_millis(time.to_value().as_u64()?)),
    }
}

fn call(payload: Json<'_>) -> DecodedCall {
    let name = payload
        .string("tool_name")
        .or_else(|| payload.string("toolName"));
    let mut call = tools::classify(DecodedCall::new(
        name,
        payload.any(&["tool_input", "toolArgs", "toolInput"]),
    ));
    let result = payload.any(&["tool_result", "toolResult"]);
    call.output = result.map(|result| {
        result
            .any(&["text_result_for_llm", "textResultForLlm"])
            .unwrap_or(result)
            .keep()
    });
    let shell_result = call.output.as_ref().filter(|_| call.tool == Tool::Bash);
    call.exit_code = shell_result.and_then(|result| exit_code(result.text()));
    let has_failed = call.exit_code.is_some_and(|code| code != 0);
    call.error = payload
        .get("error")
        .map(Json::keep)
        .or_else(|| call.output.clone().filter(|_| has_failed));
    call
}

/// A shell result ends like `<shellId: 1 completed with exit code 3>`.
fn exit_code(result: &str) -> Option<i32> {
    let (_, code) = result
        .trim_end()
        .strip_suffix('>')?
        .rsplit_once(" with exit code ")?;
    parse_exit_code(code)
}

fn result(output: &NewOutput) -> Object {
    Object::new()
        .with("resultType", "success")
        .with("textResultForLlm", output.text())
}

use super::transcript::Transcripts;
use super::{Adapter, tools};
use crate::event::transcript::{TranscriptFormat, TranscriptSource};
use crate::event::{Decoded, DecodedCall, Kind, McpNames, Tool};
use crate::host::Marker::{Hint, Proof};
use crate::host::call::parse_exit_code;
use crate::host::dialect::claude;
use crate::host::{Encoded, EventSpec, Moment, Protocol, Sample, SampleContext, Score};
use crate::reply::{Answer, AskFallback, Decision, NewOutput};
use crate::support::json::{Json, Object};

/// The first IDE version that drops `ask`.
const DROPS_ASK: [u32; 3] = [2, 4, 21];
/// What the SDK sends in place of a version.
const SDK_VERSION: &str = "1.0.0";

impl Protocol for Adapter {
    fn score(&self, payload: Json<'_>) -> Score {
        let has_ids = payload.has_string("conversation_id") && payload.has_string("generation_id");
        Score::of(&[
            Proof(payload.has_string("cursor_version"), 10),
            Hint(has_ids, 6),
            Hint(claude::event_starts(payload, char::is_lowercase), 4),
        ])
    }

    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        claude::event_name(payload)
    }

    fn decode(&self, spec: &EventSpec, payload: Json<'_>) -> Decoded {
        let shared = claude::common_fields(spec, payload);
        let call = spec.kind.has_tool().then(|| call(spec, payload));
        let shell = call.as_ref().filter(|call| call.tool == Tool::Bash);
        let roots = || {
            payload
                .get("workspace_roots")
                .into_iter()
                .flat_map(Json::items)
        };
        Decoded {
            look_alike: look_alike(spec, payload),
            session_id: payload.string("conversation_id").or(shared.session_id),
            cwd: shell.and_then(|call| call.string("cwd")).or(shared.cwd),
            has_garbled_folder: roots().any(Json::is_garbled),
            roots: roots().filter_map(Json::as_str).map(Into::into).collect(),
            transcript: TranscriptSource::of(&Transcripts),
            host_version: payload.string("cursor_version"),
            model: shared
                .model
                .filter(|model| !matches!(model.as_str(), "default" | "unknown"))
                .or_else(|| payload.string("model_id")),
            agent_id: payload.string("subagent_id"),
            agent_type: payload.string("subagent_type"),
            last_message: payload.text("summary"),
            is_retry: payload
                .number("loop_count")
                .is_some_and(|count| count > 0.0),
            call,
            ..shared
        }
    }

    /// Always exit 0: on exit 2 the model would be shown the raw JSON.
    fn encode(&self, spec: &EventSpec, _: Option<&Decoded>, answer: &Answer) -> Encoded {
        let reply = Object::new();
        // The docs send `agent_message` to the model, but the runner sends it `user_message`.
        let permission = |word: &str, reason: &str| {
            Object::new()
                .with("permission", word)
                .with("user_message", reason)
                .with("agent_message", reason)
        };
        let reply = match &answer.decision {
            Decision::Deny(reason) if spec.kind == Kind::UserPromptSubmit => reply
                .with("continue", false)
                .with("user_message", reason.as_str()),
            Decision::Deny(reason) => permission("deny", reason),
            Decision::Ask(reason) => permission("ask", reason),
            Decision::Approve => reply.with("permission", "allow"),
            Decision::KeepWorking(reason) => reply.with("followup_message", reason.as_str()),
            Decision::Pass => reply.maybe("user_message", answer.message.as_deref()),
        };
        reply
            .maybe("updated_input", answer.rewrite.clone())
            .maybe(
                "updated_mcp_tool_output",
                answer.output.as_ref().map(NewOutput::text),
            )
            .maybe("additional_context", answer.context.as_deref())
            .line()
            .into()
    }

    fn instead_of_ask(
        &self,
        spec: &EventSpec,
        decoded: &Decoded,
        chosen: AskFallback,
    ) -> AskFallback {
        match spec.kind {
            _ if spec.name == "beforeShellExecution"
                && decoded.host_version.as_deref().is_some_and(still_asks) =>
            {
                AskFallback::Ask
            }
            Kind::PreToolUse => chosen,
            _ => AskFallback::Deny,
        }
    }

    /// Empty output is a failure, and under `failClosed` a denial.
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

/// The CLI's versions are dates, which compare as new.
fn still_asks(version: &str) -> bool {
    let numbers: Option<Vec<u32>> = version
        .split(['.', '-', '+'])
        .take(3)
        .map(|part| part.parse().ok())
        .collect();
    version != SDK_VERSION
        && numbers.is_some_and(|numbers| numbers.len() == 3 && numbers[..] < DROPS_ASK[..])
}

fn look_alike(spec: &EventSpec, payload: Json<'_>) -> Option<&'static str> {
    if spec.kind.is_stop()
        && matches!(
            payload.string("status").as_deref(),
            Some("aborted" | "error")
        )
    {
        Some("the turn was cut off, not finished")
    } else if spec.kind == Kind::PostToolUseFailure
        && payload.string("failure_type").as_deref() == Some("permission_denied")
    {
        Some("the call was refused, and never ran")
    } else {
        None
    }
}

fn call(spec: &EventSpec, payload: Json<'_>) -> DecodedCall {
    // The specific events have the tool's arguments at the top of the payload.
    let specific = |name: &str| DecodedCall::new(Some(name.to_owned()), Some(payload));
    let mut call = match spec.name {
        "beforeShellExecution" | "afterShellExecution" => specific("Shell").shell(None),
        "beforeReadFile" => specific("Read").reads(Tool::Read, "file_path"),
        "afterFileEdit" => {
            specific("Write").replaces_many("edits", ["file_path", "old_string", "new_string"])
        }
        "beforeMCPExecution" | "afterMCPExecution" => {
            let tool = payload.string("tool_name");
            let call = DecodedCall::new(
                tool.as_ref().map(|tool| format!("MCP:{tool}")),
                payload.get("tool_input"),
            );
            call.of_mcp(McpNames::exact(
                payload.string("mcp_server_name"),
                tool.unwrap_or_default(),
            ))
        }
        _ => tools::classify(claude::call(payload)),
    };
    call.id = payload.text("tool_use_id");
    call.duration = claude::millis(payload, "duration");
    call.error = payload.text("error_message");
    if let Some(result) = payload
        .any(&["tool_output", "result_json"])
        .map(Json::unwrapped)
    {
        let fields = result.json();
        let code = fields.get("exitCode").filter(|_| call.tool == Tool::Bash);
        call.exit_code = code.and_then(|code| parse_exit_code(code.keep().text()));
        let failed = match call.tool {
            Tool::Bash => fields.number("exitCode").is_some_and(|code| code != 0.0),
            Tool::Mcp => fields.is_true("isError") || fields.get("error").is_some(),
            _ => false,
        };
        call.output = fields.text("output").or(Some(result));
        call.error = call
            .error
            .or_else(|| call.output.clone().filter(|_| failed));
    } else {
        call.output = payload.text("output");
    }
    call
}

use super::{Adapter, PROFILE};
use crate::event::path::{normalize, normalize_folder};
use crate::event::{Decoded, DecodedCall, McpName, Tool, TranscriptReaders};
use crate::host::Marker::Proof;
use crate::host::dialect::claude;
use crate::host::{Encoded, EventSpec, Moment, Protocol, Sample, SampleContext, Score};
use crate::reply::Answer;
use crate::support::json::{Json, Object};

impl Protocol for Adapter {
    fn score(&self, payload: Json<'_>) -> Score {
        let own_event = self
            .event_name(payload)
            .and_then(|name| PROFILE.event_named(&name))
            .is_some_and(|spec| spec.name != spec.kind.name());
        // The path is empty when the session is not saved.
        let own_transcript = payload.has_string("transcript_path")
            && match &claude::transcript_parts(payload)[..] {
                [only] => only.is_empty(),
                parts => parts.iter().any(|part| part == "chats"),
            };
        Score::of(&[
            Proof(own_event, 30),
            Proof(payload.has_string("timestamp") && own_transcript, 20),
        ])
    }

    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        claude::event_name(payload)
    }

    fn decode(&self, spec: &EventSpec, payload: Json<'_>) -> Decoded {
        let shared = claude::common_fields(spec, payload);
        let call = spec.kind.has_tool().then(|| call(payload));
        let shell_dir = call
            .as_ref()
            .filter(|call| call.tool == Tool::Bash)
            .and_then(|call| call.string("dir_path"));
        Decoded {
            roots: shared.cwd.iter().cloned().collect(),
            cwd: match (shared.cwd, shell_dir) {
                (Some(cwd), Some(dir)) => Some(normalize(&dir, &normalize_folder(&cwd, "/"))),
                (cwd, _) => cwd,
            },
            model: payload
                .get("llm_request")
                .and_then(|request| request.string("model")),
            transcript: TranscriptReaders {
                model: Some(|record| record.string("model")),
                ..TranscriptReaders::default()
            },
            prompt: shared.prompt.map(without_hook_context),
            last_message: payload.text("prompt_response"),
            // `stop_hook_active` goes back to false when a retry calls a tool.
            turn: payload.text("prompt"),
            call,
            ..shared
        }
    }

    fn encode(&self, _: &EventSpec, _: Option<&Decoded>, answer: &Answer) -> Encoded {
        let own = Object::new()
            .maybe("tool_input", answer.rewrite.clone())
            .maybe("additionalContext", answer.context.as_deref());
        let reply =
            claude::decision("deny", &answer.decision).maybe("hookSpecificOutput", own.non_empty());
        reply
            .maybe("systemMessage", answer.message.as_deref())
            .line()
            .into()
    }

    /// With nothing on stdout, the host takes stderr for the reply.
    fn no_opinion(&self) -> &'static str {
        "{}\n"
    }

    fn sample(&self, moment: &Moment, context: SampleContext<'_>) -> Option<Sample> {
        super::sample::write(moment, context)
    }
}

/// Headless, the context from session start is put in front of the user's first prompt.
fn without_hook_context(prompt: String) -> String {
    let own = prompt
        .strip_prefix("<hook_context>")
        .and_then(|rest| rest.split_once("</hook_context>\n\n"));
    own.map(|(_, own)| own.to_owned()).unwrap_or(prompt)
}

fn call(payload: Json<'_>) -> DecodedCall {
    let mut call = classify(claude::call(payload), payload);
    if let Some(response) = payload.get("tool_response") {
        let content = response.get("llmContent").unwrap_or(response).keep();
        call.error = match response.get("error") {
            Some(error) => Some(error.text("message").unwrap_or_else(|| error.keep())),
            None => {
                (call.tool == Tool::Bash && exited_badly(content.text())).then(|| content.clone())
            }
        };
        call.output = Some(content);
    }
    call
}

/// A shell result ends with lines about the process, and has an exit code only if it is not zero.
fn exited_badly(result: &str) -> bool {
    const AFTER_THE_CODE: [&str; 4] = [
        "</untrusted_context>",
        "Process Group PGID: ",
        "Background PIDs: ",
        "Signal: ",
    ];
    let last = result
        .lines()
        .rev()
        .find(|line| !AFTER_THE_CODE.iter().any(|start| line.starts_with(start)));
    last.and_then(|line| line.strip_prefix("Exit Code: ")?.parse::<i64>().ok())
        .is_some_and(|code| code != 0)
}

fn classify(call: DecodedCall, payload: Json<'_>) -> DecodedCall {
    let context = payload.get("mcp_context");
    if let Some(tool) = context.and_then(|context| context.string("tool_name")) {
        let server = context.and_then(|context| context.string("server_name"));
        return call.of_mcp(vec![McpName { server, tool }]);
    }
    match call.name.as_str() {
        "run_shell_command" => call.shell(None),
        "write_file" => call.writes("file_path", "content"),
        "replace" => call.replaces("file_path", "old_string", "new_string"),
        "read_file" => call.reads(Tool::Read, "file_path"),
        "grep_search" => call.reads(Tool::Grep, "dir_path"),
        "glob" => call.reads(Tool::Glob, "dir_path"),
        "list_directory" => call.reads(Tool::Other, "dir_path"),
        "web_fetch" => call.of(Tool::WebFetch),
        "google_web_search" => call.of(Tool::WebSearch),
        "invoke_agent" => call.of(Tool::Agent),
        _ => call.of_mcp_if_named("mcp_", "_"),
    }
}

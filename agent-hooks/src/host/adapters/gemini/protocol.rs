use super::transcript::Transcripts;
use super::{Adapter, PROFILE, tools};
use crate::event::transcript::{TranscriptFormat, TranscriptSource};
use crate::event::{Decoded, DecodedCall, NotificationKind, Tool};
use crate::host::Marker::Proof;
use crate::host::call::parse_exit_code;
use crate::host::dialect::claude;
use crate::host::{DenialExit, Encoded, EventSpec, Moment, Protocol, Sample, SampleContext, Score};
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
        Decoded {
            model: payload
                .get("llm_request")
                .and_then(|request| request.string("model")),
            transcript: TranscriptSource::of(&Transcripts),
            prompt: shared.prompt.map(without_hook_context),
            last_message: payload.text("prompt_response"),
            // `stop_hook_active` goes back to false when a retry calls a tool.
            turn: payload.text("prompt"),
            notification_kind: match shared.notification_type.as_deref() {
                Some("ToolPermission") => NotificationKind::Permission,
                _ => NotificationKind::Other,
            },
            call: spec.kind.has_tool().then(|| call(payload)),
            ..shared
        }
        .in_shell_folder("dir_path")
    }

    fn encode(&self, _: &EventSpec, _: Option<&Decoded>, answer: &Answer) -> Encoded {
        let in_place_of_output = claude::output_as_denial(answer);
        let decision = in_place_of_output.as_ref().unwrap_or(&answer.decision);
        let own = Object::new()
            .maybe("tool_input", answer.rewrite.clone())
            .maybe("additionalContext", answer.context.as_deref());
        let reply = claude::decision("deny", decision)
            .and(claude::halt(answer))
            .maybe("hookSpecificOutput", own.non_empty());
        Encoded {
            stdout: reply
                .maybe("systemMessage", answer.message.as_deref())
                .line(),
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

/// Headless, the context from session start is put in front of the user's first prompt.
pub(super) fn without_hook_context(prompt: String) -> String {
    let own = prompt
        .strip_prefix("<hook_context>")
        .and_then(|rest| rest.split_once("</hook_context>\n\n"));
    own.map(|(_, own)| own.to_owned()).unwrap_or(prompt)
}

fn call(payload: Json<'_>) -> DecodedCall {
    let mut call = tools::classify(claude::call(payload), payload);
    if let Some(response) = payload.get("tool_response") {
        let content = response.get("llmContent").unwrap_or(response).keep();
        let error = response.get("error");
        let has_ended = call.tool == Tool::Bash && error.is_none();
        call.exit_code = has_ended.then(|| exit_code(content.text())).flatten();
        call.error = match error {
            Some(error) => Some(error.text("message").unwrap_or_else(|| error.keep())),
            None => call
                .exit_code
                .filter(|code| *code != 0)
                .map(|_| content.clone()),
        };
        call.output = Some(content);
    }
    call
}

/// A shell result ends with lines about the process, and has an exit code only if it is not zero.
fn exit_code(result: &str) -> Option<i32> {
    const AFTER_THE_CODE: [&str; 4] = [
        "</untrusted_context>",
        "Process Group PGID: ",
        "Background PIDs: ",
        "Signal: ",
    ];
    let mut has_exited = false;
    for line in result.lines().rev() {
        match AFTER_THE_CODE
            .iter()
            .find(|start| line.starts_with(**start))
        {
            Some(&"Process Group PGID: ") => has_exited = true,
            Some(&"Signal: ") => has_exited = false,
            Some(_) => {}
            None => {
                let stated = line.strip_prefix("Exit Code: ").and_then(parse_exit_code);
                return stated.or(has_exited.then_some(0));
            }
        }
    }
    None
}

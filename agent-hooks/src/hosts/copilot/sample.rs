//! Samples are in the dialect that `install` asks for.

use crate::adapter::{Action, Moment, Sample, Setting};
use serde_json::{Value, json};

pub(super) fn write(moment: &Moment, at: Setting<'_>) -> Sample {
    let session = json!({ "session_id": at.session, "timestamp": at.timestamp, "cwd": at.cwd() });
    match moment {
        Moment::SessionStart => Sample::new("SessionStart", [session, json!({ "source": "new" })]),
        Moment::SessionEnd => Sample::new("SessionEnd", [session, json!({ "reason": "complete" })]),
        Moment::Prompt(text) => {
            Sample::new("UserPromptSubmit", [session, json!({ "prompt": text })])
        }
        Moment::Before(action) => Sample::new("PreToolUse", [session, call(action, at)]),
        Moment::After(action, output) => {
            let text = match action {
                Action::Shell { .. } => {
                    format!("{output}\n<shellId: 0 completed with exit code 0>")
                }
                _ => output.clone(),
            };
            let result =
                json!({ "tool_result": { "result_type": "success", "text_result_for_llm": text } });
            Sample::new("PostToolUse", [session, call(action, at), result])
        }
        Moment::Stop {
            last_message,
            is_retry,
        } => {
            let transcript = at.in_home(&format!(
                ".copilot/session-state/{}/events.jsonl",
                at.session
            ));
            let stop = json!({ "transcript_path": transcript, "stop_reason": "end_turn", "stop_hook_active": is_retry });
            let said = json!({ "type": "assistant.message", "timestamp": at.timestamp, "data": { "content": last_message } });
            Sample::new("Stop", [session, stop]).with_transcript(&transcript, said)
        }
    }
}

fn call(action: &Action, at: Setting<'_>) -> Value {
    let (name, input) = match action {
        Action::Shell { command } => (
            "Bash",
            json!({ "command": command, "description": "Run a command" }),
        ),
        Action::Write { path, content } => (
            "Write",
            json!({ "path": at.in_project(path), "file_text": content }),
        ),
        Action::Edit { path, old, new } => (
            "Edit",
            json!({ "path": at.in_project(path), "old_str": old, "new_str": new }),
        ),
        Action::Delete { .. } => ("Edit", action.patch().into()),
        Action::Read { path } => ("Read", json!({ "path": at.in_project(path) })),
    };
    json!({ "tool_name": name, "tool_input": input })
}

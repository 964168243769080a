use crate::host::dialect::claude;
use crate::host::{Action, Moment, Sample, SampleContext};
use serde_json::{Value, json};
use std::fs;

pub(super) fn write(moment: &Moment, at: SampleContext<'_>) -> Option<Sample> {
    let transcript = at.in_home(&format!(
        ".cursor/projects/project/agent-transcripts/{0}/{0}.jsonl",
        at.session
    ));
    let session = json!({
        "conversation_id": at.session,
        "session_id": at.session,
        "generation_id": at.turn,
        "model": "example-model",
        "cursor_version": "3.30.14",
        "workspace_roots": [at.cwd()],
        "user_email": null,
        "transcript_path": transcript,
    });
    Some(match moment {
        Moment::SessionStart => {
            let start = json!({ "is_background_agent": false, "composer_mode": "agent" });
            claude::sample("sessionStart", [session, start])
        }
        Moment::SessionEnd => {
            let end = json!({
                "reason": "completed",
                "final_status": "completed",
                "duration_ms": 1,
                "is_background_agent": false,
            });
            claude::sample("sessionEnd", [session, end])
        }
        Moment::Prompt(text) => claude::sample(
            "beforeSubmitPrompt",
            [session, json!({ "prompt": text, "attachments": [] })],
        ),
        Moment::Before(action) => {
            claude::sample("preToolUse", [session, call(action, None, at)?.0])
        }
        Moment::After(action, output) => {
            let (call, result) = call(action, Some(output), at)?;
            let result = json!({ "tool_output": result.to_string(), "duration": 1.5 });
            claude::sample("postToolUse", [session, call, result])
        }
        Moment::Failed(action, error) => {
            let failure = json!({ "error_message": error, "failure_type": "error", "is_interrupt": false, "duration": 1.5 });
            claude::sample(
                "postToolUseFailure",
                [session, call(action, None, at)?.0, failure],
            )
        }
        Moment::Permission(_) | Moment::Notification(_) => return None,
        Moment::Stop {
            last_message,
            is_retry,
        } => {
            let stop = json!({ "status": "completed", "loop_count": u8::from(*is_retry) });
            let said = json!({
                "role": "assistant",
                "message": { "content": [{ "type": "text", "text": last_message }] },
            });
            claude::sample("stop", [session, stop]).with_transcript(&transcript, said)
        }
    })
}

/// The call's fields, and its result. `output` is set once the call has run.
fn call(action: &Action, output: Option<&str>, at: SampleContext<'_>) -> Option<(Value, Value)> {
    let written = |path, content: &str| {
        (
            "Write",
            json!({ "file_path": at.in_project(path), "content": content }),
            json!({ "file_path": at.in_project(path), "success": true }),
        )
    };
    let (name, input, result) = match action {
        Action::Shell { command } => (
            "Shell",
            json!({ "command": command, "cwd": "", "timeout": 30_000 }),
            json!({ "output": output, "exitCode": 0 }),
        ),
        Action::Write { path, content } => written(path, content),
        // An edit arrives as the whole new file.
        Action::Edit { path, old, new } => match fs::read_to_string(at.in_project(path)) {
            Ok(file) if output.is_some() && file.contains(new) => written(path, &file),
            Ok(file) if file.contains(old) => written(path, &file.replacen(old, new, 1)),
            _ => written(path, new),
        },
        Action::Delete { path } => (
            "Delete",
            json!({ "file_path": at.in_project(path) }),
            json!({ "file_path": at.in_project(path), "deleted": true }),
        ),
        Action::Read { path } => (
            "Read",
            json!({ "file_path": at.in_project(path) }),
            json!({ "file_path": at.in_project(path), "content_length": output.map(str::len) }),
        ),
        Action::Mcp { tool, input, .. } => (
            &*format!("MCP:{tool}"),
            input.clone(),
            json!({ "content": [{ "type": "text", "text": output }], "isError": false }),
        ),
        Action::Search {
            pattern,
            folder,
            filter,
        } => (
            "Grep",
            json!({ "pattern": pattern, "file_path": at.in_project(folder), "glob": filter }),
            json!({ "pattern": pattern, "success": true }),
        ),
        // Its docs say that hooks do not see these.
        Action::Fetch { .. } | Action::WebSearch { .. } => return None,
        Action::Agent { prompt } => (
            "Task",
            json!({ "description": "A task", "prompt": prompt, "subagent_type": "explore" }),
            json!({ "status": "success", "isBackground": false }),
        ),
    };
    let mut call = json!({ "tool_name": name, "tool_input": input, "tool_use_id": "call-1" });
    if name == "Shell" {
        call["cwd"] = "".into();
    }
    Some((call, result))
}

//! Samples are in the dialect that `install` asks for.

use crate::host::dialect::claude;
use crate::host::{Action, Moment, Sample, SampleContext, marked};
use serde_json::{Value, json};

pub(super) fn write(moment: &Moment, at: SampleContext<'_>) -> Option<Sample> {
    let session = json!({ "session_id": at.session, "timestamp": at.timestamp, "cwd": at.cwd() });
    Some(match moment {
        Moment::SessionStart => {
            claude::sample("SessionStart", [session, json!({ "source": "new" })])
        }
        Moment::SessionEnd => {
            claude::sample("SessionEnd", [session, json!({ "reason": "complete" })])
        }
        Moment::Prompt(text) => {
            claude::sample("UserPromptSubmit", [session, json!({ "prompt": text })])
        }
        Moment::Before(action) => claude::sample("PreToolUse", [session, call(action, at)]),
        Moment::After(action, output) => {
            let text = match action {
                Action::Shell { .. } => {
                    format!("{output}\n<shellId: 0 completed with exit code 0>")
                }
                _ => output.clone(),
            };
            let result =
                json!({ "tool_result": { "result_type": "success", "text_result_for_llm": text } });
            claude::sample("PostToolUse", [session, call(action, at), result])
        }
        Moment::Failed(action @ Action::Shell { .. }, error) => {
            let text = format!("{error}\n<shellId: 0 completed with exit code 1>");
            let result =
                json!({ "tool_result": { "result_type": "success", "text_result_for_llm": text } });
            claude::sample("PostToolUse", [session, call(action, at), result])
        }
        Moment::Failed(action, error) => claude::sample(
            "PostToolUseFailure",
            [session, call(action, at), json!({ "error": error })],
        ),
        Moment::Permission(action) => permission(action, at)?,
        Moment::Notification(message) => {
            let fields = json!({
                "sessionId": at.session,
                "timestamp": 0,
                "cwd": at.cwd(),
                "message": message,
                "notification_type": "permission_prompt",
            });
            claude::sample("Notification", [fields])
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
            claude::sample("Stop", [session, stop]).with_transcript(&transcript, said)
        }
    })
}

/// This event is in camel case in both dialects, and has shapes of its own.
fn permission(action: &Action, at: SampleContext<'_>) -> Option<Sample> {
    let diff = |path: &str, mode, old: &str, new: &str| {
        let (old, new) = (marked("-", old), marked("+", new));
        let diff = format!("\ndiff --git a/{path} b/{path}\n{mode}@@ -1 +1 @@\n{old}{new}");
        (
            "edit".to_owned(),
            json!({ "file_path": at.in_project(path), "diff": diff }),
        )
    };
    let (name, input) = match action {
        Action::Shell { command } => ("bash".to_owned(), json!({ "command": command })),
        Action::Write { path, content } => diff(path, "create file mode 100644\n", "", content),
        Action::Edit { path, old, new } => diff(path, "", old, new),
        Action::Mcp {
            server,
            tool,
            input,
        } => (format!("{server}/{tool}"), input.clone()),
        _ => return None,
    };
    let fields = json!({
        "hookName": "permissionRequest",
        "sessionId": at.session,
        "timestamp": 0,
        "cwd": at.cwd(),
        "toolName": name,
        "toolInput": input,
        "permissionSuggestions": [],
    });
    Some(Sample::new("PermissionRequest", [fields]))
}

fn call(action: &Action, at: SampleContext<'_>) -> Value {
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
        Action::Mcp {
            server,
            tool,
            input,
        } => (&*format!("{server}-{tool}"), input.clone()),
        Action::Fetch { url } => ("WebFetch", json!({ "url": url })),
        Action::WebSearch { query } => ("WebSearch", json!({ "query": query })),
        Action::Search {
            pattern,
            folder,
            filter,
        } => (
            "Grep",
            json!({ "pattern": pattern, "paths": at.in_project(folder), "glob": filter }),
        ),
        Action::Agent { prompt } => (
            "Agent",
            json!({ "description": "A task", "prompt": prompt, "agent_type": "general-purpose" }),
        ),
    };
    json!({ "tool_name": name, "tool_input": input })
}

use crate::host::dialect::claude;
use crate::host::{Action, Moment, Sample, SampleContext};
use serde_json::{Value, json};

pub(super) fn write(moment: &Moment, at: SampleContext<'_>) -> Option<Sample> {
    let session = json!({
        "session_id": at.session,
        "transcript_path": at.in_home(&format!(".qwen/projects/project/chats/{}.jsonl", at.session)),
        "cwd": at.cwd(),
        "timestamp": at.timestamp,
        "permission_mode": "default",
    });
    let (event, call, fields) = match moment {
        Moment::SessionStart => {
            let fields = json!({ "source": "startup", "model": "example-model" });
            return Some(claude::sample("SessionStart", [session, fields]));
        }
        Moment::SessionEnd => {
            let fields = json!({ "reason": "prompt_input_exit" });
            return Some(claude::sample("SessionEnd", [session, fields]));
        }
        Moment::Prompt(text) => (
            "UserPromptSubmit",
            Value::Null,
            json!({ "prompt": text, "submitted_prompt": text }),
        ),
        Moment::Before(action) => ("PreToolUse", call(action, at)?, json!({})),
        Moment::After(action, output) => {
            let response =
                json!({ "llmContent": result(action, output, 0), "returnDisplay": output });
            (
                "PostToolUse",
                call(action, at)?,
                json!({ "tool_response": response, "duration_ms": 1 }),
            )
        }
        Moment::Failed(action, error) => (
            "PostToolUseFailure",
            call(action, at)?,
            json!({ "error": result(action, error, 1), "is_interrupt": false, "duration_ms": 1 }),
        ),
        Moment::Permission(action) => ("PermissionRequest", call(action, at)?, json!({})),
        Moment::Notification(message) => (
            "Notification",
            Value::Null,
            json!({ "message": message, "notification_type": "permission_prompt", "title": "Permission needed" }),
        ),
        Moment::Stop {
            last_message,
            is_retry,
        } => (
            "Stop",
            Value::Null,
            json!({ "stop_hook_active": is_retry, "last_assistant_message": last_message }),
        ),
    };
    let turn = json!({ "prompt_id": format!("{}########0", at.session) });
    let sample = claude::sample(event, [session, turn, call, fields]);
    Some(match moment {
        Moment::Permission(_) => sample.without("tool_use_id").without("tool_call_id"),
        _ => sample,
    })
}

/// What the model is told.
fn result(action: &Action, output: &str, code: u8) -> String {
    let Action::Shell { command } = action else {
        return output.to_owned();
    };
    format!(
        "Command: {command}\nDirectory: (root)\nOutput: {output}\nError: (none)\n\
         Exit Code: {code}\nSignal: (none)\nProcess Group PGID: (none)"
    )
}

fn call(action: &Action, at: SampleContext<'_>) -> Option<Value> {
    let (name, input) = match action {
        Action::Shell { command } => ("run_shell_command", json!({ "command": command })),
        Action::Write { path, content } => (
            "write_file",
            json!({ "file_path": at.in_project(path), "content": content }),
        ),
        Action::Edit { path, old, new } => (
            "edit",
            json!({ "file_path": at.in_project(path), "old_string": old, "new_string": new }),
        ),
        Action::Read { path } => ("read_file", json!({ "file_path": at.in_project(path) })),
        Action::Mcp {
            server,
            tool,
            input,
        } => (&*format!("mcp__{server}__{tool}"), input.clone()),
        Action::Agent { prompt } => (
            "agent",
            json!({ "description": "A task", "prompt": prompt }),
        ),
        Action::Fetch { url } => (
            "web_fetch",
            json!({ "url": url, "prompt": "Summarise it." }),
        ),
        Action::Search {
            pattern,
            folder,
            filter,
        } => (
            "grep_search",
            json!({ "pattern": pattern, "path": at.in_project(folder), "glob": filter }),
        ),
        // Files are deleted through the shell, and a web search needs a provider.
        Action::Delete { .. } | Action::WebSearch { .. } => return None,
    };
    Some(
        json!({ "tool_name": name, "tool_input": input, "tool_use_id": "toolu_1", "tool_call_id": "call_0" }),
    )
}

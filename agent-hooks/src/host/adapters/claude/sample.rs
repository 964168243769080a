use crate::host::dialect::claude;
use crate::host::{Action, Moment, Sample, SampleContext};
use serde_json::{Value, json};

pub(super) fn write(moment: &Moment, at: SampleContext<'_>) -> Option<Sample> {
    let session = json!({
        "session_id": at.session,
        "transcript_path": at.in_home(&format!(".claude/projects/project/{}.jsonl", at.session)),
        "cwd": at.cwd(),
    });
    let prompt = json!({ "prompt_id": at.turn, "permission_mode": "default" });
    let model =
        json!({ "model": "example-model", "context_window": { "context_window_size": 200_000 } });
    Some(match moment {
        Moment::SessionStart => {
            claude::sample("SessionStart", [session, json!({ "source": "startup" })])
        }
        Moment::SessionEnd => claude::sample(
            "SessionEnd",
            [session, json!({ "prompt_id": at.turn, "reason": "other" })],
        ),
        Moment::Prompt(text) => claude::sample(
            "UserPromptSubmit",
            [session, prompt, json!({ "prompt": text })],
        ),
        Moment::Before(action) => claude::sample(
            "PreToolUse",
            [session, prompt, model, call(action, "", at)?.0],
        ),
        Moment::After(action, output) => {
            let (call, response) = call(action, output, at)?;
            let result = json!({ "tool_response": response, "duration_ms": 1 });
            claude::sample("PostToolUse", [session, prompt, model, call, result])
        }
        Moment::Failed(action, error) => {
            let failure = json!({ "error": error, "is_interrupt": false, "duration_ms": 1 });
            claude::sample(
                "PostToolUseFailure",
                [session, prompt, model, call(action, "", at)?.0, failure],
            )
        }
        Moment::Permission(action) => {
            let suggestions = json!({ "permission_suggestions": [] });
            claude::sample(
                "PermissionRequest",
                [session, prompt, model, call(action, "", at)?.0, suggestions],
            )
            .without("tool_use_id")
        }
        Moment::Notification(message) => {
            let fields = json!({ "message": message, "notification_type": "permission_prompt" });
            claude::sample("Notification", [session, prompt, fields])
        }
        Moment::Stop {
            last_message,
            is_retry,
        } => {
            let stop = json!({
                "stop_hook_active": is_retry,
                "last_assistant_message": last_message,
                "background_tasks": [],
                "session_crons": [],
            });
            claude::sample("Stop", [session, prompt, model, stop])
        }
    })
}

/// The call's fields, and its response.
fn call(action: &Action, output: &str, at: SampleContext<'_>) -> Option<(Value, Value)> {
    let (name, input, response) = match action {
        Action::Shell { command } => (
            "Bash",
            json!({ "command": command }),
            json!({ "stdout": output, "stderr": "", "interrupted": false, "isImage": false }),
        ),
        Action::Write { path, content } => (
            "Write",
            json!({ "file_path": at.in_project(path), "content": content }),
            json!({ "type": "create", "filePath": at.in_project(path), "content": content }),
        ),
        Action::Edit { path, old, new } => (
            "Edit",
            json!({ "file_path": at.in_project(path), "old_string": old, "new_string": new, "replace_all": false }),
            json!({ "filePath": at.in_project(path), "oldString": old, "newString": new }),
        ),
        Action::Read { path } => (
            "Read",
            json!({ "file_path": at.in_project(path) }),
            json!({ "type": "text", "file": { "filePath": at.in_project(path), "content": output } }),
        ),
        Action::Mcp {
            server,
            tool,
            input,
        } => (
            &*format!("mcp__{server}__{tool}"),
            input.clone(),
            json!([{ "type": "text", "text": output }]),
        ),
        Action::Agent { prompt } => (
            "Agent",
            json!({ "description": "A task", "prompt": prompt, "subagent_type": "general-purpose" }),
            json!({ "status": "completed", "content": [{ "type": "text", "text": output }] }),
        ),
        Action::Fetch { url } => (
            "WebFetch",
            json!({ "url": url, "prompt": "Summarise it." }),
            json!({ "url": url, "code": 200, "result": output }),
        ),
        Action::WebSearch { query } => (
            "WebSearch",
            json!({ "query": query }),
            json!({ "query": query, "results": [output] }),
        ),
        Action::Search {
            pattern,
            folder,
            filter,
        } => (
            "Grep",
            json!({ "pattern": pattern, "path": at.in_project(folder), "glob": filter }),
            json!({ "mode": "content", "numFiles": 0, "filenames": [], "content": output }),
        ),
        // Files are deleted through the shell.
        Action::Delete { .. } => return None,
    };
    let call = json!({ "tool_name": name, "tool_input": input, "tool_use_id": "toolu_1" });
    Some((call, response))
}

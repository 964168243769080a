use crate::host::dialect::claude;
use crate::host::{Action, Moment, Sample, SampleContext};
use serde_json::{Value, json};

pub(super) fn write(moment: &Moment, at: SampleContext<'_>) -> Option<Sample> {
    let transcript = at.in_home(&format!(".factory/sessions/project/{}.jsonl", at.session));
    let session = json!({
        "session_id": at.session,
        "transcript_path": transcript,
        "cwd": at.cwd(),
        "permission_mode": "off",
    });
    Some(match moment {
        Moment::SessionStart => {
            claude::sample("SessionStart", [session, json!({ "source": "startup" })])
        }
        Moment::SessionEnd => claude::sample("SessionEnd", [session, json!({ "reason": "other" })]),
        Moment::Before(action) => claude::sample("PreToolUse", [session, call(action, at)?]),
        Moment::After(action, output) => {
            let response = match action {
                Action::Shell { .. } => format!("{output}\n\n[Process exited with code 0]"),
                _ => output.clone(),
            };
            let result = json!({ "tool_response": response });
            claude::sample("PostToolUse", [session, call(action, at)?, result])
        }
        Moment::Stop {
            last_message,
            is_retry,
        } => {
            let message = json!({ "role": "assistant", "content": [{ "type": "text", "text": last_message }] });
            claude::sample(
                "Stop",
                [
                    session,
                    json!({ "stop_hook_active": is_retry, "message_id": at.turn }),
                ],
            )
            .with_transcript(
                &transcript,
                json!({ "type": "message", "message": message }),
            )
        }
        Moment::Prompt(_)
        | Moment::Failed(..)
        | Moment::Permission(_)
        | Moment::Notification(_) => return None,
    })
}

fn call(action: &Action, at: SampleContext<'_>) -> Option<Value> {
    let (name, input) = match action {
        Action::Shell { command } => (
            "Execute",
            json!({ "command": command, "riskLevel": "medium" }),
        ),
        Action::Write { path, content } => (
            "Create",
            json!({ "file_path": at.in_project(path), "content": content }),
        ),
        Action::Edit { path, old, new } => (
            "Edit",
            json!({ "file_path": at.in_project(path), "old_str": old, "new_str": new }),
        ),
        Action::Read { path } => ("Read", json!({ "file_path": at.in_project(path) })),
        Action::Mcp {
            server,
            tool,
            input,
        } => (&*format!("{server}___{tool}"), input.clone()),
        Action::Agent { prompt } => (
            "Task",
            json!({ "subagent_type": "worker", "description": "A task", "prompt": prompt }),
        ),
        Action::Fetch { url } => ("FetchUrl", json!({ "url": url })),
        Action::WebSearch { query } => ("WebSearch", json!({ "query": query })),
        Action::Search {
            pattern,
            folder,
            filter,
        } => (
            "Grep",
            json!({ "pattern": pattern, "path": at.in_project(folder), "glob_pattern": filter }),
        ),
        // Files are deleted through the shell.
        Action::Delete { .. } => return None,
    };
    Some(json!({ "tool_name": name, "tool_input": input }))
}

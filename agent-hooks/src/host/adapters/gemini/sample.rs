use crate::host::dialect::claude;
use crate::host::{Action, Moment, Sample, SampleContext};
use serde_json::{Value, json};

pub(super) fn write(moment: &Moment, at: SampleContext<'_>) -> Option<Sample> {
    let session = json!({
        "session_id": at.session,
        "transcript_path": at.in_home(&format!(".gemini/tmp/project/chats/session-{}.jsonl", at.session)),
        "cwd": at.cwd(),
        "timestamp": at.timestamp,
    });
    Some(match moment {
        Moment::SessionStart => {
            claude::sample("SessionStart", [session, json!({ "source": "startup" })])
        }
        Moment::SessionEnd => claude::sample("SessionEnd", [session, json!({ "reason": "exit" })]),
        Moment::Prompt(text) => claude::sample("BeforeAgent", [session, json!({ "prompt": text })]),
        Moment::Before(action) => claude::sample("BeforeTool", [session, call(action, at)?]),
        Moment::After(action, output) => {
            let for_model = match action {
                Action::Shell { .. } => {
                    format!(
                        "<untrusted_context>\nOutput: {output}\nProcess Group PGID: 1000\n</untrusted_context>"
                    )
                }
                _ => output.clone(),
            };
            let for_user = match action {
                Action::Write { path, .. } | Action::Edit { path, .. } => {
                    json!({ "filePath": at.in_project(path) })
                }
                _ => json!(output),
            };
            let result =
                json!({ "tool_response": { "llmContent": for_model, "returnDisplay": for_user } });
            claude::sample("AfterTool", [session, call(action, at)?, result])
        }
        Moment::Failed(action, error) => {
            let response = match action {
                Action::Shell { .. } => {
                    json!({ "llmContent": format!("Output: {error}\nExit Code: 1"), "returnDisplay": error })
                }
                _ => {
                    json!({ "llmContent": error, "returnDisplay": error, "error": { "message": error } })
                }
            };
            claude::sample(
                "AfterTool",
                [
                    session,
                    call(action, at)?,
                    json!({ "tool_response": response }),
                ],
            )
        }
        Moment::Permission(_) => return None,
        Moment::Notification(message) => {
            let fields = json!({ "message": message, "notification_type": "ToolPermission" });
            claude::sample("Notification", [session, fields])
        }
        Moment::Stop {
            last_message,
            is_retry,
        } => {
            let stop = json!({
                // The prompt is all that tells one turn from the next.
                "prompt": format!("Do task {}.", at.turn),
                "prompt_response": last_message,
                "stop_hook_active": is_retry,
            });
            claude::sample("AfterAgent", [session, stop])
        }
    })
}

fn call(action: &Action, at: SampleContext<'_>) -> Option<Value> {
    let (name, input) = match action {
        Action::Shell { command } => ("run_shell_command", json!({ "command": command })),
        Action::Write { path, content } => (
            "write_file",
            json!({ "file_path": at.in_project(path), "content": content }),
        ),
        Action::Edit { path, old, new } => (
            "replace",
            json!({ "file_path": at.in_project(path), "instruction": "Apply the edit.", "old_string": old, "new_string": new }),
        ),
        Action::Read { path } => ("read_file", json!({ "file_path": at.in_project(path) })),
        Action::Mcp {
            server,
            tool,
            input,
        } => {
            let context = json!({ "server_name": server, "tool_name": tool });
            return Some(
                json!({ "tool_name": format!("mcp_{server}_{tool}"), "tool_input": input, "mcp_context": context }),
            );
        }
        Action::Agent { prompt } => (
            "invoke_agent",
            json!({ "agent_name": "generalist", "prompt": prompt }),
        ),
        Action::Fetch { url } => ("web_fetch", json!({ "prompt": format!("Summarise {url}") })),
        Action::WebSearch { query } => ("google_web_search", json!({ "query": query })),
        Action::Search {
            pattern,
            folder,
            filter,
        } => (
            "grep_search",
            json!({ "pattern": pattern, "dir_path": at.in_project(folder), "include_pattern": filter }),
        ),
        // Files are deleted through the shell.
        Action::Delete { .. } => return None,
    };
    Some(json!({ "tool_name": name, "tool_input": input }))
}

use crate::host::dialect::claude;
use crate::host::{Action, Moment, Sample, SampleContext};
use serde_json::{Value, json};

pub(super) fn write(moment: &Moment, at: SampleContext<'_>) -> Option<Sample> {
    let transcript = format!(
        ".config/Code/User/workspaceStorage/chat/transcripts/{}.jsonl",
        at.session
    );
    let session = json!({
        "timestamp": at.timestamp,
        "session_id": at.session,
        "transcript_path": at.in_home(&transcript),
        "cwd": at.cwd(),
    });
    Some(match moment {
        Moment::SessionStart => {
            claude::sample("SessionStart", [session, json!({ "source": "new" })])
        }
        Moment::Prompt(text) => {
            claude::sample("UserPromptSubmit", [session, json!({ "prompt": text })])
        }
        Moment::Before(action) => claude::sample("PreToolUse", [session, call(action, at)?]),
        Moment::After(action, output) => {
            let result = json!({ "tool_response": output });
            claude::sample("PostToolUse", [session, call(action, at)?, result])
        }
        Moment::Stop { is_retry, .. } => {
            claude::sample("Stop", [session, json!({ "stop_hook_active": is_retry })])
        }
        Moment::SessionEnd
        | Moment::Failed(..)
        | Moment::Permission(_)
        | Moment::Notification(_) => return None,
    })
}

fn call(action: &Action, at: SampleContext<'_>) -> Option<Value> {
    let (name, input) = match action {
        Action::Shell { command } => (
            "run_in_terminal",
            json!({ "command": command, "isBackground": false }),
        ),
        Action::Write { path, content } => (
            "create_file",
            json!({ "filePath": at.in_project(path), "content": content }),
        ),
        Action::Edit { path, old, new } => (
            "replace_string_in_file",
            json!({ "filePath": at.in_project(path), "oldString": old, "newString": new }),
        ),
        Action::Delete { .. } => ("apply_patch", json!({ "input": action.patch() })),
        Action::Read { path } => ("read_file", json!({ "filePath": at.in_project(path) })),
        Action::Mcp {
            server,
            tool,
            input,
        } => (&*format!("mcp_{server:.13}_{tool}"), input.clone()),
        Action::Fetch { url } => (
            "fetch_webpage",
            json!({ "urls": [url], "query": "summary" }),
        ),
        Action::WebSearch { .. } => return None,
        Action::Search {
            pattern,
            folder,
            filter,
        } => {
            let name = if filter.is_empty() { "*" } else { filter };
            let files = format!("{}/**/{name}", at.in_project(folder));
            (
                "grep_search",
                json!({ "query": pattern, "isRegexp": true, "includePattern": files }),
            )
        }
        Action::Agent { prompt } => (
            "runSubagent",
            json!({ "description": "A task", "prompt": prompt }),
        ),
    };
    Some(json!({ "tool_name": name, "tool_input": input, "tool_use_id": "call_1" }))
}

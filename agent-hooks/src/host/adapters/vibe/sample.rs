use crate::host::dialect::claude;
use crate::host::{Action, Moment, Sample, SampleContext};
use serde_json::{Value, json};

pub(super) fn write(moment: &Moment, at: SampleContext<'_>) -> Option<Sample> {
    // A real session has a segment for each turn in one folder, and the newest is told by its number.
    let folder = at.in_home(&format!(".vibe/logs/session/unified/{}", at.turn));
    let session = json!({
        "session_id": at.session,
        "transcript_path": folder,
        "cwd": at.cwd(),
        "parent_session_id": null,
    });
    Some(match moment {
        Moment::Before(action) => claude::sample("pre_tool", [session, call(action, at)?]),
        Moment::After(action, output) => claude::sample(
            "post_tool",
            [session, call(action, at)?, result(action, output, false)],
        ),
        Moment::Failed(action, error) => claude::sample(
            "post_tool",
            [session, call(action, at)?, result(action, error, true)],
        ),
        Moment::Stop { last_message, .. } => {
            let reply = json!({ "parts": [{ "type": "text", "text": last_message }] });
            claude::sample("post_agent", [session]).with_transcript(
                &format!("{folder}/journal/0000000000000001.jsonl"),
                json!({ "payload": { "result": { "result": reply } } }),
            )
        }
        _ => return None,
    })
}

/// To the host, a command that exits with an error has succeeded.
fn result(action: &Action, text: &str, has_failed: bool) -> Value {
    let (output, text, error) = match action {
        Action::Shell { command } => {
            let code = u8::from(has_failed);
            let output =
                json!({ "command": command, "returncode": code, "stderr": "", "stdout": text });
            let whole = format!("command: {command}\nreturncode: {code}\nstderr: \nstdout: {text}");
            (output, whole, None)
        }
        _ => (Value::Null, text.to_owned(), has_failed.then_some(text)),
    };
    json!({
        "tool_status": if error.is_some() { "failure" } else { "success" },
        "tool_output": output,
        "tool_output_text": text,
        "tool_error": error,
        "duration_ms": 0,
    })
}

fn call(action: &Action, at: SampleContext<'_>) -> Option<Value> {
    let (name, input) = match action {
        Action::Shell { command } => ("file_system.bash", json!({ "command": command })),
        Action::Write { path, content } => (
            "file_system.write_file",
            json!({ "file_path": at.in_project(path), "content": content }),
        ),
        Action::Edit { path, old, new } => (
            "file_system.search_replace",
            json!({ "file_path": at.in_project(path), "old_string": old, "new_string": new, "replace_all": false }),
        ),
        Action::Read { path } => (
            "file_system.read_file",
            json!({ "file_path": at.in_project(path) }),
        ),
        Action::Mcp {
            server,
            tool,
            input,
        } => {
            let [server, tool] = [server, tool].map(|name| name.replace(['-', '.'], "_"));
            (&*format!("mcp_{server}.{tool}"), input.clone())
        }
        Action::Agent { prompt } => (
            "agents.spawn",
            json!({ "name": "helper", "message": prompt }),
        ),
        _ => return None,
    };
    Some(json!({ "tool_name": name, "tool_call_id": "call_0", "tool_input": input }))
}

use super::PROFILE;
use crate::host::dialect::shim;
use crate::host::{Action, Moment, Sample, SampleContext};
use serde_json::{Value, json};

pub(super) fn write(moment: &Moment, at: SampleContext<'_>) -> Option<Sample> {
    let mut session = json!({
        "session_id": at.session,
        "transcript_path": at.in_home(&format!(".pi/agent/sessions/project/{}.jsonl", at.session)),
        "cwd": at.cwd(),
    });
    if let Moment::SessionStart = moment {
        session["source"] = "startup".into();
    }
    shim::sample(&PROFILE, moment, session, |action| tool(action, at))
}

fn tool(action: &Action, at: SampleContext<'_>) -> Option<(String, Value)> {
    let (name, input) = match action {
        Action::Shell { command } => ("bash", json!({ "command": command })),
        Action::Write { path, content } => (
            "write",
            json!({ "path": at.in_project(path), "content": content }),
        ),
        Action::Edit { path, old, new } => (
            "edit",
            json!({ "path": at.in_project(path), "edits": [{ "oldText": old, "newText": new }] }),
        ),
        Action::Read { path } => ("read", json!({ "path": at.in_project(path) })),
        Action::Search {
            pattern,
            folder,
            filter,
        } => (
            "grep",
            json!({ "pattern": pattern, "path": at.in_project(folder), "glob": filter }),
        ),
        Action::Mcp {
            server,
            tool,
            input,
        } => {
            let name = format!("mcp__{server}__{tool}");
            let is_replaced = |letter| super::tools::REPLACED_IN_NAMES.contains(letter);
            return Some((name.replace(is_replaced, "_"), input.clone()));
        }
        // It has no tool for these.
        Action::Delete { .. }
        | Action::Agent { .. }
        | Action::Fetch { .. }
        | Action::WebSearch { .. } => return None,
    };
    Some((name.to_owned(), input))
}

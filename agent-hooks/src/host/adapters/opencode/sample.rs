//! Samples are as 1.x sends them, since it lets a hook do the least.

use super::PROFILE;
use crate::event::Kind;
use crate::host::dialect::shim;
use crate::host::{Action, Moment, Sample, SampleContext};
use serde_json::{Value, json};

pub(super) fn write(moment: &Moment, at: SampleContext<'_>) -> Option<Sample> {
    let session = json!({ "plugin_api": 1, "session_id": at.session, "cwd": at.cwd() });
    let mut sample = shim::sample(&PROFILE, moment, session, |action| Some(tool(action, at)))?;
    if matches!(moment, Moment::Failed(action, _) if !matches!(action, Action::Shell { .. })) {
        sample.event = Kind::PostToolUseFailure.name();
        sample.payload["hook_event_name"] = sample.event.into();
    }
    Some(sample)
}

fn tool(action: &Action, at: SampleContext<'_>) -> (String, Value) {
    let (name, input) = match action {
        Action::Shell { command } => ("bash", json!({ "command": command })),
        Action::Write { path, content } => (
            "write",
            json!({ "filePath": at.in_project(path), "content": content }),
        ),
        Action::Edit { path, old, new } => (
            "edit",
            json!({ "filePath": at.in_project(path), "oldString": old, "newString": new }),
        ),
        Action::Delete { .. } => ("apply_patch", json!({ "patchText": action.patch() })),
        Action::Read { path } => ("read", json!({ "filePath": at.in_project(path) })),
        Action::Search {
            pattern,
            folder,
            filter,
        } => (
            "grep",
            json!({ "pattern": pattern, "path": at.in_project(folder), "include": filter }),
        ),
        Action::Mcp {
            server,
            tool,
            input,
        } => {
            let is_replaced = |letter| super::tools::REPLACED_IN_NAMES.contains(letter);
            return (
                format!("{server}_{tool}").replace(is_replaced, "_"),
                input.clone(),
            );
        }
        Action::Agent { prompt } => (
            "task",
            json!({ "description": "A task", "prompt": prompt, "subagent_type": "general" }),
        ),
        Action::Fetch { url } => ("webfetch", json!({ "url": url })),
        Action::WebSearch { query } => ("websearch", json!({ "query": query })),
    };
    (name.to_owned(), input)
}

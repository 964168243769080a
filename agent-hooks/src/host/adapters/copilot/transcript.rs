//! Copilot CLI's transcripts. The records of subagents are among those of the main agent.

use super::PROFILE;
use crate::event::transcript::{Item, Speaker, TranscriptFormat};
use crate::host::transcript::RecordedCall;
use crate::host::{Roots, Scope};
use crate::support::json::Json;
use std::env;
use std::path::PathBuf;

const SESSIONS: &str = "session-state";

#[derive(Debug)]
pub(super) struct Transcripts;

impl TranscriptFormat for Transcripts {
    fn items(&self, record: Json<'_>, speaker: &Speaker) -> Vec<Item> {
        let text = || record.get("data")?.string("content");
        match record.string("type").as_deref() {
            Some("user.message") => Vec::from_iter(text().map(Item::prompt)),
            Some("assistant.message") => {
                let requests = record.get("data").and_then(|data| data.get("toolRequests"));
                let calls = requests.into_iter().flat_map(Json::items);
                let calls = calls.filter_map(|request| call(request, record, speaker));
                text().map(Item::answer).into_iter().chain(calls).collect()
            }
            _ => Vec::new(),
        }
    }

    fn follow(&self, record: Json<'_>, speaker: &mut Speaker) {
        speaker.agent_id = record.string("agentId");
        let is_about_session = |kind: String| kind.starts_with("session.");
        if record.string("type").is_some_and(is_about_session)
            && let Some(data) = record.get("data")
        {
            let cwd = data.get("context").unwrap_or(data).string("cwd");
            speaker.cwd = cwd.or(speaker.cwd.take());
            speaker.session_id = speaker.session_id.take().or(data.string("sessionId"));
        }
    }

    fn model(&self, record: Json<'_>) -> Option<String> {
        record.get("data")?.string("model")
    }

    fn version(&self, record: Json<'_>) -> Option<String> {
        record.get("data")?.string("copilotVersion")
    }

    fn file_of(&self, session_id: &str) -> Option<PathBuf> {
        let is_name = !session_id.is_empty() && !session_id.contains(['/', '\\', '.', ':']);
        let roots = Roots {
            project: PathBuf::new(),
            home: env::home_dir().filter(|_| is_name)?,
        };
        let sessions = PROFILE.layout.base(&roots, Scope::User).join(SESSIONS);
        Some(sessions.join(session_id).join("events.jsonl"))
    }

    fn archives(&self) -> &'static [(&'static str, &'static str)] {
        &[(SESSIONS, "*/events.jsonl")]
    }
}

fn call(request: Json<'_>, record: Json<'_>, speaker: &Speaker) -> Option<Item> {
    let call = RecordedCall {
        id: request.string("toolCallId"),
        name: name_for_hooks(&request.string("name")?).to_owned(),
        input: request.get("arguments")?.to_value(),
    };
    // The model chooses the call's id, and may use it again.
    let ids = record.string("id").zip(call.id.as_ref());
    let key = ids.map(|(record, call)| format!("{record} {call}"));
    Some(call.into_item(&PROFILE, speaker)?.keyed(key))
}

/// The tool's name in the dialect that `install` subscribes to.
fn name_for_hooks(name: &str) -> &str {
    match name {
        "bash" => "Bash",
        "create" => "Write",
        "edit" | "apply_patch" => "Edit",
        "view" => "Read",
        "grep" | "rg" => "Grep",
        "glob" => "Glob",
        "web_fetch" => "WebFetch",
        "web_search" => "WebSearch",
        "task" => "Agent",
        other => other,
    }
}

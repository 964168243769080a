//! Claude Code's transcripts. Each subagent has a file of its own, and a forked session starts with
//! a copy of its parent's records.

use super::PROFILE;
use crate::event::path::{normalize, normalize_folder};
use crate::event::transcript::{Item, Speaker, TranscriptFormat};
use crate::host::dialect::claude::message_text;
use crate::host::resolver::{expand_home, trim};
use crate::host::transcript::RecordedCall;
use crate::support::json::Json;
use serde_json::Value;

/// How the messages start that the host writes in the user's name.
const NOT_PROMPTS: [&str; 5] = [
    "<bash-",
    "<command-",
    "<local-command-",
    "<task-notification>",
    "[Request interrupted by user",
];

#[derive(Debug)]
pub(super) struct Transcripts;

impl TranscriptFormat for Transcripts {
    fn items(&self, record: Json<'_>, speaker: &Speaker) -> Vec<Item> {
        match record.string("type").as_deref() {
            Some("user") => Vec::from_iter(prompt(record).map(Item::prompt)),
            Some("assistant") => {
                let blocks = content(record).into_iter().flat_map(Json::items);
                let calls = blocks.filter_map(|block| call(block, speaker));
                let answer = message_text(record).map(Item::answer);
                answer.into_iter().chain(calls).collect()
            }
            _ => Vec::new(),
        }
    }

    fn follow(&self, record: Json<'_>, speaker: &mut Speaker) {
        if let Some(session_id) = record.string("sessionId") {
            speaker.session_id = Some(session_id);
            speaker.agent_id = record.string("agentId");
            speaker.cwd = record.string("cwd").or(speaker.cwd.take());
        }
    }

    fn model(&self, record: Json<'_>) -> Option<String> {
        record.get("message")?.string("model")
    }

    fn version(&self, record: Json<'_>) -> Option<String> {
        record.string("version")
    }

    fn archives(&self) -> &'static [(&'static str, &'static str)] {
        &[("projects", "*/{*,*/subagents/**/agent-*}.jsonl")]
    }
}

fn content(record: Json<'_>) -> Option<Json<'_>> {
    record.get("message")?.get("content")
}

fn prompt(record: Json<'_>) -> Option<String> {
    let plain = content(record)?.as_str().map(Into::into);
    let text = plain.or_else(|| message_text(record))?;
    let is_the_hosts = record.is_true("isMeta")
        || record.is_true("isCompactSummary")
        || NOT_PROMPTS.iter().any(|start| text.starts_with(start));
    (!is_the_hosts).then_some(text)
}

fn call(block: Json<'_>, speaker: &Speaker) -> Option<Item> {
    let mut call = RecordedCall::of_block(block)?;
    // The transcript has the path as the model wrote it, and a hook gets it resolved.
    let key = match call.name.as_str() {
        "Write" | "Edit" | "MultiEdit" | "Read" => Some("file_path"),
        "NotebookEdit" => Some("notebook_path"),
        _ => None,
    };
    if let Some(Value::String(path)) = key.and_then(|key| call.input.get_mut(key))
        && let (Ok(expanded), Some(cwd)) = (expand_home(trim(path)), &speaker.cwd)
    {
        *path = normalize(&expanded, &normalize_folder(cwd, "/"));
    }
    call.into_item(&PROFILE, speaker)
}

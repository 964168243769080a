//! Gemini CLI's transcripts. The host appends a message again each time that one of its calls
//! starts or ends. Each subagent has a file of its own, in a folder named after the session.

use super::PROFILE;
use super::protocol::without_hook_context;
use crate::event::transcript::{Item, Speaker, TranscriptFormat};
use crate::host::transcript::RecordedCall;
use crate::support::json::Json;
use std::fs;
use std::path::Path;

/// How the texts start that the host writes in the user's name.
const NOT_PROMPTS: [&str; 3] = ["<hook_context>", "<session_context>", "<state_snapshot>"];

#[derive(Debug)]
pub(super) struct Transcripts;

impl TranscriptFormat for Transcripts {
    fn items(&self, record: Json<'_>, speaker: &Speaker) -> Vec<Item> {
        let id = || record.string("id");
        match record.string("type").as_deref() {
            Some("user") => Vec::from_iter(prompt(record).map(|item| item.keyed(id()))),
            Some("gemini") => {
                let calls = record.get("toolCalls").into_iter().flat_map(Json::items);
                let calls = calls.filter_map(|request| call(request, &id()?, speaker));
                let answer = record.string("content");
                let answer = answer.map(|text| Item::answer(text).keyed(id()));
                answer.into_iter().chain(calls).collect()
            }
            _ => Vec::new(),
        }
    }

    /// No record names the project. A file beside the folder `chats` does.
    fn speaker_of(&self, file: &Path) -> Speaker {
        let chats = file.ancestors().find(|folder| folder.ends_with("chats"));
        let project = |chats: &Path| fs::read_to_string(chats.with_file_name(".project_root")).ok();
        let session = file.parent().filter(|folder| folder.parent() == chats);
        Speaker {
            session_id: session.and_then(|folder| Some(folder.file_name()?.to_str()?.to_owned())),
            agent_id: None,
            cwd: chats.and_then(project).map(|path| path.trim().to_owned()),
        }
    }

    fn follow(&self, record: Json<'_>, speaker: &mut Speaker) {
        if speaker.session_id.is_none() {
            speaker.session_id = record.string("sessionId");
        }
    }

    fn model(&self, record: Json<'_>) -> Option<String> {
        record.string("model")
    }

    fn archives(&self) -> &'static [(&'static str, &'static str)] {
        &[("tmp", "*/chats/**/*.{json,jsonl}")]
    }
}

fn prompt(record: Json<'_>) -> Option<Item> {
    let parts = record.get("content")?.items();
    let texts: Vec<_> = parts
        .filter_map(|part| part.string("text").map(without_hook_context))
        .filter(|text| !NOT_PROMPTS.iter().any(|start| text.starts_with(start)))
        .collect();
    (!texts.is_empty()).then(|| Item::prompt(texts.join("\n")))
}

fn call(request: Json<'_>, message_id: &str, speaker: &Speaker) -> Option<Item> {
    let id = request.string("id")?;
    let key = format!("{message_id} {id}");
    let call = RecordedCall {
        id: Some(id),
        name: request.string("name")?,
        input: request.get("args")?.to_value(),
    };
    Some(call.into_item(&PROFILE, speaker)?.keyed(Some(key)))
}

//! Pi's transcripts. The first record names the session. A fork starts with a copy of its parent's
//! records, and a branch that the user has left stays in the file.

use super::PROFILE;
use crate::event::transcript::{Item, Speaker, TranscriptFormat};
use crate::host::dialect::claude::message_text;
use crate::host::transcript::RecordedCall;
use crate::support::json::Json;

#[derive(Debug)]
pub(super) struct Transcripts;

impl TranscriptFormat for Transcripts {
    fn items(&self, record: Json<'_>, speaker: &Speaker) -> Vec<Item> {
        let Some((message, content)) = record
            .get("message")
            .and_then(|message| Some((message, message.get("content")?)))
        else {
            return Vec::new();
        };
        let text = content
            .as_str()
            .map(Into::into)
            .or_else(|| message_text(record));
        match message.string("role").as_deref() {
            Some("user") => Vec::from_iter(text.map(Item::prompt)),
            Some("assistant") => {
                let calls = content
                    .items()
                    .filter_map(|block| call(block, record, speaker));
                text.map(Item::answer).into_iter().chain(calls).collect()
            }
            _ => Vec::new(),
        }
    }

    fn follow(&self, record: Json<'_>, speaker: &mut Speaker) {
        if record.string("type").as_deref() == Some("session") {
            speaker.session_id = record.string("id");
            speaker.cwd = record.string("cwd");
        }
    }

    fn model(&self, record: Json<'_>) -> Option<String> {
        record.get("message")?.string("model")
    }

    fn archives(&self) -> &'static [(&'static str, &'static str)] {
        &[("sessions", "*/*.jsonl")]
    }
}

/// A call's id is the provider's, and some providers start again in each session.
fn call(block: Json<'_>, record: Json<'_>, speaker: &Speaker) -> Option<Item> {
    block.string("type").filter(|kind| kind == "toolCall")?;
    let id = block.string("id")?;
    let key = format!("{} {id}", record.string("id")?);
    let call = RecordedCall {
        id: Some(id),
        name: block.string("name")?,
        input: block.get("arguments")?.to_value(),
    };
    Some(call.into_item(&PROFILE, speaker)?.keyed(Some(key)))
}

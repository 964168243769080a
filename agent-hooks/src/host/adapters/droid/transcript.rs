//! Factory Droid's transcripts. Only the first record names the session and its folder.

use super::PROFILE;
use crate::event::transcript::{Item, Speaker, TranscriptFormat};
use crate::host::dialect::claude::message_text;
use crate::host::transcript::RecordedCall;
use crate::support::json::Json;

#[derive(Debug)]
pub(super) struct Transcripts;

impl TranscriptFormat for Transcripts {
    fn items(&self, record: Json<'_>, speaker: &Speaker) -> Vec<Item> {
        let Some(message) = record.get("message") else {
            return Vec::new();
        };
        let text = message_text(record);
        if message.string("role").as_deref() == Some("user") {
            let prompt = text.filter(|text| !text.starts_with("<system-reminder>"));
            return Vec::from_iter(prompt.map(Item::prompt));
        }
        let blocks = message.get("content").into_iter().flat_map(Json::items);
        let calls =
            blocks.filter_map(|block| RecordedCall::of_block(block)?.into_item(&PROFILE, speaker));
        text.map(Item::answer).into_iter().chain(calls).collect()
    }

    fn follow(&self, record: Json<'_>, speaker: &mut Speaker) {
        if record.string("type").as_deref() == Some("session_start") {
            speaker.session_id = record.string("id");
            speaker.cwd = record.string("cwd");
        }
    }

    fn model(&self, record: Json<'_>) -> Option<String> {
        record.get("message")?.string("modelId")
    }

    fn archives(&self) -> &'static [(&'static str, &'static str)] {
        &[("sessions", "*/*.jsonl")]
    }
}

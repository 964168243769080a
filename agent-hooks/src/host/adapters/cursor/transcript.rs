//! Cursor's transcripts. Only the form of the agent's answers is known.

use crate::event::transcript::{Item, Speaker, TranscriptFormat};
use crate::host::dialect::claude::message_text;
use crate::support::json::Json;

#[derive(Debug)]
pub(super) struct Transcripts;

impl TranscriptFormat for Transcripts {
    fn items(&self, record: Json<'_>, _: &Speaker) -> Vec<Item> {
        let role = record.string("role").filter(|role| role == "assistant");
        Vec::from_iter(role.and_then(|_| message_text(record)).map(Item::answer))
    }
}

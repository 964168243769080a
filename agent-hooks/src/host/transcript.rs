//! Turns a call in a transcript back into the payload that a hook would have got. It is then
//! decoded like any other, so that past calls and live ones cannot differ.

use super::Profile;
use crate::event::Kind;
use crate::event::transcript::{Content, Item, PastCall, Speaker};
use crate::support::json::{Document, Json};
use serde_json::{Value, json};
use std::sync::Arc;

/// A call, with the tool's name and input as the host gives them to hooks.
pub(super) struct RecordedCall {
    pub(super) id: Option<String>,
    pub(super) name: String,
    pub(super) input: Value,
}

impl RecordedCall {
    /// The call in a block of a message, as Anthropic's API writes it.
    pub(super) fn of_block(block: Json<'_>) -> Option<Self> {
        block.string("type").filter(|kind| kind == "tool_use")?;
        Some(Self {
            id: block.string("id"),
            name: block.string("name")?,
            input: block.get("input")?.to_value(),
        })
    }

    /// `profile` must read the fields of [Claude Code's dialect](super::dialect::claude).
    pub(super) fn into_item(self, profile: &Profile, speaker: &Speaker) -> Option<Item> {
        let spec = profile.event(Kind::PreToolUse)?;
        let mut payload = json!({
            "hook_event_name": spec.name,
            "session_id": speaker.session_id,
            "agent_id": speaker.agent_id,
            "cwd": speaker.cwd,
            "tool_use_id": self.id,
            "tool_name": self.name,
        });
        payload["tool_input"] = self.input;
        let payload = Arc::new(Document::parse(serde_json::to_vec(&payload).ok()?).ok()?);
        let call = PastCall {
            host: profile.host,
            native_name: spec.name,
            payload: payload.root().keep(),
            decoded: profile.protocol.decode(spec, payload.root()),
        };
        Some(Item {
            key: self.id,
            content: Content::Call(Box::new(call)),
        })
    }
}

//! Qwen Code's transcripts. A message is a list of parts, as in Google's API.

use super::PROFILE;
use crate::event::transcript::{Item, Speaker, TranscriptFormat};
use crate::host::transcript::RecordedCall;
use crate::support::json::Json;

#[derive(Debug)]
pub(super) struct Transcripts;

impl TranscriptFormat for Transcripts {
    fn items(&self, record: Json<'_>, speaker: &Speaker) -> Vec<Item> {
        let parts = || {
            let parts = record
                .get("message")
                .and_then(|message| message.get("parts"));
            parts.into_iter().flat_map(Json::items)
        };
        let said = parts().filter(|part| !part.is_true("thought"));
        let texts: Vec<_> = said.filter_map(|part| part.string("text")).collect();
        let text = (!texts.is_empty()).then(|| texts.join("\n"));
        // A subagent's records do not say where they come from.
        let is_subagents = record.is_true("isSidechain");
        match record
            .string(if is_subagents { "type" } else { "provenance" })
            .as_deref()
        {
            Some("real_user") => Vec::from_iter(text.map(Item::prompt)),
            Some("assistant_output" | "assistant") => {
                let calls = parts().filter_map(|part| call(part.get("functionCall")?, speaker));
                text.map(Item::answer).into_iter().chain(calls).collect()
            }
            _ => Vec::new(),
        }
    }

    fn follow(&self, record: Json<'_>, speaker: &mut Speaker) {
        if let Some(session_id) = record.string("sessionId") {
            speaker.session_id = Some(session_id);
            speaker.agent_id = record.string("agentId").or(speaker.agent_id.take());
            speaker.cwd = record.string("cwd").or(speaker.cwd.take());
        }
    }

    fn model(&self, record: Json<'_>) -> Option<String> {
        record.string("model")
    }

    fn version(&self, record: Json<'_>) -> Option<String> {
        record.string("version")
    }

    fn archives(&self) -> &'static [(&'static str, &'static str)] {
        &[("projects", "*/{chats/*,subagents/*/agent-*}.jsonl")]
    }
}

fn call(request: Json<'_>, speaker: &Speaker) -> Option<Item> {
    let (mut name, mut input) = (request.string("name")?, request.get("args")?);
    if name == "tool_call" {
        (name, input) = (input.string("name")?, input.get("arguments")?);
    }
    let (id, input) = (request.string("id"), input.to_value());
    RecordedCall { id, name, input }.into_item(&PROFILE, speaker)
}

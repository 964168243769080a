//! The chat-completions API, which most hosts speak.

use serde_json::{Value, json};

use super::{purpose_of_messages, request_items, tool_name};
use crate::http::{Incoming, Response};
use crate::model::Turn;
use crate::stage::Stage;
use crate::{Purpose, Run};

/// The size of a model's context, in tokens.
pub(super) const CONTEXT: u32 = 200_000;
/// A model whose first answer says that the context is full.
pub(super) const CROWDED_MODEL: &str = "crowded";

/// A compaction ends with an instruction that holds `compaction`.
pub(super) fn purpose(request: &Incoming, compaction: &str) -> Option<Purpose> {
    (request.route() == "/v1/chat/completions")
        .then(|| purpose_of_messages(&request.body, compaction))
}

pub(super) fn encode(request: &Incoming, turn: &Turn, serial: usize) -> Response {
    let (message, finish_reason) = match turn {
        Turn::Say(text) => (json!({ "role": "assistant", "content": text }), "stop"),
        Turn::Call { tool, input, .. } => {
            // A text is the whole input of a free-form tool.
            let arguments = input
                .as_str()
                .map_or_else(|| input.to_string(), String::from);
            let call = json!({
                "index": 0,
                "id": format!("call_{serial}"),
                "type": "function",
                "function": { "name": tool, "arguments": arguments },
            });
            (
                json!({ "role": "assistant", "tool_calls": [call] }),
                "tool_calls",
            )
        }
    };
    let is_full = serial == 0 && request.body["model"] == CROWDED_MODEL;
    let tokens = if is_full { CONTEXT - 100 } else { 10 };
    let reply = |object: &str, key: &str| {
        json!({
            "id": format!("reply_{serial}"),
            "object": object,
            "created": 0,
            "model": request.body["model"],
            "choices": [{ "index": 0, key: message, "finish_reason": finish_reason }],
            "usage": { "prompt_tokens": tokens, "completion_tokens": 10, "total_tokens": tokens + 10 },
        })
    };
    if request.body["stream"] == true {
        Response::events(&[reply("chat.completion.chunk", "delta")]).done()
    } else {
        Response::json(&reply("chat.completion", "message"))
    }
}

/// The scenario's model, on a host that compacts only when its context is full.
pub(super) fn model_that_compacts(stage: &Stage) -> &'static str {
    let usual = stage.scenario.model.unwrap_or("scripted");
    if stage.scenario.compact {
        CROWDED_MODEL
    } else {
        usual
    }
}

/// The tools that the requests of this run declare.
pub(super) fn declared_tools(run: &Run) -> Vec<String> {
    let name = |tool: &Value| tool_name(&tool.get("function").unwrap_or(&tool["custom"])["name"]);
    request_items(run, "/tools").map(name).collect()
}

/// The words that follow `marker` in a request, to the end of that string. Some hosts list there
/// the tools that they do not declare. Panics if there is no such list, which would hide them.
pub(super) fn text_after<'a>(run: &'a Run, marker: &str) -> &'a str {
    let contents = request_items(run, "/messages").map(|message| &message["content"]);
    let mut texts = contents.flat_map(|content| match content {
        Value::Array(parts) => parts.iter().map(|part| &part["text"]).collect(),
        text => vec![text],
    });
    let rest = texts.find_map(|text| Some(text.as_str()?.split_once(marker)?.1));
    rest.unwrap_or_else(|| panic!("no request has {marker:?} on {run}"))
}

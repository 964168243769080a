//! Our own wire format, for hosts that run hooks only as JavaScript in their own process.
//!
//! `install` generates a shim for such a host, from `shim.js` beside this file and the adapter's own
//! part. Shims get committed, so the format is a stored one. `docs/shims.md` describes it.

use super::claude;
use crate::event::{Decoded, DecodedCall};
use crate::host::Marker::Proof;
use crate::host::call::parse_exit_code;
use crate::host::{Action, Encoded, EntrySpec, EventSpec, Moment, Profile, Sample, Score};
use crate::reply::{Answer, Decision, NewOutput};
use crate::support::json::{Json, Lazy, Node, Object};
use serde_json::{Value, json};

/// The version of the payloads, the replies and the shim's first line. New keys need no new one.
pub(crate) const VERSION: u32 = 1;
/// The key under which every payload and every reply has that version.
const MARK: &str = "agent_hooks_shim";
pub(crate) const NO_OPINION: &str = "{\"agent_hooks_shim\":1}\n";

/// A shim names its host, so no proof is more specific.
pub(crate) fn score(profile: &Profile, payload: Json<'_>) -> Score {
    let is_named = || payload.string("host").as_deref() == Some(profile.host.id());
    Score::of(&[Proof(payload.get(MARK).is_some() && is_named(), 100)])
}

/// `classify` says what the call's tool does.
pub(crate) fn decode(
    spec: &EventSpec,
    payload: Json<'_>,
    classify: impl FnOnce(DecodedCall) -> DecodedCall,
) -> Decoded {
    let common = claude::common_fields(spec, payload);
    Decoded {
        roots: common.cwd.iter().cloned().collect(),
        host_version: payload.string("host_version"),
        call: spec.kind.has_tool().then(|| classify(call(payload))),
        ..common
    }
}

fn call(payload: Json<'_>) -> DecodedCall {
    let response = payload.get("tool_response");
    let output = response.and_then(|response| response.get("content").map(text_of));
    let exit_code = payload.get("exit_code").map(Json::to_value);
    DecodedCall {
        error: output.clone().filter(|_| payload.is_true("is_error")),
        output,
        whole_output: response.map(Json::keep),
        exit_code: exit_code.and_then(|code| parse_exit_code(&code.to_string())),
        ..claude::call(payload)
    }
}

/// The text in content blocks. A single one, which may be large, is decoded only if it is read.
fn text_of(blocks: Json<'_>) -> Lazy {
    let text = |block: Json<'_>| {
        block
            .text("text")
            .or_else(|| block.get("resource")?.text("text"))
    };
    match &blocks.items().filter_map(text).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        all => Lazy::of_text(&all.iter().map(Lazy::text).collect::<Vec<_>>().join("\n")),
    }
}

pub(crate) fn encode(answer: &Answer) -> Encoded {
    let reply = Object::new().with(MARK, VERSION);
    let reply = match &answer.decision {
        Decision::Deny(reason) => reply.with("deny", reason.as_str()),
        Decision::Ask(reason) => reply.with("ask", reason.as_str()),
        Decision::KeepWorking(reason) => reply.with("keep_working", reason.as_str()),
        Decision::Pass | Decision::Approve => reply,
    };
    let reply = match &answer.output {
        Some(NewOutput::Replaced(text)) => reply.with("output", text.as_str()),
        Some(NewOutput::Redacted(response)) => reply.with("redacted", response.clone()),
        None => reply,
    };
    reply
        .maybe("halt", answer.halt.as_deref())
        .maybe("input", answer.rewrite.clone())
        .maybe("context", answer.context.as_deref())
        .maybe("message", answer.message.as_deref())
        .line()
        .into()
}

/// What a shim needs to know of one event. It is the type `Entry` in `shim.js`.
pub(crate) fn entry(entry: &EntrySpec<'_>) -> Node {
    let on_failure = match entry.fails_closed || entry.is_required {
        true if entry.event.kind.is_after_tool() => "withhold",
        true => "deny",
        false => "tell",
    };
    Object::new()
        .with("timeoutSec", entry.timeout.as_secs())
        .with("onFailure", on_failure)
        .maybe("required", entry.is_required.then_some(true))
        .into()
}

/// `moment` as the shim of `profile` would send it. `session` has the fields of every payload, and
/// `tool` gives the name and the input of the tool for an action.
pub(crate) fn sample(
    profile: &Profile,
    moment: &Moment,
    session: Value,
    tool: impl Fn(&Action) -> Option<(String, Value)>,
) -> Option<Sample> {
    let call = |action| {
        let (name, input) = tool(action)?;
        Some(json!({ "tool_name": name, "tool_input": input, "tool_use_id": "call_0" }))
    };
    let result = |action, text: &str, is_error: bool| {
        let mut fields = call(action)?;
        fields["tool_response"] = json!({ "content": [{ "type": "text", "text": text }] });
        fields["is_error"] = is_error.into();
        if let Action::Shell { .. } = action {
            fields["exit_code"] = u8::from(is_error).into();
        }
        Some(fields)
    };
    let (event, fields) = match moment {
        Moment::SessionStart => ("SessionStart", Value::Null),
        Moment::SessionEnd => ("SessionEnd", json!({ "reason": "quit" })),
        Moment::Prompt(text) => ("UserPromptSubmit", json!({ "prompt": text })),
        Moment::Before(action) => ("PreToolUse", call(action)?),
        Moment::After(action, output) => ("PostToolUse", result(action, output, false)?),
        Moment::Failed(action, error) => ("PostToolUse", result(action, error, true)?),
        Moment::Permission(_) => return None,
        Moment::Notification(message) => (
            "Notification",
            json!({ "message": message, "notification_type": "permission_prompt" }),
        ),
        Moment::Stop {
            last_message,
            is_retry,
        } => (
            "Stop",
            json!({ "last_assistant_message": last_message, "stop_hook_active": is_retry }),
        ),
    };
    let mark = json!({ MARK: VERSION, "host": profile.host.id() });
    Some(claude::sample(
        profile.event_named(event)?.name,
        [mark, session, fields],
    ))
}

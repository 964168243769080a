//! Claude Code's dialect: snake-case payloads that name their event in `hook_event_name`, and
//! replies that nest an event's own fields under `hookSpecificOutput`.

use crate::event::{CompactTrigger, Decoded, DecodedCall, Kind, SessionSource};
use crate::host::{EventSpec, Sample};
use crate::reply::{Answer, Decision};
use crate::support::json::{Json, Object};
use serde_json::{Value, json};

pub(crate) fn event_name(payload: Json<'_>) -> Option<String> {
    payload.string("hook_event_name")
}

/// Whether the payload has one of the fields that the dialect gained after its first version.
pub(crate) fn has_later_fields(payload: Json<'_>) -> bool {
    ["turn_id", "tool_use_id", "model"]
        .iter()
        .any(|key| payload.has_string(key))
        || payload.member("last_assistant_message").is_some()
}

/// Whether the payload's event name starts with a letter that passes `test`.
pub(crate) fn event_starts(payload: Json<'_>, test: fn(char) -> bool) -> bool {
    event_name(payload).is_some_and(|name| name.starts_with(test))
}

/// The parts of the transcript's path, last first.
pub(crate) fn transcript_parts(payload: Json<'_>) -> Vec<String> {
    let path = payload.string("transcript_path").unwrap_or_default();
    path.rsplit(['/', '\\'])
        .take(3)
        .map(str::to_owned)
        .collect()
}

/// The fields that have the same name and meaning wherever they appear. The call is left out.
pub(crate) fn common_fields(spec: &EventSpec, payload: Json<'_>) -> Decoded {
    let mut decoded = Decoded {
        session_id: payload.string("session_id"),
        cwd: payload.string("cwd"),
        has_garbled_folder: payload.get("cwd").is_some_and(Json::is_garbled),
        transcript_path: payload.string("transcript_path"),
        model: payload.string("model"),
        agent_id: payload.string("agent_id"),
        agent_type: payload.string("agent_type"),
        ..Decoded::default()
    };
    match spec.kind {
        Kind::SessionStart => decoded.source = payload.string("source").as_deref().and_then(source),
        Kind::SessionEnd => decoded.end_reason = payload.string("reason"),
        Kind::UserPromptSubmit => {
            decoded.prompt = payload.get("prompt").and_then(Json::as_str).map(Into::into);
        }
        Kind::Stop | Kind::SubagentStop => {
            decoded.is_retry = payload.is_true("stop_hook_active");
            decoded.last_message = payload.text("last_assistant_message");
        }
        Kind::PreCompact | Kind::PostCompact => {
            decoded.trigger = match payload.string("trigger").as_deref() {
                Some("auto") => Some(CompactTrigger::Auto),
                Some("manual") => Some(CompactTrigger::Manual),
                _ => None,
            };
        }
        Kind::Notification => {
            decoded.notification = payload.string("message");
            decoded.notification_type = payload.string("notification_type");
        }
        _ => {}
    }
    decoded
}

fn source(word: &str) -> Option<SessionSource> {
    match word {
        "startup" | "new" => Some(SessionSource::Startup),
        "resume" => Some(SessionSource::Resume),
        "fork" => Some(SessionSource::Fork),
        "clear" => Some(SessionSource::Clear),
        "compact" => Some(SessionSource::Compact),
        _ => None,
    }
}

/// The text blocks of a transcript's `message`, joined.
pub(crate) fn message_text(record: Json<'_>) -> Option<String> {
    let blocks = record.get("message")?.get("content")?.items();
    let texts: Vec<_> = blocks.filter_map(|block| block.string("text")).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}

/// The call in `tool_name` and `tool_input`.
pub(crate) fn call(payload: Json<'_>) -> DecodedCall {
    DecodedCall::new(payload.string("tool_name"), payload.get("tool_input"))
}

/// A payload with the event's name and the fields of all `parts`.
pub(crate) fn sample(event: &'static str, parts: impl IntoIterator<Item = Value>) -> Sample {
    let name = json!({ "hook_event_name": event });
    Sample::new(event, parts.into_iter().chain([name]))
}

/// `permissionDecision` and its reason.
pub(crate) fn permission_decision(decision: &Decision) -> Object {
    let word = match decision {
        Decision::Deny(_) => Some("deny"),
        Decision::Ask(_) => Some("ask"),
        Decision::Approve => Some("allow"),
        Decision::Pass | Decision::KeepWorking(_) => None,
    };
    Object::new()
        .maybe("permissionDecision", word)
        .maybe("permissionDecisionReason", decision.reason())
}

/// The answer to a permission prompt.
pub(crate) fn behavior(decision: &Decision) -> Object {
    match decision {
        Decision::Approve => Object::new().with("behavior", "allow"),
        Decision::Deny(reason) => Object::new()
            .with("behavior", "deny")
            .with("message", reason.as_str()),
        _ => Object::new(),
    }
}

/// `decision` and `reason`, if the decision has a reason.
pub(crate) fn decision(word: &'static str, decision: &Decision) -> Object {
    let reason = decision.reason();
    Object::new()
        .maybe("decision", reason.map(|_| word))
        .maybe("reason", reason)
}

/// The form that keeps an event's own fields under `hookSpecificOutput`.
pub(crate) fn nested_reply(spec: &EventSpec, answer: &Answer) -> String {
    let (outer, own) = match spec.kind {
        Kind::PreToolUse => (Object::new(), permission_decision(&answer.decision)),
        Kind::PermissionRequest => (
            Object::new(),
            Object::new().maybe("decision", behavior(&answer.decision).non_empty()),
        ),
        _ => (decision("block", &answer.decision), Object::new()),
    };
    let own = own
        .maybe("updatedInput", answer.rewrite.clone())
        .maybe("additionalContext", answer.context.as_deref());
    let named = own
        .non_empty()
        .map(|own| Object::new().with("hookEventName", spec.name).and(own));
    outer
        .maybe("hookSpecificOutput", named)
        .maybe("systemMessage", answer.message.as_deref())
        .line_or_nothing()
}

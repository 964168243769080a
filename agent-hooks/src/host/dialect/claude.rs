//! Claude Code's dialect: snake-case payloads that name their event in `hook_event_name`, and
//! replies that nest an event's own fields under `hookSpecificOutput`.

use crate::event::{
    CompactTrigger, Decoded, DecodedCall, Kind, NotificationKind, PermissionMode, SessionSource,
};
use crate::host::{EventSpec, Sample};
use crate::reply::{Answer, Decision};
use crate::support::json::{Json, Object};
use serde_json::{Value, json};
use std::time::Duration;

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

/// Whether the transcript is named after the session, and is `depth` folders below `folder`.
pub(crate) fn is_transcript_in(payload: Json<'_>, folder: &str, depth: usize) -> bool {
    let parts = transcript_parts(payload);
    let session_file = payload.string("session_id").map(|id| id + ".jsonl");
    parts.first() == session_file.as_ref() && parts.get(depth + 1).is_some_and(|it| it == folder)
}

/// The fields that have the same name and meaning wherever they appear. The call is left out.
pub(crate) fn common_fields(spec: &EventSpec, payload: Json<'_>) -> Decoded {
    let mut decoded = Decoded {
        session_id: payload.string("session_id"),
        cwd: payload.string("cwd"),
        has_garbled_folder: payload.get("cwd").is_some_and(Json::is_garbled),
        transcript_path: payload.string("transcript_path"),
        model: payload.string("model"),
        permission_mode: payload.get("permission_mode").and_then(permission_mode),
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
            decoded.notification_kind = match decoded.notification_type.as_deref() {
                Some("permission_prompt") => NotificationKind::Permission,
                Some("idle_prompt") => NotificationKind::Idle,
                _ => NotificationKind::Other,
            };
        }
        _ => {}
    }
    decoded
}

fn permission_mode(word: Json<'_>) -> Option<PermissionMode> {
    match &*word.as_str()? {
        "default" => Some(PermissionMode::Default),
        "acceptEdits" => Some(PermissionMode::AcceptEdits),
        "plan" => Some(PermissionMode::Plan),
        "auto" => Some(PermissionMode::Auto),
        "dontAsk" => Some(PermissionMode::DontAsk),
        "bypassPermissions" => Some(PermissionMode::Bypass),
        _ => None,
    }
}

/// The member `key`, as a number of milliseconds.
pub(crate) fn millis(payload: Json<'_>, key: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(payload.number(key)? / 1000.0).ok()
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
    DecodedCall {
        id: payload.text("tool_use_id"),
        ..DecodedCall::new(payload.string("tool_name"), payload.get("tool_input"))
    }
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
pub(crate) fn behavior(answer: &Answer) -> Object {
    match &answer.decision {
        Decision::Approve => Object::new().with("behavior", "allow"),
        Decision::Deny(reason) => Object::new()
            .with("behavior", "deny")
            .with("message", reason.as_str())
            .maybe("interrupt", answer.halt.is_some().then_some(true)),
        _ => Object::new(),
    }
}

/// `continue` and `stopReason`, if the answer halts.
pub(crate) fn halt(answer: &Answer) -> Object {
    let reason = answer.halt.as_deref();
    Object::new()
        .maybe("continue", reason.map(|_| false))
        .maybe("stopReason", reason)
}

/// `decision` and `reason`, if the decision has a reason.
pub(crate) fn decision(word: &'static str, decision: &Decision) -> Object {
    let reason = decision.reason();
    Object::new()
        .maybe("decision", reason.map(|_| word))
        .maybe("reason", reason)
}

/// The form that keeps an event's own fields under `hookSpecificOutput`. `more` goes there too.
pub(crate) fn nested_reply(spec: &EventSpec, answer: &Answer, more: Object) -> String {
    let (outer, own) = match spec.kind {
        Kind::PreToolUse => (halt(answer), permission_decision(&answer.decision)),
        Kind::PermissionRequest => (
            Object::new(),
            Object::new().maybe("decision", behavior(answer).non_empty()),
        ),
        _ => (
            decision("block", &answer.decision).and(halt(answer)),
            Object::new(),
        ),
    };
    let own = own
        .maybe("updatedInput", answer.rewrite.clone())
        .and(more)
        .maybe("additionalContext", answer.context.as_deref());
    let named = own
        .non_empty()
        .map(|own| Object::new().with("hookEventName", spec.name).and(own));
    outer
        .maybe("hookSpecificOutput", named)
        .maybe("systemMessage", answer.message.as_deref())
        .line_or_nothing()
}

/// For a host that puts the reason of a denial in place of the output. A blank one would not count.
pub(crate) fn output_as_denial(answer: &Answer) -> Option<Decision> {
    let text = answer.output.as_ref()?.text();
    let is_blank = text.trim().is_empty();
    Some(Decision::Deny(if is_blank {
        "(no output)".to_owned()
    } else {
        text
    }))
}

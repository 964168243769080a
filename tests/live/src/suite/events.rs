//! Checks that each unified event reaches its handler once, with the right data.

use serde_json::{Value, json};

use super::trigger::{COMMAND, FAILING_COMMAND, LAST_MESSAGE, OUTPUT, Trigger};
use super::{Extra, Play};
use crate::table::Row;
use crate::{Host, Scenario};

/// What a field of a journal entry must be.
enum Field {
    Is(Value),
    Holds(&'static str),
    /// Text in the host's own words.
    Given,
}

impl Field {
    fn fits(&self, found: &Value) -> bool {
        let text = found.as_str().unwrap_or_default();
        match self {
            Self::Is(wanted) => found == wanted,
            Self::Holds(part) => text.contains(part),
            Self::Given => !text.is_empty(),
        }
    }
}

fn is(value: impl Into<Value>) -> Field {
    Field::Is(value.into())
}

fn fields(host: Host, event: &str, trigger: Trigger) -> Option<Vec<(&'static str, Field)>> {
    let shell = |command| [("tool", is("Bash")), ("command", is(command))];
    let stop = [("is_retry", is(false)), ("last_message", is(LAST_MESSAGE))];
    let and = |some: [_; 2], other| some.into_iter().chain([other]).collect();
    Some(match event {
        // OpenCode does not say whether a session is new.
        "SessionStart" if host.id() == "opencode" => vec![("source", is("None"))],
        "SessionStart" => vec![("source", is("Some(Startup)"))],
        "SessionEnd" => vec![("reason", Field::Given)],
        "UserPromptSubmit" => vec![("prompt", is(Scenario::PROMPT))],
        "PreToolUse" | "PermissionRequest" => shell(COMMAND).into(),
        "PostToolUse" => and(shell(COMMAND), ("output", Field::Holds(OUTPUT))),
        "PostToolUseFailure" if trigger == Trigger::FailedCommand => {
            and(shell(FAILING_COMMAND), ("error", Field::Holds(OUTPUT)))
        }
        "PostToolUseFailure" => vec![("paths", is(["missing"])), ("error", Field::Given)],
        "Stop" => stop.into(),
        "SubagentStart" => vec![("agent", Field::Given), ("agent_type", Field::Given)],
        "SubagentStop" => and(stop, ("agent", Field::Given)),
        "PreCompact" | "PostCompact" => vec![("trigger", is(compaction_trigger(host, event)))],
        "Notification" => vec![("message", Field::Given), ("kind", Field::Given)],
        _ => return None,
    })
}

fn compaction_trigger(host: Host, event: &str) -> &'static str {
    match (host, event) {
        (Host::OpenCode1, _) | (Host::OpenCode2, "PreCompact") => "None",
        (Host::OpenCode2 | Host::Pi, _) => "Some(Auto)",
        _ => "Some(Manual)",
    }
}

pub(super) fn case(host: Host, row: &Row) -> Option<Play> {
    let (event, native, trigger) = (
        row.event.clone()?,
        row.name.clone(),
        Trigger::of(host, row)?,
    );
    let own = fields(host, &event, trigger)?;
    Some(Box::new(move || {
        let played = trigger.control(host);
        let seen = played.once(&event);
        let common = [
            ("host", is(host.id())),
            ("native", is(native.as_str())),
            ("cwd", is(json!(played.root))),
            ("root", is(json!(played.root))),
            ("session", Field::Given),
            ("session", is(played.journal[0]["session"].clone())),
        ];
        for (key, field) in common.iter().chain(&own) {
            assert!(field.fits(&seen[key]), "wrong {key} in {seen} on {played}");
        }
        if trigger != Trigger::Command {
            // Copilot asks its hooks about every command, even when all are allowed, and Qwen Code
            // announces that it has signed in.
            let always = matches!(
                (host, trigger),
                (Host::Copilot, Trigger::Permission) | (Host::Qwen, Trigger::Notification)
            );
            let plain = Trigger::Command.control(host);
            assert_eq!(plain.seen_by(&event).len(), usize::from(always), "{plain}");
        }
    }))
}

pub(super) const EXTRAS: &[Extra] = &[
    (
        "subagent_is_not_the_user",
        Host::runs_subagents,
        subagent_is_not_the_user,
    ),
    (
        "failed_read",
        |host| matches!(host, Host::Gemini | Host::Vibe | Host::OpenCode2 | Host::Pi),
        failed_read,
    ),
];

/// Some hosts report a subagent's task as a prompt, and its end as a stop. Handlers must see
/// neither, but must still see the subagent's tool calls.
fn subagent_is_not_the_user(host: Host) {
    let played = Trigger::Subagent.control(host);
    if host.fires("UserPromptSubmit") {
        assert_eq!(played.once("UserPromptSubmit")["prompt"], Scenario::PROMPT);
    }
    played.once("Stop");
    let mut calls = played.seen_by("PreToolUse").into_iter();
    assert!(calls.any(|seen| seen["command"] == COMMAND), "{played}");
}

/// These hosts send one event after any call, which for a failed read must arrive as `PostToolUseFailure`.
fn failed_read(host: Host) {
    let played = Trigger::FailedRead.control(host);
    assert_eq!(
        played.once("PostToolUseFailure")["paths"],
        json!(["missing"])
    );
    assert!(played.seen_by("PostToolUse").is_empty(), "{played}");
}

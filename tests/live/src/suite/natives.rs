//! Checks that native events reach their handlers. Replies are not checked, and only the events
//! that an ordinary session sets off have a case.

use std::fs;

use super::Play;
use super::project::Project;
use super::trigger::{COMMAND, LAST_MESSAGE, MARKER, Trigger};
use crate::{Host, Scenario, Step};

/// A scenario that sets off the event, and text that its payload then has.
fn trigger(host: Host, name: &str) -> Option<(Scenario, &'static str)> {
    let turn = Trigger::Command.scenario();
    Some(match (host, name) {
        (Host::Claude, "Elicitation") => (Trigger::Notification.scenario(), "Go on?"),
        (Host::Claude, "ElicitationResult") => (Trigger::Notification.scenario(), "action"),
        (Host::Claude, "PostToolBatch") => (turn, COMMAND),
        (Host::Claude, "MessageDisplay") | (Host::Gemini, "AfterModel") => (turn, LAST_MESSAGE),
        (Host::Codex, "PreModelRequest" | "PostModelRequest") => (turn, "request_id"),
        (Host::Codex, "notify") => {
            let turn = turn.linger_until(|home| {
                let journal = fs::read_to_string(home.join("journal"));
                journal.is_ok_and(|text| text.contains(r#""handler":"notify""#))
            });
            (turn, LAST_MESSAGE)
        }
        (Host::Gemini, "PreCompress") => (turn, "trigger"),
        (Host::Gemini, "BeforeModel" | "BeforeToolSelection")
        | (Host::Copilot, "userPromptTransformed") => (turn, Scenario::PROMPT),
        (Host::Copilot, "preMcpToolCall") => (Scenario::new([Step::Mcp(MARKER.into())]), MARKER),
        _ => return None,
    })
}

pub(super) fn case(host: Host, name: &str) -> Option<Play> {
    let ((scenario, text), name) = (trigger(host, name)?, name.to_owned());
    Some(Box::new(move || {
        // Only a global install can wire `notify`.
        let flags = ["--global", "--host", host.id()];
        let played = Project::installed(host, "live-natives", &flags).play(scenario.clone());
        let seen = played.seen_by(&name);
        let is_right = |seen: &&serde_json::Value| {
            seen["host"] == host.id() && seen["raw"].to_string().contains(text)
        };
        assert!(seen.iter().any(is_right), "no {text:?} on {played}");
    }))
}

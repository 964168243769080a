//! Checks `context` and `message`, which reach their reader and leave the run's course as it is.
//!
//! All the events of a scenario give both in one run, and every text is different.

use std::sync::Arc;

use super::Play;
use super::played::Played;
use super::project::{Project, TEXT, text_of};
use super::shared::Shared;
use super::trigger::{MARKER, Trigger};
use crate::table::Row;
use crate::{Host, Purpose};

fn trigger(host: Host, row: &Row, verb: &str) -> Option<Trigger> {
    match (host, row.event.as_deref()?, verb) {
        // Headless Claude Code shows this event's message only when it follows a compaction.
        (Host::Claude, "SessionStart", "message") => Some(Trigger::Compaction),
        _ => Trigger::of(host, row),
    }
}

fn play(host: Host, wanted: Trigger) -> Arc<Played> {
    static RUNS: Shared<(Host, Trigger), Played> = Shared::new();
    RUNS.get((host, wanted), || {
        let mut project = Project::new(host);
        for (event, row) in host.unified_rows() {
            let mut verbs = row.verbs.iter();
            if verbs.any(|verb| trigger(host, row, verb) == Some(wanted)) {
                project = project.order(event, "asides");
            }
        }
        project.play(wanted.scenario())
    })
}

pub(super) fn case(host: Host, row: &Row, verb: &'static str) -> Option<Play> {
    let (trigger, event) = (trigger(host, row, verb)?, row.event.clone()?);
    Some(Box::new(move || {
        let (played, control) = (play(host, trigger), trigger.control(host));
        let has_reached = |played: &Played, text: &str| match (verb, event.as_str()) {
            ("message", _) => played.run.told_user(text),
            (_, "SubagentStart") => played.told_text(Purpose::Subagent, text),
            _ => played.told_text(Purpose::Agent, text),
        };
        let text = format!("{} as {verb}", text_of(&event));
        assert!(has_reached(&played, &text), "no {text:?} on {played}");
        assert!(!has_reached(&control, TEXT), "in the control: {control}");
        if verb == "message" {
            assert!(!played.run.told_model(&text), "a model was told: {played}");
        }
        let course = |played: &Played| (played.moves(), played.has(MARKER));
        assert_eq!(course(&played), course(&control), "{played}");
    }))
}

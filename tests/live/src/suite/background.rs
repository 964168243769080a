//! Checks that a background handler outlives its hook call, and that its result is heard.

use super::played::Played;
use super::project::{Project, TEXT};
use super::{ALL, Extra};
use crate::{Host, Purpose, Scenario, Step};

pub(super) const EXTRAS: &[Extra] = &[
    ("background::next_event", ALL, next_event),
    ("background::stop_waits", ALL, stop_waits),
    (
        "background::failure",
        |host| host.honours("Stop", "message"),
        failure,
    ),
];

fn project(host: Host) -> Project {
    Project::installed(host, "live-background", &["--host", host.id()])
}

/// How often the text is in the model's last request, which holds the whole conversation.
fn times_heard(played: &Played) -> usize {
    let last = played.run.requests_for(Purpose::Agent).last();
    last.map_or(0, |request| request.count(TEXT))
}

/// The handler waits for the second command, so the host cannot have waited for the handler.
fn next_event(host: Host) {
    // A job's payload is deleted when its result is stored.
    let done = "while ls ~/.local/state/agent-hooks/sessions/*/*.0.payload; do sleep 0.1; done";
    let steps = ["echo await go", "touch go", done, "true"].map(Step::shell);
    let played = project(host).play(Scenario::new(steps));
    played.once("slow");
    played.once("stop");
    assert_eq!(times_heard(&played), 1, "{played}");
}

fn stop_waits(host: Host) {
    let played = project(host).play(Scenario::new([Step::shell("echo await stopped")]));
    played.once("slow");
    // Claude Code gives the model any stop's reason twice, so this counts the stops instead.
    assert_eq!(played.seen_by("stop").len(), 2, "{played}");
    assert!(played.told(Purpose::Agent), "{played}");
}

fn failure(host: Host) {
    let scenario = Scenario::new([Step::shell("echo await stopped")]);
    let played = project(host).order("slow", "panic").play(scenario);
    played.once("stop");
    assert!(played.run.told_user("panicked at"), "{played}");
}

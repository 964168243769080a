//! Plays one order, and compares the run with its control.
//!
//! The orders that concern one call, and let the session go on, share a session with their controls.

use std::sync::Arc;

use super::played::Played;
use super::project::Project;
use super::shared::Shared;
use super::signs::{Scene, Sign};
use super::trigger::Trigger;
use super::verbs;
use crate::{Approval, Host, Scenario};

#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub(super) trigger: Trigger,
    /// The handler, and what it is to do.
    pub(super) order: [&'static str; 2],
    /// Signs that must appear with the order, and must not appear in the control.
    pub(super) effects: &'static [Sign],
    /// Signs that must appear both with the order and in the control.
    pub(super) constants: &'static [Sign],
}

impl Trial {
    pub(super) fn check(&self, host: Host) {
        let [(played, tag), (control, control_tag)] = self.play(host);
        let (played, tag) = (&*played, tag.as_str());
        for (what, is_seen) in self.effects.iter().chain(self.constants) {
            let is_seen = is_seen(&Scene { played, tag });
            assert!(is_seen, "expected that {what} {tag}, on {played}");
        }
        let (played, tag) = (&*control, control_tag.as_str());
        for (what, is_seen) in self.effects {
            let is_seen = is_seen(&Scene { played, tag });
            assert!(!is_seen, "{what} in the control too {tag}: {played}");
        }
        for (what, is_seen) in self.constants {
            let is_seen = is_seen(&Scene { played, tag });
            assert!(is_seen, "expected that {what} {tag}, on {played}");
        }
    }

    /// Gives the run with the order and the control, each with the tag of the call in it.
    fn play(&self, host: Host) -> [(Arc<Played>, String); 2] {
        if self.can_share(host) {
            let approval = self.trigger.scenario().approval;
            let calls = shared_calls(host, approval);
            return [self.order, CONTROL].map(|order| {
                let place = calls.iter().position(|call| *call == (self.trigger, order));
                (
                    shared_session(host, approval),
                    tag(place.expect("it is listed")),
                )
            });
        }
        let [handler, verb] = self.order;
        let project = Project::new(host).order(handler, verb);
        let played = Arc::new(project.play(self.trigger.scenario()));
        [played, self.trigger.control(host)].map(|played| (played, String::new()))
    }

    fn can_share(&self, host: Host) -> bool {
        let [handler, verb] = self.order;
        // Droid ends the run at the first call that is refused permission.
        let is_fatal = self.trigger == Trigger::Permission && host == Host::Droid;
        let concerns_the_turn = verb == "halt" || matches!(handler, "UserPromptSubmit" | "Stop");
        self.trigger.tagged_call("").is_some() && !is_fatal && !concerns_the_turn
    }
}

/// The order for a control. As in [`Trigger::control`], the handler prints its text and passes.
const CONTROL: [&str; 2] = ["PreToolUse", "print"];

fn tag(place: usize) -> String {
    format!("_call{place:02}")
}

/// The calls of a shared session, each with its order.
fn shared_calls(host: Host, approval: Approval) -> Vec<(Trigger, [&'static str; 2])> {
    let mut calls = Vec::new();
    for trial in verbs::trials(host) {
        if trial.can_share(host) && trial.trigger.scenario().approval == approval {
            for call in [(trial.trigger, CONTROL), (trial.trigger, trial.order)] {
                if !calls.contains(&call) {
                    calls.push(call);
                }
            }
        }
    }
    calls
}

fn shared_session(host: Host, approval: Approval) -> Arc<Played> {
    static SESSIONS: Shared<(Host, Approval), Played> = Shared::new();
    SESSIONS.get((host, approval), || {
        let (mut project, mut steps) = (Project::new(host), Vec::new());
        for (place, (trigger, [handler, verb])) in shared_calls(host, approval).iter().enumerate() {
            project = project.order_for(&tag(place), handler, verb);
            steps.extend(trigger.tagged_call(&tag(place)));
        }
        let calls = steps.len();
        let played = project.play(Scenario::new(steps).approval(approval));
        // A call that was never made would look like one that was stopped.
        assert!(played.moves() > calls, "the run ended early: {played}");
        played
    })
}

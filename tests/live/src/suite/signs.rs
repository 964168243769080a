//! What a reply leaves to be seen in a run.

use super::played::Played;
use super::project::TEXT;
use super::trigger::{AFTERWARDS, MARKER, OUTPUT, REWRITTEN};
use crate::{Host, Purpose};

/// One call in a run. Its tag follows the names of its files, its output and the hooks' text.
pub(super) struct Scene<'a> {
    pub(super) played: &'a Played,
    pub(super) tag: &'a str,
}

impl Scene<'_> {
    fn tagged(&self, text: &str) -> String {
        format!("{text}{}", self.tag)
    }

    fn has(&self, file: &str) -> bool {
        self.played.has(&self.tagged(file))
    }

    fn told_model(&self, text: &str) -> bool {
        self.played.run.told_model(&self.tagged(text))
    }

    fn told(&self, purpose: Purpose) -> bool {
        self.played.told_text(purpose, &self.tagged(TEXT))
    }

    /// Whether the first result that the model got for this call holds the text. A result is the
    /// last thing in its request, and each call of the run has a request to itself.
    fn result_holds(&self, text: &str) -> bool {
        let requests: Vec<_> = self.played.run.requests_for(Purpose::Agent).collect();
        let call = self.tagged(MARKER);
        let mut pairs = requests.windows(2);
        let pair = pairs.find(|pair| pair[1].contains(&call));
        pair.is_some_and(|pair| pair[1].count(text) > pair[0].count(text))
    }
}

/// Something that can be seen of a call: what it is, and the test for it.
pub(super) type Sign = (&'static str, fn(&Scene) -> bool);

pub(super) const RAN: Sign = ("the action ran", |scene| scene.has(MARKER));
pub(super) const STOPPED: Sign = ("the action did not run", |scene| !scene.has(MARKER));
pub(super) const REPLACED: Sign = ("the new action ran", |scene| scene.has(REWRITTEN));
pub(super) const WENT_ON: Sign = ("the agent went on", |scene| scene.has(AFTERWARDS));
pub(super) const UNHEARD: Sign = ("the model was not called", |scene| {
    scene.played.moves() == 0
});
pub(super) const ENDED: Sign = ("the model was not called again", |scene| {
    scene.played.moves() == 1
});

pub(super) const TOLD_AGENT: Sign = ("the agent was told", |scene| scene.told(Purpose::Agent));
pub(super) const TOLD_SUBAGENT: Sign = ("the subagent was told", |scene| {
    scene.told(Purpose::Subagent)
});
pub(super) const TOLD_USER: Sign = ("the user was told", |scene| {
    scene.played.run.told_user(&scene.tagged(TEXT))
});
pub(super) const TOLD_NO_MODEL: Sign = ("no model was told", |scene| !scene.told_model(TEXT));

pub(super) const NO_ANSWER: &str = "a guard gave no answer";
pub(super) const GUARD_FAILED: Sign = ("the agent heard that a guard failed", |scene| {
    scene.result_holds(NO_ANSWER)
});
pub(super) const GUARD_NAMED: Sign = ("the agent heard which guard failed", |scene| {
    scene.result_holds("before_tool")
});
pub(super) const GUARD_ANSWERED: Sign = ("no guard was said to have failed", |scene| {
    !scene.result_holds(NO_ANSWER)
});

/// A headless host has nobody to ask, so `ask` refuses the call too, but in other words.
pub(super) const DENIED: Sign = ("the refusal was a denial", |scene| {
    scene.told(Purpose::Agent) && !ASKED.1(scene)
});
pub(super) const ASKED: Sign = ("the host wanted an answer", |scene| {
    let is_unlabelled =
        |label| scene.told(Purpose::Agent) && !scene.told_model(&format!("{label}{TEXT}"));
    match scene.played.run.host {
        Host::Claude => is_unlabelled("hook error: "),
        Host::Copilot => is_unlabelled("Denied by preToolUse hook: "),
        // These two have a user to ask. Qwen Code gives the reason only to its terminal interface.
        Host::Qwen => scene.played.run.told_user("Hook requested confirmation"),
        _ => scene
            .played
            .run
            .told_user(&format!(r#""title":"Allow bash?","message":"{TEXT}"#)),
    }
});

pub(super) const SAW_REDACTED: Sign = ("the model saw a mark and not the output", |scene| {
    scene.told_model("[redacted]") && !scene.told_model(OUTPUT)
});
pub(super) const SAW_NO_OUTPUT: Sign = ("the model did not see the output", |scene| {
    !scene.told_model(OUTPUT)
});

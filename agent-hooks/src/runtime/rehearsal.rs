//! What guards would answer to a call, where no host is waiting for the answer.

use super::downgrade::Downgrader;
use crate::event::ToolCall;
use crate::handler::{Handler, Hooks};
use crate::host::{EventSpec, Profile};
use crate::reply::Answer;

/// One call, and what the guards have answered so far.
pub(crate) struct Rehearsal<'a> {
    hooks: &'a Hooks,
    profile: &'static Profile,
    spec: &'static EventSpec,
    call: &'a ToolCall,
    merged: Answer,
}

impl<'a> Rehearsal<'a> {
    pub(crate) fn new(
        hooks: &'a Hooks,
        profile: &'static Profile,
        spec: &'static EventSpec,
        call: &'a ToolCall,
    ) -> Self {
        Self {
            hooks,
            profile,
            spec,
            call,
            merged: Answer::default(),
        }
    }

    /// The guard's own answer, reduced to what the host honours. The error is how it failed.
    pub(crate) fn ask(&mut self, guard: &Handler) -> Result<Answer, String> {
        if let Some(cause) = self.call.unreadable() {
            return Err(format!("could not run: {cause}"));
        }
        let reply = guard
            .call(self.call)
            .map_err(|error| format!("returned an error: {error}"))?;
        let mut downgrader = Downgrader {
            profile: self.profile,
            spec: self.spec,
            event: self.call,
            ask_fallback: self.hooks.ask_fallback,
            handler: guard,
            warnings: Vec::new(),
        };
        let answer = downgrader.apply(reply)?;
        self.merged.merge(answer.clone())?;
        Ok(answer)
    }
}

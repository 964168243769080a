//! Runs the handlers that are due, and merges what they say.

use super::background::Inbox;
use super::downgrade::Downgrader;
use super::retries::Retries;
use super::{HandlerRun, Outcome, Supervisor};
use crate::event::{DecisionKind, Event, Kind, ToolCall};
use crate::handler::{Handler, Hooks, Mode};
use crate::host::{EventSpec, Profile};
use crate::reply::{Answer, Decision, Rewrite};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

pub(super) struct Dispatch<'a> {
    pub(super) hooks: &'a Hooks,
    pub(super) profile: &'static Profile,
    pub(super) spec: &'static EventSpec,
    pub(super) event: &'a Event,
    /// When all handlers must be done.
    pub(super) end: Instant,
    /// `None` if the crate has no background handler.
    pub(super) inbox: Option<Inbox<'a>>,
    pub(super) outcome: &'a mut Outcome,
    pub(super) supervisor: &'a mut dyn Supervisor,
}

impl Dispatch<'_> {
    pub(super) fn run(mut self, handlers: &[&'static Handler]) {
        let counts = self.spec.kind.is_stop()
            && (self.inbox.is_some() || handlers.iter().any(|handler| handler.replies()));
        let retries = counts.then(|| Retries::open(self.event, self.spec.kind));
        let unreadable = self.unreadable();
        let mut objected = false;
        // Whether the answer prepared for a crash is a guard's. `None` if it must be prepared anew.
        let mut prepared_for = None;
        for handler in handlers {
            let is_guard = self.hooks.enforces(handler);
            if prepared_for.replace(is_guard) != Some(is_guard) {
                self.supervisor
                    .prepare(&|cause| self.outcome.failed_with(cause, is_guard));
            }
            let started = Instant::now();
            let limit = handler
                .deadline()
                .min(self.end.saturating_duration_since(started));
            self.supervisor.watch(Some(handler.declaration.name), limit);
            let result = match unreadable.filter(|_| handler.is_guard()) {
                Some(cause) => Err(format!("could not run: {cause}")),
                None => self.call(handler),
            };
            let mut run = HandlerRun {
                name: handler.declaration.name,
                mode: self.hooks.mode_of(handler),
                decision: DecisionKind::Pass,
                reason: None,
                has_failed: false,
                duration: started.elapsed(),
            };
            let is_silent = result.as_ref().is_ok_and(Answer::is_empty);
            if !is_silent {
                self.take(result, handler, &mut run);
                objected |= run.decision == DecisionKind::KeepWorking && run.mode == Mode::Enforce;
                // Counted at once, because a later crash sends what has been merged so far.
                if let Some(retries) = &retries {
                    self.cap(retries);
                }
                prepared_for = None;
            }
            self.outcome.debug(|| run.to_string());
            self.outcome.runs.push(run);
            if !is_silent {
                self.event.set_verdict(self.outcome.verdict());
            }
        }
        self.pass_on_notices();
        if let Some(inbox) = &self.inbox {
            objected |= inbox.deliver(self.end, self.outcome, self.supervisor);
            if let Some(retries) = &retries {
                self.cap(retries);
            }
        }
        if let Some(Err(error)) = retries.filter(|_| !objected).map(|retries| retries.end()) {
            self.outcome
                .warn(&format!("the count of retries cannot be reset: {error}"));
        }
    }

    /// A notice counts as told only on an event that can show it.
    fn pass_on_notices(&mut self) {
        for notice in self.event.take_notices() {
            if !self.outcome.can_tell() || self.event.is_news(&notice) {
                self.outcome.tell(&notice);
            }
        }
    }

    /// Why a guard cannot judge the event, if it cannot.
    fn unreadable(&self) -> Option<&'static str> {
        match self.spec.kind {
            Kind::UserPromptSubmit if self.event.decoded().prompt.is_none() => {
                Some("the prompt cannot be found in the payload")
            }
            event if event.has_tool() => ToolCall::wrap(self.event.clone()).unreadable(),
            _ => None,
        }
    }

    /// The error is the cause of the handler's failure.
    fn call(&mut self, handler: &Handler) -> Result<Answer<Rewrite>, String> {
        match catch_unwind(AssertUnwindSafe(|| handler.call(self.event))) {
            Ok(Ok(reply)) => Ok(reply),
            Ok(Err(error)) => Err(format!("returned an error: {error}")),
            Err(payload) => Err(self
                .supervisor
                .panic()
                .unwrap_or_else(|| panic_text(&*payload))),
        }
    }

    /// Adds a handler's reply or its failure to the outcome, and notes in `run` what it came to.
    fn take(
        &mut self,
        result: Result<Answer<Rewrite>, String>,
        handler: &Handler,
        run: &mut HandlerRun,
    ) {
        let name = run.name;
        let mut denies = self.hooks.enforces(handler);
        let merged = result.and_then(|reply| {
            // A reason that we make up for a rewrite may quote a file, so only the handler's is kept.
            run.reason = reply.summary().1.map(str::to_owned);
            self.outcome.secrets.extend_from_slice(&reply.secrets);
            let answer = self.downgrade(reply, handler)?;
            run.decision = answer.summary().0;
            if run.mode == Mode::Warn {
                self.tell_what_would_happen(run);
                return Ok(());
            }
            // With two rewrites neither can be trusted, whatever the later handler's policy.
            denies |= answer.rewrite.is_some();
            Ok(self.outcome.answer.merge(answer)?)
        });
        if let Err(cause) = merged {
            run.decision = self.outcome.fail(&format!("`{name}` {cause}"), denies);
            (run.reason, run.has_failed) = (Some(cause), true);
        }
    }

    fn downgrade(
        &mut self,
        reply: Answer<Rewrite>,
        handler: &Handler,
    ) -> Result<Answer, &'static str> {
        let mut downgrader = Downgrader {
            profile: self.profile,
            spec: self.spec,
            event: self.event,
            ask_fallback: self.hooks.ask_fallback,
            handler,
            warnings: Vec::new(),
        };
        let answer = downgrader.apply(reply);
        for warning in downgrader.warnings {
            self.outcome.warn(&warning);
        }
        answer
    }

    fn tell_what_would_happen(&mut self, run: &HandlerRun) {
        let HandlerRun { name, decision, .. } = run;
        if *decision != DecisionKind::Pass {
            let reason = run
                .reason
                .as_ref()
                .map(|reason| format!(": {reason}"))
                .unwrap_or_default();
            self.outcome.tell(&format!(
                "`{name}` is in warn mode, and would {decision}{reason}"
            ));
        }
    }

    fn cap(&mut self, retries: &Retries<'_>) {
        let Decision::KeepWorking(reason) = &self.outcome.answer.decision else {
            return;
        };
        let cap = self.hooks.max_keep_working;
        let why = match retries.allow(reason, cap) {
            Ok(true) => return,
            Ok(false) => {
                format!("it was sent back to work {cap} times in a row (`max_keep_working`)")
            }
            Err(error) => format!("its retries cannot be counted ({error})"),
        };
        self.outcome.tell(&format!(
            "The agent may stop, because {why}. Still unresolved: {reason}"
        ));
        self.outcome.answer.decision = Decision::Pass;
    }
}

pub(super) fn panic_text(payload: &(dyn Any + Send)) -> String {
    let message = payload
        .downcast_ref::<&str>()
        .copied()
        .or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    message.map_or_else(
        || "panicked".to_owned(),
        |message| format!("panicked: {message}"),
    )
}

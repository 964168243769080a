//! Runs the handlers that are due, and merges what they say.

use super::background::Inbox;
use super::downgrade::Downgrader;
use super::retries::Retries;
use super::{Outcome, Supervisor};
use crate::event::{Event, Kind, ToolCall};
use crate::handler::{Handler, Hooks};
use crate::host::{EventSpec, Profile};
use crate::reply::{Answer, Decision, Verb};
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
            let is_guard = handler.is_guard();
            if prepared_for.replace(is_guard) != Some(is_guard) {
                self.supervisor
                    .prepare(&|cause| self.outcome.failed_with(cause, is_guard));
            }
            let name = handler.declaration.name;
            self.supervisor.watch(
                Some(name),
                handler
                    .deadline()
                    .min(self.end.saturating_duration_since(Instant::now())),
            );
            self.outcome.ran.push(name);
            let result = match unreadable.filter(|_| is_guard) {
                Some(cause) => Err(format!("could not run: {cause}")),
                None => self.call(handler),
            };
            let result = match result {
                Ok(None) => continue,
                Ok(Some(answer)) => {
                    objected |= matches!(answer.decision, Decision::KeepWorking(_));
                    self.merge(answer, handler)
                }
                Err(cause) => Err((cause, is_guard)),
            };
            if let Err((cause, denies)) = result {
                self.outcome.fail(&format!("`{name}` {cause}"), denies);
            }
            // Counted at once, because a later crash sends what has been merged so far.
            if let Some(retries) = &retries {
                self.cap(retries);
            }
            prepared_for = None;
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
            if !self.spec.honours(Verb::Message) || self.event.is_news(&notice) {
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

    /// `None` if the handler had nothing to say.
    fn call(&mut self, handler: &Handler) -> Result<Option<Answer>, String> {
        let reply = match catch_unwind(AssertUnwindSafe(|| handler.call(self.event))) {
            Ok(Ok(reply)) if reply.is_empty() => return Ok(None),
            Ok(Ok(reply)) => reply,
            Ok(Err(error)) => return Err(format!("returned an error: {error}")),
            Err(payload) => {
                return Err(self
                    .supervisor
                    .panic()
                    .unwrap_or_else(|| panic_text(&*payload)));
            }
        };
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
        Ok(Some(answer?))
    }

    /// The error is the cause, and whether it denies the call.
    fn merge(&mut self, answer: Answer, handler: &Handler) -> Result<(), (String, bool)> {
        // With two rewrites neither can be trusted, whatever the later handler's policy.
        let denies = handler.is_guard() || answer.rewrite.is_some();
        self.outcome
            .answer
            .merge(answer)
            .map_err(|cause| (cause.to_owned(), denies))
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

//! A hook call's part in background work: it adds jobs, and passes on the reports of earlier ones.

use super::queue::{Queue, next_to_run};
use super::record::Contents;
use crate::event::{DecisionKind, Event, Kind};
use crate::handler::Handler;
use crate::host::{EventSpec, Profile, TextLimit};
use crate::reply::{Decision, Verb, append};
use crate::runtime::{Outcome, Supervisor};
use std::time::{Duration, Instant};
use std::{io, mem, thread};

/// How often a stop looks at the queue.
const POLL: Duration = Duration::from_millis(20);
/// How often it checks that the jobs still have their runners.
const CHECK: Duration = Duration::from_secs(1);

pub(in crate::runtime) struct Inbox<'a> {
    queue: Queue,
    profile: &'static Profile,
    spec: &'static EventSpec,
    event: &'a Event,
    /// The jobs that this call added. They cannot start until it has answered.
    own_jobs: Vec<u64>,
}

impl<'a> Inbox<'a> {
    pub(in crate::runtime) fn new(
        profile: &'static Profile,
        spec: &'static EventSpec,
        event: &'a Event,
    ) -> Self {
        Self {
            queue: Queue::of(event),
            profile,
            spec,
            event,
            own_jobs: Vec::new(),
        }
    }

    /// Adds a job for `handler`. This comes before the other handlers run, which may crash.
    pub(in crate::runtime) fn submit(
        &mut self,
        handler: &Handler,
        outcome: &mut Outcome,
        supervisor: &mut dyn Supervisor,
    ) {
        let added = self.queue.add(handler, self.spec, self.event);
        let started = added.and_then(|(id, gate)| {
            self.own_jobs.push(id);
            supervisor.hold_until_answered(gate);
            supervisor.start_runner(self.queue.file())
        });
        if let Err(error) = started {
            let name = handler.declaration.name;
            let cause = format!("`{name}` could not be started in the background: {error}");
            outcome.fail_outright(&cause, false);
        }
    }

    /// Adds the reports that this event can carry to `outcome`. A stop first waits for pending
    /// jobs, until shortly before `end`. True if the agent is sent back to work.
    pub(in crate::runtime) fn deliver(
        &self,
        end: Instant,
        outcome: &mut Outcome,
        supervisor: &mut dyn Supervisor,
    ) -> bool {
        const WORK: &str = "passing on the results of background handlers";
        supervisor.prepare(&|cause| outcome.failed_with(&format!("{WORK} {cause}"), false));
        supervisor.watch(None, end.saturating_duration_since(Instant::now()));
        let delivered = self
            .pass_on_verdict(outcome)
            .and_then(|()| self.wait_if_stop(end, outcome, supervisor))
            .and_then(|()| self.take_reports(outcome));
        delivered.unwrap_or_else(|error| {
            outcome.fail_outright(&format!("{WORK} failed: {error}"), false);
            false
        })
    }

    /// Lets this call's jobs know what the other handlers decided.
    fn pass_on_verdict(&self, outcome: &Outcome) -> io::Result<()> {
        let verdict = outcome.verdict();
        if self.own_jobs.is_empty() || verdict.decision() == DecisionKind::Pass {
            return Ok(());
        }
        self.queue.update(|contents| {
            for job in &mut contents.pending {
                if self.own_jobs.contains(&job.id) {
                    job.set_verdict(&verdict);
                }
            }
        })
    }

    fn is_stop(&self) -> bool {
        self.spec.kind == Kind::Stop
    }

    fn wait_if_stop(
        &self,
        end: Instant,
        outcome: &mut Outcome,
        supervisor: &mut dyn Supervisor,
    ) -> io::Result<()> {
        let mut next_check = Instant::now();
        while self.is_stop() {
            let pending = self.queue.read()?.pending;
            let Some(job) = pending.iter().find(|job| !self.own_jobs.contains(&job.id)) else {
                break;
            };
            if Instant::now() + CHECK > end {
                let name = &job.name;
                outcome.tell(&format!(
                    "`{name}` is still at work in the background, and the stop cannot wait longer"
                ));
                break;
            }
            if Instant::now() >= next_check {
                next_check = Instant::now() + CHECK;
                let has_room = |contents: &mut Contents| next_to_run(&contents.pending).is_some();
                if self.queue.update(has_room)? {
                    supervisor.start_runner(self.queue.file())?;
                }
            }
            thread::sleep(POLL);
        }
        Ok(())
    }

    fn take_reports(&self, outcome: &mut Outcome) -> io::Result<bool> {
        if self.queue.read()?.done.is_empty() {
            return Ok(false);
        }
        let room = self.room_for_context(outcome);
        let (context, messages, failures) = self.queue.update(|contents| {
            let context = self.take_context(contents, room);
            let (messages, failures) = self.take_for_user(contents);
            contents.done.retain(|(_, report)| !report.is_empty());
            (context, messages, failures)
        })?;
        for message in messages {
            outcome.tell(&message);
        }
        if !failures.is_empty() {
            // Alone, a failure is only an exit code and stderr, which some hosts do not show.
            outcome.tell("Work in the background has failed:");
        }
        for failure in failures {
            outcome.fail_outright(&failure, false);
        }
        let sends_back = self.is_stop() && context.is_some();
        match context {
            Some(text) if sends_back => outcome.answer.decision.merge(Decision::KeepWorking(text)),
            Some(text) => append(&mut outcome.answer.context, text),
            None => {}
        }
        Ok(sends_back)
    }

    /// How many more bytes are sure to reach the model with this answer.
    fn room_for_context(&self, outcome: &Outcome) -> usize {
        let answer = &outcome.answer;
        // If the action is refused, by us or by the user, a host may drop the context with it.
        let goes_ahead = matches!(answer.decision, Decision::Pass | Decision::Approve);
        if answer.halt.is_some() {
            0
        } else if self.is_stop() && self.spec.honours(Verb::KeepWorking) {
            usize::MAX
        } else if goes_ahead && self.spec.carries_background_context() {
            let limit = match self.profile.context_limit {
                Some(TextLimit::Bytes(most) | TextLimit::Utf16Units(most)) => most,
                None => usize::MAX,
            };
            limit.saturating_sub(answer.context.as_ref().map_or(0, String::len))
        } else {
            0
        }
    }

    /// A subagent hears only of its own jobs. The main agent hears of all that are left.
    fn take_context(&self, contents: &mut Contents, mut room: usize) -> Option<String> {
        let listener = self.event.agent_id();
        let mut taken = None;
        for (job, report) in &mut contents.done {
            if listener.is_some() && listener != job.agent.as_deref() {
                continue;
            }
            match report.context.take_if(|text| text.len() < room) {
                Some(text) => {
                    room -= text.len() + 1;
                    append(&mut taken, text);
                }
                // A later report must not overtake this one.
                None if report.context.is_some() => break,
                None => {}
            }
        }
        taken
    }

    /// The messages and the failures. A stop takes them even if it has only stderr for them.
    fn take_for_user(&self, contents: &mut Contents) -> (Vec<String>, Vec<String>) {
        let (mut messages, mut failures) = (Vec::new(), Vec::new());
        if self.is_stop() || self.spec.honours(Verb::Message) {
            for (_, report) in &mut contents.done {
                messages.extend(report.message.take());
                failures.extend(report.failure.take());
            }
            if let count @ 1.. = mem::take(&mut contents.dropped) {
                failures.push(format!(
                    "too many results were waiting, and the oldest {count} were dropped"
                ));
            }
        }
        (messages, failures)
    }
}

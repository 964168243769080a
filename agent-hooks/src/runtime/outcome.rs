//! What a run has to say so far, and how that becomes stdout, stderr and an exit code.

use super::background::Report;
use super::environment::shell_has_startup_file;
use super::journal::{Journal, Record};
use super::{HandlerRun, downgrade};
use crate::event::{DecisionKind, Event, Kind, Verdict};
use crate::handler::Mode;
use crate::host::{DenialExit, Encoded, EventSpec, Profile, TextLimit};
use crate::reply::{Answer, Decision, NewOutput, Verb, append};
use serde_json::Value;

pub(crate) const PREFIX: &str = "[agent-hooks] ";

/// What a hook's process would print, and how it would exit. See [`run`](crate::run()).
#[derive(Clone, Debug)]
pub struct Output {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) code: u8,
    /// What `stdout` says, in terms that hold for every host.
    pub(crate) answer: Answer,
    /// The handlers that ran.
    pub(crate) runs: Vec<HandlerRun>,
    /// What to add to the journal, if anything.
    pub(super) record: Option<Record>,
    /// The background handlers that then ran in this process, by name, and what later calls will
    /// pass on for them.
    pub(crate) background: Vec<(String, Report)>,
    /// Whether the input or a handler failed.
    pub(crate) failed: bool,
    /// The host and event that it is for, if they were found out.
    pub(crate) route: Option<Route>,
}

impl Output {
    /// The reply to the host.
    #[must_use]
    pub fn stdout(&self) -> &str {
        &self.stdout
    }

    /// Everything for people. Each line starts with `[agent-hooks]`.
    #[must_use]
    pub fn stderr(&self) -> &str {
        &self.stderr
    }

    /// The exit code.
    #[must_use]
    pub fn exit_code(&self) -> u8 {
        self.code
    }
}

/// The host and event that an answer is for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    pub(crate) profile: &'static Profile,
    /// `None` if the event is unknown.
    pub(crate) spec: Option<&'static EventSpec>,
    /// Whether the host would take exit 1 for a denial, although no guard was due.
    pub(crate) errors_block: bool,
}

#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub(crate) struct Outcome {
    pub(crate) route: Option<Route>,
    pub(super) event: Option<Event>,
    pub(crate) answer: Answer,
    pub(super) uniform_exit_codes: bool,
    pub(super) is_debugging: bool,
    /// Whether a host started this process, and so through a shell.
    pub(super) is_from_host: bool,
    pub(super) runs: Vec<HandlerRun>,
    /// Every secret that a handler named, whether or not its reply took effect.
    pub(super) secrets: Vec<String>,
    /// `None` if calls are not recorded.
    pub(super) journal: Option<Journal>,
    /// A failure that is no handler's, or that ended the process.
    pub(super) error: Option<String>,
    lines: Vec<String>,
    /// The failures that block nothing.
    failures: Option<String>,
    guard_failed: bool,
}

impl Outcome {
    pub(crate) fn to(route: Route) -> Self {
        Self {
            route: Some(route),
            ..Self::default()
        }
    }

    /// Records the decoded event, and which of the host's events it turned out to be.
    pub(super) fn decoded(&mut self, spec: &'static EventSpec, event: &Event) {
        self.route = self.route.map(|route| Route {
            spec: Some(spec),
            ..route
        });
        self.event = Some(event.clone());
    }

    pub(super) fn log(&mut self, text: &str) {
        self.lines.extend(text.lines().map(str::to_owned));
    }

    pub(super) fn debug(&mut self, text: impl FnOnce() -> String) {
        if self.is_debugging {
            self.log(&format!("debug: {}", text()));
        }
    }

    pub(super) fn warn(&mut self, text: &str) {
        self.log(&format!("warning: {text}"));
    }

    fn honours(&self, verb: Verb) -> bool {
        let spec = self.route.and_then(|route| route.spec);
        spec.is_some_and(|spec| downgrade::honours(spec, self.event.as_ref(), verb))
    }

    /// Whether the reply can carry a message of our own.
    pub(super) fn can_tell(&self) -> bool {
        let shows_ours = |route: Route| route.profile.protocol.shows_our_own_messages();
        self.honours(Verb::Message) || self.route.is_some_and(shows_ours)
    }

    /// Tells the user: through the host where it has a way, and on stderr always.
    pub(crate) fn tell(&mut self, text: &str) {
        self.log(text);
        if self.can_tell() {
            append(&mut self.answer.message, format!("{PREFIX}{text}"));
        }
    }

    /// Tells the user about the installation. Some hosts could never show that, so there the model
    /// is asked to pass it on when a session starts.
    pub(crate) fn announce(&mut self, text: &str) {
        self.tell(text);
        let spec = self.route.and_then(|route| route.spec);
        let is_start = spec.is_some_and(|spec| spec.kind == Kind::SessionStart);
        if is_start && !self.can_tell() && self.honours(Verb::Context) {
            append(
                &mut self.answer.context,
                format!("Tell the user: {PREFIX}{text}"),
            );
        }
    }

    /// Records a failure. If a guard was due, the event gets its safe answer. Otherwise nothing is
    /// blocked. Gives what the failure led to.
    pub(super) fn fail(&mut self, cause: &str, guard_was_due: bool) -> DecisionKind {
        let spec = self.route.and_then(|route| route.spec);
        let safe = spec
            .and_then(|spec| Answer::for_failed_guard(spec.kind, cause))
            .filter(|(verb, _)| guard_was_due && self.honours(*verb));
        let Some((_, safe)) = safe else {
            self.log(cause);
            append(&mut self.failures, format!("{PREFIX}{cause}"));
            return DecisionKind::Pass;
        };
        let (decision, reason) = safe.summary();
        let withheld = safe.output.as_ref().map(NewOutput::text);
        self.log(reason.or(withheld.as_deref()).unwrap_or(cause));
        self.answer.decision.merge(safe.decision);
        self.answer.output = safe.output.or(self.answer.output.take());
        self.guard_failed = true;
        decision
    }

    /// The same for a failure that no [`HandlerRun`] records.
    pub(super) fn fail_outright(&mut self, cause: &str, guard_was_due: bool) {
        self.fail(cause, guard_was_due);
        self.error = Some(cause.to_owned());
    }

    /// The output if the run ended here, with this failure.
    pub(super) fn failed_with(&self, cause: &str, guard_was_due: bool) -> Output {
        let mut ended = self.clone();
        ended.fail_outright(cause, guard_was_due);
        ended.journal = ended.journal.map(Journal::for_crash);
        ended.finish()
    }

    pub(super) fn verdict(&self) -> Verdict {
        let (decision, reason) = self.answer.summary();
        let gave_it = |run: &&HandlerRun| {
            decision != DecisionKind::Pass && run.decision == decision && run.mode == Mode::Enforce
        };
        Verdict {
            decision,
            reason: reason.map(str::to_owned),
            handlers: self
                .runs
                .iter()
                .filter(gave_it)
                .map(|run| run.name)
                .collect(),
        }
    }

    /// Resolves what the merged replies leave open between them.
    fn settle(&mut self) {
        if !self.answer.secrets.is_empty() {
            let event = self.event.as_ref().filter(|_| self.honours(Verb::Redact));
            self.answer
                .redact(event.and_then(|event| event.decoded().whole_output()));
            self.answer.secrets.clear();
        }
        match self.answer.decision {
            Decision::Deny(_) => self.answer.rewrite = None,
            Decision::KeepWorking(_) if self.answer.halt.is_some() => {
                self.answer.decision = Decision::Pass;
            }
            _ => {}
        }
        let can_lose_reply = matches!(
            self.answer.summary().0,
            DecisionKind::Pass | DecisionKind::Approve | DecisionKind::KeepWorking
        );
        if !can_lose_reply && !std::mem::take(&mut self.answer.extras).is_empty() {
            self.warn(
                "the keys of `raw_for` are left out, because a wrong one could void this reply",
            );
        }
    }

    pub(crate) fn finish(mut self) -> Output {
        self.settle();
        let record = self
            .journal
            .as_ref()
            .and_then(|journal| journal.record(&self));
        let failed = self.guard_failed || self.failures.is_some();
        let is_error = self.failures.is_some() && self.answer.is_empty();
        let (stdout, code) = match self.route {
            Some(route) if route.errors_block || !is_error => self.encode(route),
            _ => (String::new(), 1),
        };
        let stderr = self
            .lines
            .iter()
            .flat_map(|line| [PREFIX, line, "\n"])
            .collect();
        Output {
            stdout,
            stderr,
            code,
            answer: self.answer,
            runs: self.runs,
            record,
            background: Vec::new(),
            failed,
            route: self.route,
        }
    }

    fn encode(&mut self, route: Route) -> (String, u8) {
        let error = self
            .failures
            .as_deref()
            .filter(|_| self.answer.is_empty() && !self.honours(Verb::Message));
        if let Some(notice) = error.and_then(|error| route.profile.protocol.notice(error)) {
            return (notice, 0);
        }
        let Route {
            profile,
            spec: Some(spec),
            ..
        } = route
        else {
            return (route.profile.protocol.no_opinion().to_owned(), 0);
        };
        if let Some(failures) = self.failures.take().filter(|_| self.can_tell()) {
            append(&mut self.answer.message, failures);
        }
        if let (Some(context), Some(limit)) = (&mut self.answer.context, profile.context_limit)
            && let Some(size) = cut(context, limit)
        {
            self.warn(&format!(
                "the context was cut to {size}, the limit of {} on {}",
                profile.host,
                spec.kind.name()
            ));
        }
        let denial = matches!(self.answer.decision, Decision::Deny(_));
        let Encoded {
            stdout,
            denial_exit,
        } = match &self.answer.raw {
            Some(Value::String(text)) => format!("{text}\n").into(),
            Some(json) => format!("{json}\n").into(),
            None => {
                profile
                    .protocol
                    .encode(spec, self.event.as_ref().map(Event::decoded), &self.answer)
            }
        };
        let message = self
            .answer
            .message
            .as_deref()
            .filter(|_| self.answer.raw.is_none());
        let notice = message.and_then(|text| profile.protocol.notice(text));
        let stdout = notice.unwrap_or_default() + &with_extras(stdout, &self.answer);
        let exits_2 = || match denial_exit {
            DenialExit::WouldVoidTheReply => false,
            DenialExit::Never => self.uniform_exit_codes,
            DenialExit::Always => true,
            DenialExit::IfStdoutMayBeSpoiled => {
                self.uniform_exit_codes || (self.is_from_host && shell_has_startup_file())
            }
        };
        if !(denial && exits_2()) {
            return (stdout, 0);
        }
        let logged = self.lines.len();
        for line in self.answer.decision.reason().unwrap_or_default().lines() {
            if !self.lines[..logged].iter().any(|known| known == line) {
                self.lines.push(line.to_owned());
            }
        }
        (stdout, 2)
    }
}

/// Adds the keys of `raw_for` to the reply, unless that is plain text.
fn with_extras(stdout: String, answer: &Answer) -> String {
    fn add(reply: &mut Value, extra: &Value) {
        if let (Value::Object(reply), Value::Object(extra)) = (reply, extra) {
            for (key, value) in extra {
                add(reply.entry(key).or_insert_with(|| value.clone()), value);
            }
        }
    }
    if answer.extras.is_empty() {
        return stdout;
    }
    let Ok(mut reply) = (if stdout.is_empty() { "{}" } else { &stdout }).parse::<Value>() else {
        return stdout;
    };
    for (_, extra) in &answer.extras {
        add(&mut reply, extra);
    }
    format!("{reply}\n")
}

/// Cuts `text` on a character boundary. If it had to, gives the limit in words.
fn cut(text: &mut String, limit: TextLimit) -> Option<String> {
    let (most, size_of, unit): (_, fn(char) -> usize, _) = match limit {
        TextLimit::Bytes(most) => (most, char::len_utf8, "bytes"),
        TextLimit::Utf16Units(most) => (most, char::len_utf16, "characters"),
    };
    let mut size = 0;
    let (end, _) = text.char_indices().find(|&(_, character)| {
        size += size_of(character);
        size > most
    })?;
    text.truncate(end);
    Some(format!("{most} {unit}"))
}

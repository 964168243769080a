//! The second half of a run: decoding the event, and choosing the handlers that get it.

use super::background::Inbox;
use super::dispatch::Dispatch;
use super::pipeline::Request;
use super::{Outcome, Supervisor, downgrade, imported, retries, twins};
use crate::event::{Decoded, Event, Kind, Origin, Tool, ToolCall};
use crate::handler::deadline::Budget;
use crate::handler::{Handler, Hooks, Mode};
use crate::host::{EventSpec, Profile};
use crate::reply::Verb;
use crate::support::json::Json;
use std::path::Path;
use std::time::Instant;
use std::{env, mem};

/// The hosts involved in a call. They differ only when one host runs another's config.
#[derive(Clone, Copy)]
pub(super) struct Parties {
    /// The host that sent the payload, and gets the answer.
    pub(super) running: &'static Profile,
    /// The host whose config started us.
    pub(super) configured_for: &'static Profile,
    /// The host whose handlers run.
    pub(super) author: &'static Profile,
}

impl Parties {
    fn is_targeted(self) -> bool {
        self.author.host == self.running.host
    }

    fn is_imported(self) -> bool {
        self.configured_for.host != self.running.host
    }
}

/// A decoded event that is ready for its handlers.
pub(super) struct Delivery {
    hosts: Parties,
    spec: &'static EventSpec,
    event: Event,
    /// The hosts whose entries run their handlers for this event in another process.
    covered_by: Vec<&'static Profile>,
}

impl Delivery {
    /// Decodes the payload. `None` if the event is not for the handlers.
    pub(super) fn new(
        request: &Request<'_>,
        hosts: Parties,
        spec: &'static EventSpec,
        payload: Json<'_>,
        outcome: &mut Outcome,
    ) -> Option<Self> {
        let (spec, event) = decode(request, hosts.running, spec, payload);
        outcome.decoded(spec, &event);
        let name = spec.portable_name();
        outcome.debug(|| format!("parsed event={name}{}", tool_word(event.decoded())));
        let covered_by = if hosts.is_imported() {
            imported::covered_by(request.hooks, hosts, spec, &event)
        } else {
            Vec::new()
        };
        let delivery = Self {
            hosts,
            spec,
            event,
            covered_by,
        };
        if let Some(why) = delivery.reason_to_skip(request, outcome) {
            outcome.debug(|| format!("skipped: {why}"));
            return None;
        }
        Some(delivery)
    }

    /// If this is the start of a targeted host's session, the host whose config started us.
    ///
    /// Where the host has no such event, the first of each kind that stands in for it counts. So
    /// this gives that answer only once.
    pub(super) fn starts_session(&self) -> Option<&'static Profile> {
        let kind = self.spec.kind;
        let is_first = || {
            let mark = self
                .event
                .state_in(&["started", self.event.origin().owner, kind.name()]);
            // Without a mark, the user would hear the same on every call.
            mark.update(|done: &mut bool| !mem::replace(done, true))
                .unwrap_or(false)
        };
        let is_start = self.hosts.is_targeted()
            && self.hosts.running.checks_at(kind)
            && (kind == Kind::SessionStart || is_first());
        is_start.then_some(self.hosts.configured_for)
    }

    pub(super) fn run(
        &self,
        request: &Request<'_>,
        started: Instant,
        outcome: &mut Outcome,
        supervisor: &mut dyn Supervisor,
    ) {
        let Self {
            hosts, spec, event, ..
        } = self;
        let mut handlers = request.hooks.for_event(hosts.author, spec);
        // Some hosts can hide the output of a failed call only if the tool is an MCP tool.
        if spec.kind == Kind::PostToolUseFailure
            && !downgrade::honours(spec, Some(event), Verb::Redact)
        {
            handlers.retain(|handler| !handler.hides_output());
        }
        // A trial may crash, so it runs after every handler whose reply counts.
        let is_trial = |handler: &&Handler| request.hooks.mode_of(handler) == Mode::Warn;
        if handlers.iter().any(is_trial) {
            handlers.sort_by_key(|handler| {
                is_trial(handler) || !(handler.replies() || handler.is_guard())
            });
        }
        let is_stop = spec.kind == Kind::Stop;
        let awaited = request
            .hooks
            .awaited(hosts.author, handlers.clone(), is_stop);
        let end = started + Budget::new(hosts.running, spec, &awaited).total;
        let only_guards = request.environment.nested || !hosts.is_targeted();
        if only_guards {
            handlers.retain(|handler| handler.is_guard());
        }
        handlers.retain(|handler| {
            !self
                .covered_by
                .iter()
                .any(|host| handler.hosts().contains(host))
        });
        if spec.kind.has_tool() {
            let call = ToolCall::wrap(event.clone());
            handlers.retain(|handler| handler.may_want(&call));
        }
        let has_inbox = !only_guards && !request.hooks.in_background(hosts.running).is_empty();
        let mut inbox = has_inbox.then(|| Inbox::new(hosts.running, spec, event));
        if let Some(inbox) = &mut inbox {
            for handler in handlers.extract_if(.., |handler| handler.is_background()) {
                inbox.submit(handler, outcome, supervisor);
            }
        }
        Dispatch {
            inbox,
            hooks: request.hooks,
            profile: hosts.running,
            spec,
            event,
            end,
            outcome,
            supervisor,
        }
        .run(&handlers);
    }

    fn reason_to_skip(&self, request: &Request<'_>, outcome: &mut Outcome) -> Option<&'static str> {
        let Self { hosts, event, .. } = self;
        if request.environment.switched_off {
            Some("AGENT_HOOKS is off")
        } else if hosts.is_targeted() && !self.covered_by.is_empty() {
            Some("the host's own config has an entry for it")
        } else if request.environment.is_from_host
            && twins::is_claimed(request.hooks.name, self.spec.kind, event)
        {
            Some("the crate's other installation has taken it")
        } else if event.decoded().look_alike.is_none() && self.is_echo(request.hooks, outcome) {
            Some("it is our own `keep_working`")
        } else {
            event.decoded().look_alike
        }
    }

    /// Whether this is a prompt that only repeats the reason of our last `keep_working`.
    fn is_echo(&self, hooks: &Hooks, outcome: &mut Outcome) -> bool {
        let can_retry = |handler: &Handler| {
            (handler.event().is_stop() || handler.is_background())
                && handler.replies()
                && handler.hosts().contains(self.hosts.running)
        };
        if self.spec.kind != Kind::UserPromptSubmit || hooks.select(can_retry).is_empty() {
            return false;
        }
        retries::is_echo(&self.event).unwrap_or_else(|error| {
            outcome.warn(&format!("the count of retries cannot be read: {error}"));
            false
        })
    }
}

/// Also gives the event that the payload turns out to be.
pub(super) fn decode(
    request: &Request<'_>,
    profile: &'static Profile,
    spec: &'static EventSpec,
    payload: Json<'_>,
) -> (&'static EventSpec, Event) {
    let mut decoded = profile.protocol.decode(spec, payload);
    // A table may list one name for both outcomes of a call.
    let failed = decoded
        .call
        .as_ref()
        .is_some_and(|call| call.error.is_some());
    let is_failure = |other: &&EventSpec| {
        failed && other.name == spec.name && other.kind == Kind::PostToolUseFailure
    };
    let spec = profile.events.iter().find(is_failure).unwrap_or(spec);
    let variable = profile
        .project_variable
        .filter(|_| request.environment.is_from_host);
    let opened = variable.and_then(|name| env::var(name).ok());
    if let Some(folder) = opened.filter(|folder| Path::new(folder).is_dir()) {
        decoded.roots.insert(0, folder);
    }
    let origin = Origin {
        host: profile.host,
        native_name: spec.name,
        payload: payload.keep(),
        owner: request.hooks.name,
        state_dir: request.state_dir.clone(),
    };
    (spec, Event::new(origin, decoded))
}

/// The tool for the debug line: its portable name if it has one.
fn tool_word(decoded: &Decoded) -> String {
    let Some(call) = &decoded.call else {
        return String::new();
    };
    let words = Tool::PORTABLE
        .iter()
        .filter(|(_, tool)| *tool == call.tool)
        .map(|(word, _)| *word);
    let word = words
        .clone()
        .find(|word| *word == call.name)
        .or_else(|| words.clone().next());
    format!(" tool={}", word.unwrap_or(&call.name))
}

#[cfg(test)]
#[expect(
    unsafe_code,
    reason = "the lint overlooks a registration only in other crates"
)]
mod tests {
    use super::super::{args::Args, environment::Environment, input, pipeline::Pipeline};
    use super::*;
    use crate::__private::{Declaration, Typed, returned};
    use crate::event::{Host, PostToolUse};
    use crate::support::json::Document;
    use std::time::Duration;

    const TIMEOUT: Duration = Duration::from_mins(5);
    const HOOKS: Hooks = Hooks::__new("test", "", "", None, "agent_hooks", &[], !0);
    const REDACTOR: Declaration = Declaration {
        name: "redactor",
        module: module_path!(),
        file: file!(),
        line: line!(),
        event: Kind::PostToolUse as usize,
        native_event: None,
        tools: &[],
        native_tools: &[],
        files: None,
        hosts: !0,
        timeout: Some(TIMEOUT),
        background: None,
        uses_ask_or_deny: false,
        on_error: None,
        mode: Mode::Enforce,
        uses_output_verb: true,
    };
    crate::__register!(SENTINELS, &str, "test");
    crate::__register!(
        HANDLERS,
        Handler,
        Handler::new(
            REDACTOR,
            &Typed(|_: &PostToolUse| returned::<PostToolUse, _>(()))
        )
    );

    /// Sends a failed call, and notes how long each handler is given.
    struct Limits<'a>(&'a mut Vec<Duration>);

    impl Supervisor for Limits<'_> {
        fn read(&mut self, max_bytes: usize) -> Result<Document, String> {
            let payload = r#"{"hook_event_name": "AfterTool", "tool_response": {"error": "no"}}"#;
            input::read(payload.as_bytes(), max_bytes)
        }

        fn watch(&mut self, handler: Option<&'static str>, limit: Duration) {
            self.0.extend(handler.map(|_| limit));
        }
    }

    #[test]
    fn a_redactor_gets_its_whole_timeout_after_a_failed_call() {
        let request = Request {
            hooks: &HOOKS,
            host: Some(Host::GEMINI),
            args: Args::default(),
            environment: Environment::default(),
            state_dir: None,
        };
        let mut limits = Vec::new();
        let output = Pipeline::receive(request, Limits(&mut limits)).finish();
        let spec = output.route.unwrap().spec.unwrap();
        assert_eq!(spec.kind, Kind::PostToolUseFailure);
        assert_eq!(limits, [TIMEOUT]);
    }

    #[test]
    fn a_redactor_counts_once_in_an_entry_that_has_both_outcomes() {
        for profile in crate::host::ALL {
            if let Some(spec) = profile.event(Kind::PostToolUse) {
                // Other tests register handlers in this binary too.
                let mut handlers = HOOKS.for_entry(profile, spec.name);
                handlers.retain(|handler| handler.declaration.name == REDACTOR.name);
                assert_eq!(handlers.len(), 1, "{}", profile.host);
            }
        }
    }
}

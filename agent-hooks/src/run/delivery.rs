//! The second half of a run: decoding the event, and choosing the handlers that get it.

use super::dispatch::Dispatch;
use super::pipeline::Request;
use super::{Outcome, Stage, imported, retries};
use crate::adapter::{Profile, Row};
use crate::event::{Event, Facts, Kind, Origin, Tool, ToolCall};
use crate::handler::Handler;
use crate::handler::deadline::Budget;
use crate::json::Json;
use std::env;
use std::path::Path;
use std::time::Instant;

/// The three hosts are one and the same, unless one host runs another's config.
pub(super) struct Delivery<'a> {
    pub(super) request: &'a Request<'a>,
    /// The host that is running.
    pub(super) profile: &'static Profile,
    /// The host whose config started us.
    pub(super) configured_for: &'static Profile,
    /// The host whose handlers run.
    pub(super) author: &'static Profile,
    pub(super) outcome: &'a mut Outcome,
}

impl Delivery<'_> {
    pub(super) fn run(
        mut self,
        row: &'static Row,
        payload: Json<'_>,
        started: Instant,
        stage: &mut dyn Stage,
    ) {
        let Self {
            request, profile, ..
        } = self;
        let (row, event) = self.decode(row, payload);
        let name = if row.event == Kind::Native {
            row.name
        } else {
            row.event.name()
        };
        self.outcome
            .debug(|| format!("parsed event={name}{}", tool_word(event.facts())));
        if let Some(why) = self.reason_to_skip(row, &event) {
            return self.outcome.debug(|| format!("skipped: {why}"));
        }
        if let Some(check) = request
            .session_check
            .filter(|_| row.event == Kind::SessionStart && self.is_targeted())
        {
            for notice in check(request.hooks, self.configured_for) {
                self.outcome.tell(&notice);
            }
        }

        let mut handlers = request.hooks.for_row(self.author, row);
        let end = started + Budget::new(profile, row, &handlers).total;
        if request.environment.nested || !self.is_targeted() {
            handlers.retain(|handler| handler.is_guard());
        }
        if row.event.has_tool() {
            let call = ToolCall::wrap(event.clone());
            handlers.retain(|handler| handler.wants(&call));
        }
        Dispatch {
            hooks: request.hooks,
            profile,
            row,
            event: &event,
            end,
            outcome: self.outcome,
            stage,
        }
        .run(&handlers);
    }

    fn is_targeted(&self) -> bool {
        self.author.host == self.profile.host
    }

    fn decode(&mut self, row: &'static Row, payload: Json<'_>) -> (&'static Row, Event) {
        let Self {
            request, profile, ..
        } = *self;
        let mut facts = profile.wire.decode(row, payload);
        // Some hosts report a failed call under the name of a successful one.
        let failed = facts.call.as_ref().is_some_and(|call| call.error.is_some());
        let is_failure = |other: &&Row| {
            failed && other.name == row.name && other.event == Kind::PostToolUseFailure
        };
        let row = profile.rows.iter().find(is_failure).unwrap_or(row);
        if let Some(route) = &mut self.outcome.route {
            route.row = Some(row);
        }
        let variable = profile
            .project_variable
            .filter(|_| request.environment.is_hosts);
        let opened = variable.and_then(|name| env::var(name).ok());
        if let Some(folder) = opened.filter(|folder| Path::new(folder).is_dir()) {
            facts.roots.insert(0, folder);
        }
        let origin = Origin {
            host: profile.host,
            native_name: row.name,
            payload: payload.keep(),
            owner: request.hooks.name,
            state_dir: request.state_dir.clone(),
        };
        (row, Event::new(origin, facts))
    }

    fn reason_to_skip(&mut self, row: &Row, event: &Event) -> Option<&'static str> {
        let is_imported = self.configured_for.host != self.profile.host;
        if self.request.environment.switched_off {
            Some("AGENT_HOOKS is off")
        } else if is_imported
            && self.is_targeted()
            && imported::is_covered(self.request.hooks, self.profile, row, event)
        {
            Some("the host's own config has an entry for it")
        } else if event.facts().look_alike.is_none() && self.is_echo(row, event) {
            Some("it is our own `keep_working`")
        } else {
            event.facts().look_alike
        }
    }

    fn is_echo(&mut self, row: &Row, event: &Event) -> bool {
        let can_retry = |handler: &Handler| {
            handler.event().is_stop() && handler.replies() && handler.hosts().contains(self.profile)
        };
        if row.event != Kind::UserPromptSubmit || self.request.hooks.select(can_retry).is_empty() {
            return false;
        }
        retries::is_echo(event).unwrap_or_else(|error| {
            self.outcome
                .warn(&format!("the count of retries cannot be read: {error}"));
            false
        })
    }
}

/// The tool for the debug line: its portable name if it has one.
fn tool_word(facts: &Facts) -> String {
    let Some(call) = &facts.call else {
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

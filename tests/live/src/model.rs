//! The scripted model: hands out turns and records what it is told.

use std::collections::VecDeque;

use serde_json::Value;

use crate::hosts::Driver;
use crate::http::{Incoming, Response};

/// The task that every subagent is given, by which its requests can be told from its parent's.
pub(crate) const SUBAGENT_PROMPT: &str = "Do the delegated part.";

/// Why a host called the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// For the main agent's next move.
    Agent,
    /// For a subagent's next move.
    Subagent,
    /// To have the provider search the web.
    Search,
    /// To summarise the conversation.
    Compaction,
    /// For anything else, such as a title.
    Chore,
}

/// One call of the model.
#[derive(Clone, Debug)]
pub struct Request {
    /// Why the host made it.
    pub purpose: Purpose,
    /// The body, in the provider's own format.
    pub body: Value,
}

impl Request {
    /// Whether any string in the body holds this text.
    #[must_use]
    pub fn contains(&self, text: &str) -> bool {
        mentions(&self.body, text)
    }

    /// How often the body holds this text, which must need no escaping in JSON.
    #[must_use]
    pub fn count(&self, text: &str) -> usize {
        self.body.to_string().matches(text).count()
    }
}

pub(crate) fn mentions(value: &Value, text: &str) -> bool {
    match value {
        Value::String(string) => string.contains(text),
        Value::Array(items) => items.iter().any(|item| mentions(item, text)),
        Value::Object(fields) => fields.values().any(|field| mentions(field, text)),
        _ => false,
    }
}

/// The items of an array; none for any other value.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// One answer of the model, with tools under the host's own names.
pub(crate) enum Turn {
    Say(String),
    Call {
        tool: String,
        input: Value,
        /// The turns of the subagent that this call starts.
        subagent: Vec<Turn>,
    },
}

impl Turn {
    pub(crate) fn call(tool: impl Into<String>, input: Value) -> Self {
        Self::delegate(tool, input, Vec::new())
    }

    pub(crate) fn delegate(tool: impl Into<String>, input: Value, subagent: Vec<Self>) -> Self {
        Self::Call {
            tool: tool.into(),
            input,
            subagent,
        }
    }
}

pub(crate) struct Model {
    driver: &'static dyn Driver,
    agent: VecDeque<Turn>,
    subagent: VecDeque<Turn>,
    pub(crate) requests: Vec<Request>,
}

impl Model {
    pub(crate) fn new(driver: &'static dyn Driver, turns: Vec<Turn>) -> Self {
        Self {
            driver,
            agent: turns.into(),
            subagent: VecDeque::new(),
            requests: Vec::new(),
        }
    }

    pub(crate) fn answer(&mut self, request: Incoming) -> Response {
        let Some(purpose) = self.driver.purpose(&request) else {
            return Response::not_found();
        };
        let turn = self.next_turn(purpose);
        let response = self.driver.encode(&request, &turn, self.requests.len());
        self.requests.push(Request {
            purpose,
            body: request.body,
        });
        response
    }

    fn next_turn(&mut self, purpose: Purpose) -> Turn {
        let mut turn = match purpose {
            Purpose::Agent => self.agent.pop_front(),
            Purpose::Subagent => self.subagent.pop_front(),
            Purpose::Compaction => Some(Turn::Say(self.driver.summary().into())),
            Purpose::Search | Purpose::Chore => None,
        };
        if let Some(Turn::Call { subagent, .. }) = &mut turn
            && !subagent.is_empty()
        {
            // This drops any turns that are left from an earlier subagent, whose start was denied.
            self.subagent = std::mem::take(subagent).into();
        }
        turn.unwrap_or_else(|| Turn::Say("done".into()))
    }
}

//! What the queue stores. It is in a file of state, which gives it its format version.

use crate::event::{DecisionKind, Event, Verdict};
use crate::handler::{HANDLERS, Handler, Schedule};
use crate::host::EventSpec;
use serde_json::{Value, json};

/// The most that is kept of each text in a report. It is within every host's limit on context.
const MOST_BYTES: usize = 8000;

fn text(stored: &Value, key: &str) -> Option<String> {
    stored[key].as_str().map(str::to_owned)
}

/// One event for one handler. The payload is in a file of its own.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Job {
    /// Counts up through the session.
    pub(super) id: u64,
    /// The handler's name.
    pub(super) name: String,
    /// The handler's module and line, which tell it from others of that name.
    pub(super) place: String,
    pub(super) is_latest: bool,
    pub(super) host: String,
    /// The host's name for the event.
    pub(super) event: String,
    pub(super) agent: Option<String>,
    pub(super) is_running: bool,
    /// What the other handlers decided. It is null if they all passed.
    verdict: Value,
}

impl Job {
    pub(super) fn new(id: u64, handler: &Handler, spec: &EventSpec, event: &Event) -> Self {
        Self {
            id,
            name: handler.declaration.name.to_owned(),
            place: place_of(handler),
            is_latest: handler.declaration.background == Some(Schedule::Latest),
            host: event.host().id().to_owned(),
            event: spec.name.to_owned(),
            agent: event.agent_id().map(str::to_owned),
            is_running: false,
            verdict: Value::Null,
        }
    }

    pub(super) fn is_for(&self, handler: &Handler) -> bool {
        self.name == handler.declaration.name && self.place == place_of(handler)
    }

    pub(super) fn shares_handler(&self, other: &Self) -> bool {
        self.name == other.name && self.place == other.place
    }

    pub(super) fn load(stored: &Value) -> Option<Self> {
        Some(Self {
            id: stored["id"].as_u64()?,
            name: text(stored, "name")?,
            place: text(stored, "place")?,
            is_latest: stored["latest"] == true,
            host: text(stored, "host")?,
            event: text(stored, "event")?,
            agent: text(stored, "agent"),
            is_running: stored["running"] == true,
            verdict: stored["verdict"].clone(),
        })
    }

    pub(super) fn store(&self) -> Value {
        let mut stored = json!({
            "id": self.id,
            "name": self.name,
            "place": self.place,
            "latest": self.is_latest,
            "host": self.host,
            "event": self.event,
            "agent": self.agent,
            "running": self.is_running,
        });
        if !self.verdict.is_null() {
            stored["verdict"] = self.verdict.clone();
        }
        stored
    }

    pub(super) fn set_verdict(&mut self, verdict: &Verdict) {
        let reason = verdict
            .reason()
            .map(|reason| &reason[..reason.floor_char_boundary(MOST_BYTES)]);
        self.verdict = json!({
            "decision": verdict.decision(),
            "reason": reason,
            "handlers": verdict.handlers(),
        });
    }

    pub(super) fn verdict(&self) -> Verdict {
        let names = self.verdict["handlers"].as_array().into_iter().flatten();
        let handlers = names.filter_map(|name| {
            let mut known = HANDLERS.iter().map(|handler| handler.declaration.name);
            known.find(|known| name == known)
        });
        Verdict {
            decision: self.verdict["decision"]
                .as_str()
                .and_then(DecisionKind::from_word)
                .unwrap_or_default(),
            reason: text(&self.verdict, "reason"),
            handlers: handlers.collect(),
        }
    }

    /// The report that this job's handler failed.
    pub(super) fn failed(&self, cause: &str) -> Report {
        Report::of_failure(format!("`{}` {cause}", self.name))
    }
}

fn place_of(handler: &Handler) -> String {
    let declaration = &handler.declaration;
    format!("{}:{}", declaration.module, declaration.line)
}

/// What a background handler had to say, less what has been passed on.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Report {
    pub(crate) context: Option<String>,
    pub(crate) message: Option<String>,
    /// The handler's name, and how it failed.
    pub(crate) failure: Option<String>,
}

impl Report {
    pub(super) fn of_failure(failure: String) -> Self {
        Self {
            failure: Some(failure),
            ..Self::default()
        }
    }

    /// The texts that it has, each with its name.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [
            ("context", &self.context),
            ("message", &self.message),
            ("failure", &self.failure),
        ];
        all.into_iter()
            .filter_map(|(name, text)| Some((name, text.as_deref()?)))
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn cut_to_size(mut self) -> Self {
        let texts = [&mut self.context, &mut self.message, &mut self.failure];
        for text in texts.into_iter().flatten() {
            if text.len() > MOST_BYTES {
                text.truncate(text.floor_char_boundary(MOST_BYTES));
                text.push_str(" [cut]");
            }
        }
        self
    }

    pub(super) fn load(stored: &Value) -> Self {
        Self {
            context: text(stored, "context"),
            message: text(stored, "message"),
            failure: text(stored, "failure"),
        }
    }

    pub(super) fn store(&self) -> Value {
        json!({ "context": self.context, "message": self.message, "failure": self.failure })
    }
}

/// All that a session's queue holds, oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Contents {
    pub(super) next_id: u64,
    /// The jobs that are waiting or running.
    pub(super) pending: Vec<Job>,
    pub(super) done: Vec<(Job, Report)>,
    /// How many reports were dropped to make room, since the user was last told.
    pub(super) dropped: u64,
}

impl Contents {
    pub(super) fn load(stored: &Value) -> Self {
        let list = |key: &str| stored[key].as_array().into_iter().flatten();
        let done = |one: &Value| Some((Job::load(&one["job"])?, Report::load(&one["report"])));
        Self {
            next_id: stored["next_id"].as_u64().unwrap_or_default(),
            pending: list("pending").filter_map(Job::load).collect(),
            done: list("done").filter_map(done).collect(),
            dropped: stored["dropped"].as_u64().unwrap_or_default(),
        }
    }

    pub(super) fn store(&self) -> Value {
        let done =
            |(job, report): &(Job, Report)| json!({ "job": job.store(), "report": report.store() });
        json!({
            "next_id": self.next_id,
            "pending": self.pending.iter().map(Job::store).collect::<Value>(),
            "done": self.done.iter().map(done).collect::<Value>(),
            "dropped": self.dropped,
        })
    }
}

//! The journal: one JSON line for each call on which a handler decided something or failed.
//!
//! `docs/journal.md` describes the format, which later versions must go on reading.

mod entry;
mod store;
mod summary;

pub(crate) use entry::{Entry, HandlerEntry};
pub(crate) use store::Reader;
pub(crate) use summary::Summary;

use super::{HandlerRun, Outcome};
use crate::event::{DecisionKind, Event, ToolCall};
use crate::handler::{Hooks, JournalLevel, Mode};
use crate::host::EventSpec;
use crate::reply::redact_text;
use crate::support::json::{Node, Object};
use crate::toolkit::{default_root, likely_root};
use std::time::{Duration, Instant, SystemTime};
use std::{fmt, io};

const FORMAT: u64 = 1;
/// A call that takes longer is recorded, whatever it decided.
const SLOW: Duration = Duration::from_millis(100);

/// The journal of one hook crate, during one call.
#[derive(Clone, Copy, Debug)]
pub(super) struct Journal {
    owner: &'static str,
    level: JournalLevel,
    started: Instant,
    /// Whether the record is only being prepared, in case the process crashes. Every call does that,
    /// so it must take no system call.
    is_for_crash: bool,
}

/// A line for the journal, and where it goes.
#[derive(Clone, Debug)]
pub(super) struct Record {
    /// The members of the line's object that follow its time and its duration.
    pub(super) members: String,
    started: Instant,
    pub(super) store: store::Store,
}

impl Journal {
    pub(super) fn open(hooks: &Hooks) -> Option<Self> {
        (hooks.journal != JournalLevel::Off).then(|| Self {
            owner: hooks.name,
            level: hooks.journal,
            started: Instant::now(),
            is_for_crash: false,
        })
    }

    pub(super) fn for_crash(self) -> Self {
        Self {
            is_for_crash: true,
            ..self
        }
    }

    /// `None` if the call is not worth recording.
    pub(super) fn record(&self, outcome: &Outcome) -> Option<Record> {
        let is_notable = |run: &HandlerRun| run.has_failed || run.decision != DecisionKind::Pass;
        let is_wanted = outcome.error.is_some()
            || outcome.runs.iter().any(is_notable)
            || (outcome.event.is_some()
                && (self.level == JournalLevel::All || self.started.elapsed() > SLOW));
        if !is_wanted {
            return None;
        }
        let scrub = |text: &str| scrub(text, outcome);
        let spec = outcome.route.and_then(|route| route.spec);
        let handlers = outcome.runs.iter().map(|run| handler(run, &scrub).into());
        let members = Object::new()
            .maybe("host", outcome.route.map(|route| route.profile.host.id()))
            .maybe("event", spec.map(EventSpec::portable_name))
            .and(self.context(outcome.event.as_ref(), &scrub))
            .with("decision", outcome.answer.summary().0.word())
            .maybe("error", outcome.error.as_deref().map(scrub))
            .with("handlers", Node::Array(handlers.collect()));
        let root = if self.is_for_crash {
            likely_root()
        } else {
            default_root()
        };
        Some(Record {
            members: members.to_string().split_off(1),
            started: self.started,
            store: store::Store::new(root, self.owner),
        })
    }

    /// Where the event happened, and what its call was about.
    fn context(&self, event: Option<&Event>, scrub: &dyn Fn(&str) -> String) -> Object {
        const MOST_PATHS: usize = 20;
        let Some(event) = event else {
            return Object::new();
        };
        let decoded = event.decoded();
        let project = if self.is_for_crash {
            event.known_project()
        } else {
            Some(event.project())
        };
        let folder = project
            .map(|project| &project.root)
            .or(decoded.cwd.as_ref())
            .or(decoded.roots.first());
        let place = Object::new()
            .maybe("session", decoded.session_id.as_deref())
            .maybe("project", folder.map(String::as_str));
        if decoded.call.is_none() {
            return place;
        }
        let call = ToolCall::wrap(event.clone());
        let paths = project.map_or(&[][..], |_| call.paths());
        let paths: Vec<_> = paths
            .iter()
            .take(MOST_PATHS)
            .map(|path| scrub(path))
            .collect();
        place
            .with("native_tool", call.native_tool())
            .maybe(
                "command",
                call.command()
                    .map(|line| scrub(&without_here_documents(line))),
            )
            .maybe("paths", (!paths.is_empty()).then_some(paths))
    }
}

fn handler(run: &HandlerRun, scrub: &dyn Fn(&str) -> String) -> Object {
    // The reason for `keep_working` is often a program's whole output.
    let is_long = run.decision == DecisionKind::KeepWorking;
    let reason = run.reason.as_deref().and_then(|reason| {
        if is_long {
            reason.lines().next()
        } else {
            Some(reason)
        }
    });
    Object::new()
        .with("name", run.name)
        .with("decision", run.decision.word())
        .maybe("mode", (run.mode == Mode::Warn).then_some("warn"))
        .maybe(
            if run.has_failed { "error" } else { "reason" },
            reason.map(scrub),
        )
        .with("micros", micros(run.duration))
}

fn micros(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}

/// A here-document is usually a file's content, so the command ends with the line that opens one.
fn without_here_documents(line: &str) -> String {
    let opening = line
        .find("<<")
        .and_then(|at| Some(at + line[at..].find('\n')?));
    opening.map_or_else(|| line.to_owned(), |end| format!("{} …", &line[..end]))
}

/// Takes the call's secrets and its prompt out of `text`, and cuts it to a length that suits a log.
fn scrub(text: &str, outcome: &Outcome) -> String {
    const MOST: usize = 1000;
    /// A shorter prompt would match ordinary words.
    const SHORTEST_PROMPT: usize = 8;
    let prompt = outcome
        .event
        .as_ref()
        .and_then(|event| event.decoded().prompt.as_deref());
    let mut text = redact_text(text, &outcome.secrets);
    if let Some(prompt) = prompt.filter(|prompt| prompt.len() >= SHORTEST_PROMPT) {
        text = text.replace(prompt, "[prompt]");
    }
    if text.len() > MOST {
        text.truncate(text.floor_char_boundary(MOST));
        text.push('…');
    }
    text
}

impl Record {
    /// The start of the line. Writing it does not allocate, so a signal handler can.
    pub(super) fn opening(&self, out: &mut impl fmt::Write) -> fmt::Result {
        let (time, micros) = (
            humantime::format_rfc3339_millis(SystemTime::now()),
            micros(self.started.elapsed()),
        );
        write!(
            out,
            r#"{{"version":{FORMAT},"time":"{time}","micros":{micros},"#
        )
    }

    /// Adds the line, and deletes what has grown too old.
    pub(super) fn save(&self) -> io::Result<()> {
        let mut line = String::new();
        self.opening(&mut line).map_err(io::Error::other)?;
        self.store.make_room();
        self.store
            .append([&line, &self.members, "\n"].concat().as_bytes())
    }
}

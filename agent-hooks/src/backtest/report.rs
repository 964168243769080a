//! What a backtest found.

use crate::event::{DecisionKind, Host, ToolCall};
use crate::handler::Handler;
use crate::reply::{Answer, Decision};
use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// How many examples are kept of each verdict of each guard.
const EXAMPLES: usize = 20;
/// How many characters are kept of each text in an example.
const LENGTH: usize = 500;

#[derive(Debug, Default)]
pub(crate) struct Report {
    pub(crate) calls: u64,
    /// The calls that at least one guard stopped.
    pub(crate) stopped: u64,
    pub(crate) hosts: Vec<HostReport>,
    pub(crate) guards: Vec<GuardReport>,
    pub(crate) unread: Vec<Unread>,
}

/// A host whose transcripts were searched.
#[derive(Debug)]
pub(crate) struct HostReport {
    pub(crate) host: Host,
    /// The ids of the sessions that had calls.
    pub(crate) sessions: HashSet<String>,
    pub(crate) calls: u64,
}

#[derive(Debug)]
pub(crate) struct GuardReport {
    pub(crate) name: &'static str,
    /// The calls that passed its filters.
    pub(crate) matched: u64,
    pub(crate) tallies: BTreeMap<Verdict, Tally>,
}

/// What a guard did about a call, other than let it pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Denied,
    /// It gave no answer, and so the call is denied.
    Failed,
    Asked,
    Rewrote,
    Approved,
}

#[derive(Debug, Default)]
pub(crate) struct Tally {
    count: u64,
    /// The newest, newest first.
    pub(crate) examples: Vec<Example>,
}

#[derive(Debug)]
pub(crate) struct Example {
    pub(crate) time: SystemTime,
    pub(crate) host: Host,
    pub(crate) session: String,
    pub(crate) tool: String,
    pub(crate) command: Option<String>,
    pub(crate) paths: Vec<String>,
    pub(crate) reason: Option<String>,
}

/// A host, a folder or a file whose calls are missing from the report, wholly or in part.
#[derive(Debug)]
pub(crate) struct Unread {
    pub(crate) host: Host,
    pub(crate) path: Option<PathBuf>,
    pub(crate) cause: String,
}

impl Report {
    pub(super) fn new(guards: &[&Handler]) -> Self {
        let guard = |guard: &&Handler| GuardReport {
            name: guard.declaration.name,
            matched: 0,
            tallies: BTreeMap::new(),
        };
        Self {
            guards: guards.iter().map(guard).collect(),
            ..Self::default()
        }
    }

    pub(super) fn searched(&mut self, host: Host) {
        self.hosts.push(HostReport {
            host,
            sessions: HashSet::new(),
            calls: 0,
        });
    }

    pub(super) fn could_not_read(&mut self, host: Host, path: Option<&Path>, cause: &dyn Display) {
        self.unread.push(Unread {
            host,
            path: path.map(Path::to_owned),
            cause: cause.to_string(),
        });
    }

    /// Each answer comes with its guard's place in [`Self::guards`].
    pub(super) fn add(
        &mut self,
        call: &ToolCall,
        time: SystemTime,
        answers: Vec<(usize, Result<Answer, String>)>,
    ) {
        self.calls += 1;
        if let Some(host) = self.hosts.iter_mut().find(|it| it.host == call.host()) {
            host.calls += 1;
            host.sessions.insert(call.session_id().to_owned());
        }
        let mut is_stopped = false;
        for (place, answer) in answers {
            let guard = &mut self.guards[place];
            guard.matched += 1;
            if let Some((verdict, reason)) = Verdict::of(answer) {
                is_stopped |= Verdict::STOPS.contains(&verdict);
                let tally = guard.tallies.entry(verdict).or_default();
                tally.add(Example::of(call, time, reason.as_deref()));
            }
        }
        self.stopped += u64::from(is_stopped);
    }

    pub(crate) fn sessions(&self) -> usize {
        self.hosts.iter().map(|host| host.sessions.len()).sum()
    }
}

impl GuardReport {
    pub(crate) fn count(&self, verdict: Verdict) -> u64 {
        self.tallies.get(&verdict).map_or(0, |tally| tally.count)
    }

    pub(crate) fn stopped(&self) -> u64 {
        Verdict::STOPS.map(|stop| self.count(stop)).iter().sum()
    }
}

impl Verdict {
    const STOPS: [Self; 2] = [Self::Denied, Self::Failed];

    /// Also gives the reason, or the cause of the failure.
    fn of(answer: Result<Answer, String>) -> Option<(Self, Option<String>)> {
        let answer = match answer {
            Ok(answer) => answer,
            Err(cause) => return Some((Self::Failed, Some(cause))),
        };
        match answer.decision {
            Decision::Deny(reason) => Some((Self::Denied, Some(reason))),
            Decision::Ask(reason) => Some((Self::Asked, Some(reason))),
            _ if answer.rewrite.is_some() => Some((Self::Rewrote, None)),
            Decision::Approve => Some((Self::Approved, None)),
            Decision::Pass | Decision::KeepWorking(_) => None,
        }
    }

    pub(crate) fn decision(self) -> DecisionKind {
        match self {
            Self::Denied | Self::Failed => DecisionKind::Deny,
            Self::Asked => DecisionKind::Ask,
            Self::Rewrote => DecisionKind::Rewrite,
            Self::Approved => DecisionKind::Approve,
        }
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Denied => "denied",
            Self::Failed => "failed",
            Self::Asked => "asked",
            Self::Rewrote => "rewrote",
            Self::Approved => "approved",
        }
    }
}

impl Tally {
    fn add(&mut self, example: Example) {
        self.count += 1;
        let newer = |kept: &Example| kept.time > example.time;
        let place = self.examples.partition_point(newer);
        self.examples.insert(place, example);
        self.examples.truncate(EXAMPLES);
    }
}

impl Example {
    fn of(call: &ToolCall, time: SystemTime, reason: Option<&str>) -> Self {
        let start = |text: &str| format!("{text:.LENGTH$}");
        Self {
            time,
            host: call.host(),
            session: call.session_id().to_owned(),
            tool: call.native_tool().to_owned(),
            command: call.command().map(start),
            paths: call.paths().to_vec(),
            reason: reason.map(start),
        }
    }
}

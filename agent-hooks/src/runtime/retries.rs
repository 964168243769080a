//! Counts how often in a row the agent was sent back to work.
//!
//! The hosts' own flags cannot bound that loop: one resets after a tool call, and several hosts
//! have no limit. The count also tells our own reason, coming back as a prompt, from the user's.

use crate::event::{Event, Kind};
use crate::support::text::digest;
use crate::toolkit::State;
use serde_json::{Map, Value, json};
use std::cmp::Reverse;
use std::io;

/// One agent's run of retries, for one hook crate.
#[derive(Clone, Debug, Default, PartialEq)]
struct Streak {
    count: u64,
    turn: Option<String>,
    /// The reason that was last sent.
    reason: Option<String>,
    /// Whether that reason has yet to come back as a prompt.
    awaits_echo: bool,
    /// The stop at which the cap was reached.
    released_at: Option<String>,
}

impl Streak {
    fn load(stored: &Value) -> Self {
        let text = |key: &str| stored[key].as_str().map(str::to_owned);
        Self {
            count: stored["count"].as_u64().unwrap_or_default(),
            turn: text("turn"),
            reason: text("reason"),
            awaits_echo: stored["awaits_echo"] == true,
            released_at: text("released_at"),
        }
    }

    fn store(&self) -> Value {
        json!({
            "count": self.count,
            "turn": self.turn,
            "reason": self.reason,
            "awaits_echo": self.awaits_echo,
            "released_at": self.released_at,
        })
    }
}

/// All crates share one file, since a host joins their reasons into one prompt.
fn streaks(event: &Event) -> State<Map<String, Value>> {
    event.state_in(&["retries"])
}

fn key(event: &Event, kind: Kind) -> String {
    let owner = event.origin().owner;
    match kind {
        Kind::SubagentStop => format!("{owner} {}", event.agent_id().unwrap_or_default()),
        _ => owner.to_owned(),
    }
}

/// The count during one stop event.
pub(super) struct Retries<'a> {
    event: &'a Event,
    key: String,
    /// What the stops before this one left.
    before: Streak,
    is_stored: bool,
    this_stop: String,
    this_turn: Option<String>,
}

impl<'a> Retries<'a> {
    pub(super) fn open(event: &'a Event, kind: Kind) -> Self {
        let key = key(event, kind);
        // A file that cannot be read fails again when it is updated, and is reported then.
        let stored = streaks(event)
            .get()
            .ok()
            .and_then(|mut all| all.remove(&key));
        let mut before = stored.as_ref().map(Streak::load).unwrap_or_default();
        let this_stop = digest(&[event.origin().payload.json().bytes()]);
        let this_turn = event
            .decoded()
            .turn
            .as_ref()
            .map(|turn| digest(&[turn.json().bytes()]));
        match &before.released_at {
            // The agent was let go, so another first stop must follow a new prompt, whether or not
            // the prompt event is wired to us.
            Some(stop)
                if (*stop != this_stop || before.turn != this_turn)
                    && !event.decoded().is_retry =>
            {
                before = Streak::default();
            }
            None if before.turn != this_turn => before = Streak::default(),
            None if before.count > 0 && this_turn.is_some() => event.mark_retry(),
            _ => {}
        }
        Self {
            event,
            key,
            before,
            is_stored: stored.is_some(),
            this_stop,
            this_turn,
        }
    }

    /// Counts this stop as a retry, however often it is called. False at the cap.
    pub(super) fn allow(&self, reason: &str, cap: u32) -> io::Result<bool> {
        let allowed = self.before.count < cap.into();
        let streak = Streak {
            count: self.before.count + u64::from(allowed),
            turn: self.this_turn.clone(),
            reason: allowed.then(|| reason.trim().to_owned()),
            awaits_echo: allowed,
            released_at: (!allowed).then(|| self.this_stop.clone()),
        };
        streaks(self.event).update(|all| all.insert(self.key.clone(), streak.store()))?;
        Ok(allowed)
    }

    /// Nobody objected to this stop.
    pub(super) fn end(&self) -> io::Result<()> {
        if self.is_stored {
            streaks(self.event).update(|all| all.remove(&self.key))?;
        }
        Ok(())
    }
}

/// Whether this prompt is only our `keep_working` coming back. The user's own resets the count.
pub(super) fn is_echo(event: &Event) -> io::Result<bool> {
    let owner = event.origin().owner;
    let is_ours = |key: &str| key.split(' ').next() == Some(owner);
    if !streaks(event).get()?.keys().any(|key| is_ours(key)) {
        return Ok(false);
    }
    streaks(event).update(|all| {
        let mut reasons: Vec<_> = all
            .values()
            .filter_map(|streak| Streak::load(streak).reason)
            .collect();
        reasons.sort_by_key(|reason| Reverse(reason.len()));
        let prompt = event.decoded().prompt.clone().unwrap_or_default();
        let has_text = !prompt.trim().is_empty();
        let rest = reasons
            .iter()
            .fold(prompt, |rest, reason| rest.replace(reason, ""));
        let awaited = all
            .iter_mut()
            .find(|(key, streak)| is_ours(key) && Streak::load(streak).awaits_echo);
        if let Some((_, streak)) = awaited.filter(|_| has_text && rest.trim().is_empty()) {
            *streak = Streak {
                awaits_echo: false,
                ..Streak::load(streak)
            }
            .store();
            return true;
        }
        all.retain(|key, _| !is_ours(key));
        false
    })
}

//! Ways to get an event as a handler does, and to give the hook binary an order.

use agent_hooks::Options;
use agent_hooks::prelude::*;
use agent_hooks_tests::{Hook, Ran, Sandbox};
use serde_json::Value;
use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

/// Windows starts a process slowly, and the first waits only a few seconds for its payload.
pub(crate) const RACERS: usize = if cfg!(windows) { 6 } else { 32 };

thread_local! {
    static CAUGHT: RefCell<Option<Stop>> = const { RefCell::new(None) };
}

#[hook(Stop)]
fn catch(stop: &Stop) {
    CAUGHT.set(Some(stop.clone()));
}

/// A sandbox with a state folder. The paths that it takes start at the project.
pub(crate) struct Bench(Sandbox);

impl Bench {
    pub(crate) fn new() -> Self {
        Self(Sandbox::default())
    }

    pub(crate) fn top(&self) -> &Path {
        self.0.top()
    }

    pub(crate) fn project(&self) -> PathBuf {
        self.0.project.clone()
    }

    pub(crate) fn state(&self) -> PathBuf {
        self.0.path("state")
    }

    pub(crate) fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        self.0.write(self.project().join(path), content);
    }

    /// An event as a handler gets it.
    pub(crate) fn event(&self) -> Stop {
        self.event_in("session")
    }

    pub(crate) fn event_in(&self, session: &str) -> Stop {
        self.stop(
            Host::CLAUDE,
            "Stop",
            &json!({ "session_id": session, "cwd": self.project() }),
        )
    }

    pub(crate) fn stop(&self, host: Host, name: &str, payload: &Value) -> Stop {
        let options = Options::new()
            .host(host)
            .args(["--event", name])
            .state_dir(self.state());
        let output = agent_hooks::run(&crate::HOOKS, options.stdin(payload.to_string()));
        CAUGHT.take().unwrap_or_else(|| panic!("{output:?}"))
    }

    /// The hook binary, with the default state folder.
    pub(crate) fn plain_hook(&self) -> Hook {
        self.0
            .hook(env!("CARGO_BIN_EXE_toolkit-tests"))
            .args(["--host", "claude"])
    }

    /// The hook binary, with [`Self::state`] as its state folder.
    pub(crate) fn hook(&self) -> Hook {
        self.plain_hook().env("AGENT_HOOKS_STATE_DIR", self.state())
    }

    /// The payload that gives the hook binary an order.
    pub(crate) fn prompt(&self, text: &str) -> String {
        json!({ "hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": self.project(), "prompt": text }).to_string()
    }

    /// Gives the hook binary an order, and returns its result.
    pub(crate) fn order(&self, order: &str) -> Value {
        result(self.hook().run(self.prompt(order)))
    }

    /// Starts [`RACERS`] hook processes, and only then gives each its order.
    pub(crate) fn race(&self, order: impl Fn(usize) -> String) -> Vec<Value> {
        let mut hooks: Vec<_> = (0..RACERS).map(|_| self.hook().start()).collect();
        for (number, hook) in hooks.iter_mut().enumerate() {
            hook.send(self.prompt(&order(number)).as_bytes());
        }
        hooks.into_iter().map(|hook| result(hook.wait())).collect()
    }
}

/// The result of an order, which the hook binary sends as context.
pub(crate) fn result(ran: Ran) -> Value {
    let reply = ran.exits(0).json();
    let context = reply["hookSpecificOutput"]["additionalContext"].as_str();
    context.unwrap().parse().unwrap()
}

pub(crate) fn json_lines(file: &Path) -> Vec<Value> {
    let text = fs::read_to_string(file).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

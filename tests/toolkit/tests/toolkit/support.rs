use agent_hooks::Options;
use agent_hooks::prelude::*;
use serde_json::Value;
use std::cell::RefCell;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

thread_local! {
    static CAUGHT: RefCell<Option<Stop>> = const { RefCell::new(None) };
}

#[hook(Stop)]
fn catch(stop: &Stop) {
    CAUGHT.set(Some(stop.clone()));
}

/// A throwaway project and state folder.
pub(crate) struct Bench(TempDir);

impl Bench {
    pub(crate) fn new() -> Self {
        let bench = Self(TempDir::new().unwrap());
        fs::create_dir(bench.project()).unwrap();
        bench
    }

    pub(crate) fn top(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn project(&self) -> PathBuf {
        self.top().join("project")
    }

    pub(crate) fn state(&self) -> PathBuf {
        self.top().join("state")
    }

    pub(crate) fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let file = self.project().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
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

    /// The hook binary, waiting for its payload.
    pub(crate) fn hook(&self) -> Command {
        let mut hook = Command::new(env!("CARGO_BIN_EXE_toolkit-tests"));
        hook.args(["--host", "claude"])
            .current_dir(self.project())
            .envs([("HOME", self.top()), ("USERPROFILE", self.top())])
            .env("AGENT_HOOKS_STATE_DIR", self.state())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        for name in [
            "AGENT_HOOKS",
            "AGENT_HOOKS_RUNNING",
            "AGENT_HOOKS_RECORD",
            "CLAUDE_PROJECT_DIR",
        ] {
            hook.env_remove(name);
        }
        hook
    }

    pub(crate) fn prompt(&self, text: &str) -> Value {
        json!({ "hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": self.project(), "prompt": text })
    }

    /// What the hook binary makes of `order`.
    pub(crate) fn order(&self, order: &str) -> Value {
        result(send(self.hook().spawn().unwrap(), &self.prompt(order)))
    }

    /// Starts 32 hook processes, and only then gives each its order.
    pub(crate) fn race(&self, order: impl Fn(usize) -> String) -> Vec<Value> {
        let waiting: Vec<_> = (0..32).map(|_| self.hook().spawn().unwrap()).collect();
        let start = |(number, hook)| send(hook, &self.prompt(&order(number)));
        let running: Vec<_> = waiting.into_iter().enumerate().map(start).collect();
        running.into_iter().map(result).collect()
    }
}

pub(crate) fn send(mut hook: Child, payload: &Value) -> Child {
    hook.stdin
        .take()
        .unwrap()
        .write_all(payload.to_string().as_bytes())
        .unwrap();
    hook
}

pub(crate) fn result(hook: Child) -> Value {
    let output = hook.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
    serde_json::from_str(
        reply["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap(),
    )
    .unwrap()
}

/// Everything under `folder`, at any depth.
pub(crate) fn walk(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| walk(&path).into_iter().chain([path]))
        .collect()
}

pub(crate) fn json_lines(file: &Path) -> Vec<Value> {
    let text = fs::read_to_string(file).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

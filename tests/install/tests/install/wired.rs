//! A project with its hook crate inside, and the hosts' calls to it.

use crate::crates::{self, GUARD, HEAD, OBSERVER};
use crate::project::{HOSTS, Project, Ran, entry};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shell {
    Sh,
    /// From `AGENT_HOOKS_PWSH`.
    PowerShell,
}

#[derive(Clone, Copy)]
pub(crate) enum Moment {
    Start,
    Before(&'static str),
    After,
}

#[derive(Clone)]
pub(crate) struct Wired {
    pub(crate) project: Project,
    pub(crate) shell: Shell,
}

pub(crate) fn source(edition: &str) -> String {
    [HEAD, &GUARD.replace("first", edition), OBSERVER].concat()
}

impl Wired {
    /// Committed after `install`, which got `flags`.
    pub(crate) fn new(shell: Shell, source: &str, flags: &[&str]) -> Self {
        let project = Project::new().with_cargo();
        crates::write(&project.path("our hooks"), "team", source);
        project.write("sub/file", "");
        let wired = Self { project, shell };
        // Not through `cargo run`, which would tell the program of the real cargo.
        let program = wired.project.build("our hooks", "team");
        wired
            .project
            .run(&program, &[&["install"], flags].concat().join(" "))
            .exits(0);
        wired.project.git(&["add", "."]);
        wired.project.git(&["commit", "-qm", "hooks"]);
        wired
    }

    pub(crate) fn fresh_clone(&self) -> Self {
        let clone = self.project.beside("a 'clone'");
        self.project.git(&[
            "clone",
            "-c",
            "core.autocrlf=true",
            "-q",
            ".",
            clone.root.to_str().unwrap(),
        ]);
        self.project.write("~/builds", "");
        Self {
            project: clone,
            shell: self.shell,
        }
    }

    pub(crate) fn with(&self, name: &'static str, value: &str) -> Self {
        Self {
            project: self.project.with(name, value),
            shell: self.shell,
        }
    }

    /// How often cargo was started since the count was last cleared.
    pub(crate) fn builds(&self) -> usize {
        self.project.read("~/builds").len()
    }

    /// The hosts that have a command for this shell.
    pub(crate) fn hosts(&self) -> &'static [&'static str] {
        match self.shell {
            Shell::Sh => &["codex", "claude", "cursor", "gemini", "copilot"],
            Shell::PowerShell => &["codex", "copilot"],
        }
    }

    /// Runs the installed command as `host` does, after the agent has changed directory.
    pub(crate) fn call(&self, host: &str, moment: Moment) -> Ran {
        let (_, file, [start, before, after]) =
            HOSTS.into_iter().find(|(id, ..)| *id == host).unwrap();
        let (event, line) = match moment {
            Moment::Start => (start, ""),
            Moment::Before(line) => (before, line),
            Moment::After => (after, ""),
        };
        self.call_entry(host, &self.project.json(file), event, line)
    }

    /// Runs the entry that `config` has for `event`, with `line` as the agent's shell command.
    pub(crate) fn call_entry(&self, host: &str, config: &Value, event: &str, line: &str) -> Ran {
        let keys = if self.shell == Shell::Sh {
            ["command", "bash"]
        } else {
            ["commandWindows", "powershell"]
        };
        let script = keys
            .iter()
            .find_map(|key| entry(config, event)[key].as_str())
            .unwrap();
        let mut command = match (self.shell, host) {
            (Shell::PowerShell, _) => self.project.command(
                std::env::var_os("AGENT_HOOKS_PWSH").expect("AGENT_HOOKS_PWSH names `pwsh`"),
            ),
            (Shell::Sh, "claude") => self.project.command("sh"),
            (Shell::Sh, _) => self.project.command("bash"),
        };
        command
            .args(["-c", script])
            .env("POWERSHELL_TELEMETRY_OPTOUT", "1");
        if host != "codex" {
            command.env(
                format!("{}_PROJECT_DIR", host.to_uppercase()),
                &self.project.root,
            );
        }
        if matches!(host, "claude" | "codex") {
            command.current_dir(self.project.path("sub"));
        }
        let tool = match host {
            "cursor" => "Shell",
            "gemini" => "run_shell_command",
            _ => "Bash",
        };
        // More than a pipe holds, so that a command which does not read it fails the write.
        let padding = "é".repeat(100_000);
        let payload = json!({"hook_event_name": event, "cwd": self.project.root, "tool_name": tool, "tool_input": {"command": line}, "prompt": "Go", "padding": padding});
        Ran::of(&mut command, &payload.to_string())
    }

    #[track_caller]
    pub(crate) fn assert_denies(&self, line: &'static str, reason: &str) {
        for &host in self.hosts() {
            assert_denial(self.call(host, Moment::Before(line)), host, reason);
        }
    }

    /// Every host gets its own form of "no opinion", and `note` on stderr.
    #[track_caller]
    pub(crate) fn assert_passes(&self, moment: Moment, note: &str) {
        for &host in self.hosts() {
            let ran = self.call(host, moment).exits(0).says(note);
            assert_eq!(
                ran.stdout,
                if matches!(host, "cursor" | "gemini") {
                    "{}\n"
                } else {
                    ""
                },
                "{host}"
            );
            assert_eq!(ran.stderr.is_empty(), note.is_empty(), "{ran:?}");
        }
    }

    /// Starts a session, and gives what the user is shown.
    pub(crate) fn start(&self) -> String {
        let ran = self.call("codex", Moment::Start).exits(0);
        if ran.stdout.is_empty() {
            String::new()
        } else {
            ran.json()["systemMessage"].as_str().unwrap().to_owned()
        }
    }

    /// Like [`Self::start`], however slow the machine: if the build outlasts the launcher's wait,
    /// the session after it counts.
    pub(crate) fn start_and_build(&self) -> String {
        let shown = self.start();
        if !self.project.path(".agent-hooks/team/local/lock").exists() {
            return shown;
        }
        self.wait_for_build();
        self.with("AGENT_HOOKS_NO_BUILD", "1").start()
    }

    pub(crate) fn wait_for_build(&self) {
        let start = Instant::now();
        while self.project.path(".agent-hooks/team/local/lock").exists() {
            assert!(start.elapsed() < Duration::from_mins(10), "the build hangs");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

#[track_caller]
pub(crate) fn assert_denial(ran: Ran, host: &str, reason: &str) {
    let ran = ran.exits(if host == "claude" { 2 } else { 0 });
    let (decision, why) = match host {
        "claude" | "codex" => (
            "/hookSpecificOutput/permissionDecision",
            "/hookSpecificOutput/permissionDecisionReason",
        ),
        "cursor" => ("/permission", "/user_message"),
        "gemini" => ("/decision", "/reason"),
        _ => ("/permissionDecision", "/permissionDecisionReason"),
    };
    assert_eq!(
        ran.json().pointer(decision),
        Some(&json!("deny")),
        "{ran:?}"
    );
    assert!(
        ran.json()
            .pointer(why)
            .and_then(Value::as_str)
            .unwrap()
            .contains(reason),
        "{ran:?}"
    );
}

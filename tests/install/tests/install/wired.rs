//! A project with its hook crate inside, and the hosts' calls to it.

use crate::crates::{self, GUARD, HEAD, OBSERVER};
use crate::project::{Project, entry};
use agent_hooks_tests::{Payload, Ran, TestHost};
use serde_json::{Value, json};
use std::env;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shell {
    Sh,
    /// The program that `AGENT_HOOKS_PWSH` names.
    PowerShell,
}

/// Makes two tests of each function that takes a [`Shell`].
macro_rules! under_both {
    ($($situation:ident),* $(,)?) => {
        mod sh {
            $(#[test]
            fn $situation() {
                super::$situation(super::Shell::Sh);
            })*
        }

        mod powershell {
            $(#[test]
            #[ignore = "needs PowerShell, named by AGENT_HOOKS_PWSH"]
            fn $situation() {
                super::$situation(super::Shell::PowerShell);
            })*
        }
    };
}
pub(crate) use under_both;

pub(crate) const MAIN: &str = "our hooks/src/main.rs";
pub(crate) const PUBLISHED: &str = ".agent-hooks/team/local/bin/team";

const SESSION: &str = "under way";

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
    [&**HEAD, &GUARD.replace("first", edition), OBSERVER].concat()
}

impl Wired {
    /// Writes the crate into a new project, runs `install` with `flags`, and commits everything.
    pub(crate) fn new(shell: Shell, source: &str, flags: &[&str]) -> Self {
        let project = Project::new().with_cargo();
        crates::write(&project.path("our hooks"), "team", source);
        project.write("sub/file", "");
        let wired = Self { project, shell };
        // `cargo run` would set `CARGO`, and `install` would then bypass the script on the `PATH`.
        let program = wired.project.build("our hooks", "team");
        wired
            .project
            .run(&program, &[&["install"], flags].concat().join(" "))
            .exits(0);
        wired.commit();
        wired.begin_session(&program);
        wired
    }

    /// Where a host has no session start, a session's first call does that work. This makes that
    /// call, to a `program` that is not installed and has nothing to say.
    pub(crate) fn begin_session(&self, program: &Path) {
        for host in TestHost::matching(|host| !host.fires("SessionStart")) {
            let payload = Payload::shell(host, "ls").with(host.session_key, SESSION);
            Ran::of(&mut self.project.command(program), &payload.text()).exits(0);
        }
    }

    pub(crate) fn commit(&self) {
        self.project.git(&["add", "."]);
        self.project.git(&["commit", "-qm", "hooks"]);
    }

    /// A new worktree at the current commit.
    pub(crate) fn worktree(&self, name: &str) -> Self {
        let project = self.project.beside(name);
        let root = project.root().to_str().unwrap();
        self.project
            .git(&["worktree", "add", "-q", "--detach", root]);
        Self { project, ..*self }
    }

    /// Runs a command through the launcher.
    pub(crate) fn launch(&self, line: &str) -> Ran {
        let mut command = self.shell_command("sh");
        match self.shell {
            Shell::Sh => command.arg(".agent-hooks/team/run.sh"),
            Shell::PowerShell => command.args(["-File", ".agent-hooks/team/run.ps1"]),
        };
        Ran::of(command.args(line.split(' ')), "")
    }

    /// PowerShell, or else the shell `posix`.
    fn shell_command(&self, posix: &str) -> Command {
        let mut command = self.project.command(match self.shell {
            Shell::Sh => posix.into(),
            Shell::PowerShell => {
                env::var_os("AGENT_HOOKS_PWSH").expect("AGENT_HOOKS_PWSH names `pwsh`")
            }
        });
        command.env("POWERSHELL_TELEMETRY_OPTOUT", "1");
        command
    }

    pub(crate) fn fresh_clone(&self) -> Self {
        let clone = self.project.beside("a 'clöne'");
        self.project.git(&[
            "clone",
            "-c",
            "core.autocrlf=true",
            "-q",
            ".",
            clone.root().to_str().unwrap(),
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

    /// Runs the installed command as `host` does, after the agent has changed directory.
    pub(crate) fn call(&self, host: impl AsRef<str>, moment: Moment) -> Ran {
        let host = TestHost::get(host);
        let (event, line) = match moment {
            Moment::Start => (host.reminding_event(), ""),
            Moment::Before(line) => ("PreToolUse", line),
            Moment::After => ("PostToolUse", ""),
        };
        let config = self.project.config(host.install.as_ref().unwrap().config);
        self.call_entry(host.id, &config, host.event_name(event), line)
    }

    /// Runs the entry that `config` has for `event`, with `line` as the agent's shell command.
    pub(crate) fn call_entry(&self, host: &str, config: &Value, event: &str, line: &str) -> Ran {
        let install = TestHost::get(host).install.as_ref().unwrap();
        let key = install
            .powershell_key
            .filter(|_| self.shell == Shell::PowerShell);
        let script = entry(config, event)[key.unwrap_or(install.command_key)].as_str();
        let mut command = self.shell_command(install.shell);
        command.args(["-c", script.unwrap()]).envs(
            install
                .root_variable
                .map(|name| (name, self.project.root())),
        );
        if install.starts_in_agents_folder {
            command.current_dir(self.project.path("sub"));
        }
        let payload = json!({
            "hook_event_name": event,
            TestHost::get(host).session_key: SESSION,
            "cwd": self.project.root(),
            "tool_name": Payload::shell(host, line).0["tool_name"],
            "tool_input": { "command": line },
            "prompt": "Go",
            // More than a pipe holds, so that a command which does not read it fails the write.
            "padding": "é".repeat(100_000),
        });
        Ran::of(&mut command, &payload.to_string())
    }

    /// Checks that every host is sent a denial of `line`, for a reason that contains `reason`.
    #[track_caller]
    pub(crate) fn assert_denies(&self, line: &'static str, reason: &str) {
        for (host, _) in TestHost::with_commands() {
            assert_denial(self.call(host, Moment::Before(line)), host.id, reason);
        }
    }

    /// The same for a denial that the launcher or the entry gives, without reading the payload.
    #[track_caller]
    pub(crate) fn assert_blocks(&self, reason: &str) {
        for (host, _) in TestHost::with_commands() {
            self.call(host, Moment::Before("ls"))
                .denies_blindly(host, &[reason]);
        }
    }

    /// Checks that every host gets its own form of "no opinion", and `note` on stderr.
    #[track_caller]
    pub(crate) fn assert_passes(&self, moment: Moment, note: &str) {
        for (host, _) in TestHost::with_commands() {
            let ran = self.call(host, moment).says(note);
            ran.passes(host);
            assert_eq!(ran.stderr.is_empty(), note.is_empty(), "{ran:?}");
        }
    }

    /// Checks that on every host the reply to a session's start has `text`, and not only stderr.
    #[track_caller]
    pub(crate) fn assert_announces(&self, text: &str) {
        for (host, _) in TestHost::with_commands() {
            let ran = self.call(host, Moment::Start).exits(0);
            assert!(ran.stdout.contains(text), "{ran:?}");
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

    /// Like [`Self::start`], but also waits for the build. If a slow machine makes the build outlast
    /// the launcher's wait, this gives what the next session shows.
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

/// Checks that `ran` denied a tool call, for a reason that contains `reason`.
#[track_caller]
pub(crate) fn assert_denial(ran: Ran, host: &str, reason: &str) {
    let host = TestHost::get(host);
    let ran = ran.exits(host.replies.denial_code);
    let given = ran.reason();
    assert!(given.contains(reason), "{ran:?}");
    assert_eq!(ran.json(), host.denial(&given).parse::<Value>().unwrap());
}

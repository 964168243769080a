//! A sandbox with one of the programs in `tests/live/hooks`, wired by its own `install`.

use std::process::Output;
use std::{env, fs};

use serde_json::json;

use super::played::Played;
use super::shared::Shared;
use crate::stage::sibling;
use crate::{Host, Sandbox, Scenario};

/// The reason, context or message of every reply. Only a hook can bring it into a run.
pub(super) const TEXT: &str = "Mind the heron's 7 eggs, señor";

/// [`TEXT`] as one handler gives it, by which the replies in one run can be told apart.
pub(super) fn text_of(handler: &str) -> String {
    format!("{TEXT} [{handler}]")
}

/// The program with a handler for each unified event and each portable tool.
pub(super) const PROBE: &str = "live-probe";

/// Where a repository keeps its builds.
pub(super) const STORE: &str = ".git/agent-hooks";

/// A project for each program. The others start with a copy of its [`STORE`], so that their
/// `install` need not queue for Cargo.
pub(super) static FIRST_INSTALLS: Shared<&str, Sandbox> = Shared::new();

pub(super) struct Project {
    pub(super) sandbox: Sandbox,
    host: Host,
    program: &'static str,
    orders: serde_json::Value,
}

impl Project {
    /// The probe, installed for this host alone.
    pub(super) fn new(host: Host) -> Self {
        Self::installed(host, PROBE, &["--host", host.id()])
    }

    pub(super) fn installed(host: Host, program: &'static str, flags: &[&str]) -> Self {
        let first = FIRST_INSTALLS.get(program, || {
            let first = Self::empty(host, program);
            first.manage(&["install"]);
            first.sandbox
        });
        let project = Self::empty(host, program);
        let mut copy = project.sandbox.command("cp");
        copy.arg("-a").arg(first.project().join(STORE)).arg(STORE);
        assert!(copy.status().is_ok_and(|status| status.success()));
        project.manage(&[&["install"], flags].concat());
        project
    }

    fn empty(host: Host, program: &'static str) -> Self {
        Self {
            sandbox: Sandbox::new().expect("a sandbox can be made"),
            host,
            program,
            orders: json!({ "text": TEXT }),
        }
    }

    /// Runs one of the program's commands, which must succeed.
    pub(super) fn manage(&self, arguments: &[&str]) {
        let output = self.command(arguments);
        let stderr = String::from_utf8_lossy(&output.stderr);
        // Without cargo, `install` falls back to the debug build, which is not what users get.
        assert!(
            output.status.success() && !stderr.contains("as it was built"),
            "{arguments:?} failed: {stderr}"
        );
    }

    pub(super) fn command(&self, arguments: &[&str]) -> Output {
        let program = sibling(self.program).unwrap_or_else(|error| panic!("{error}"));
        let mut command = self.sandbox.command(program);
        // `install` builds the crate, and the throwaway home has no toolchain.
        let home = env::home_dir().unwrap_or_default();
        command
            .env("CARGO_HOME", home.join(".cargo"))
            .env("RUSTUP_HOME", home.join(".rustup"));
        for name in ["CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"] {
            command.envs(env::var_os(name).map(|value| (name, value)));
        }
        command.env("CARGO_NET_OFFLINE", "true").args(arguments);
        command.output().expect("the program starts")
    }

    /// Has a handler reply with a verb, or fail in some way. Handlers without an order pass.
    pub(super) fn order(mut self, handler: &str, verb: &str) -> Self {
        self.orders["verbs"][handler] = verb.into();
        self
    }

    /// Gives an order for only those calls whose text has this tag. They follow no other order.
    pub(super) fn order_for(mut self, tag: &str, handler: &str, verb: &str) -> Self {
        self.orders["tagged"][tag][handler] = verb.into();
        self
    }

    /// Has every handler print [`TEXT`] on both streams before it replies.
    pub(super) fn noisy(mut self) -> Self {
        self.orders["noisy"] = true.into();
        self
    }

    pub(super) fn write(&self, path: &str, content: &str) {
        let written = self.sandbox.write(path, content);
        written.expect("the sandbox can be written");
    }

    pub(super) fn play(&self, scenario: Scenario) -> Played {
        let home = self.sandbox.home();
        let payloads = home.join("payloads");
        // The payloads and the journal start empty, so that each run in a project is judged alone.
        let _ = fs::remove_dir_all(&payloads);
        fs::write(home.join("journal"), "").expect("the home can be written");
        fs::write(home.join("orders"), self.orders.to_string()).expect("the home can be written");
        let scenario = scenario.env("AGENT_HOOKS_RECORD", &payloads);
        let run = self.host.run(&self.sandbox, &scenario);
        Played::collect(&self.sandbox, run.unwrap_or_else(|error| panic!("{error}")))
    }
}

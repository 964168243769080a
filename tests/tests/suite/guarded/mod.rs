//! A guard sees what the host will really do. The guards are in `src/bin/file_guards.rs`.

mod approvals;
mod paths;
mod process;
mod tools;
mod touches;

use agent_hooks_tests::{HOSTS, Payload, Ran, Sandbox};
use serde_json::Value;

pub(crate) const FILE_GUARDS: &str = env!("CARGO_BIN_EXE_file_guards");

/// A repository with a few files in it.
struct Project(Sandbox);

impl Project {
    fn new(files: &[&str]) -> Self {
        let sandbox = Sandbox::default();
        for file in files.iter().chain(&[".git/HEAD"]) {
            sandbox.write(format!("project/{file}"), "");
        }
        Self(sandbox)
    }

    #[cfg(unix)]
    fn link(&self, link: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.0.path("project").join(link)).unwrap();
    }

    fn absolute(&self, path: &str) -> String {
        self.0.path("project").join(path).display().to_string()
    }

    fn run(&self, payload: Payload) -> Ran {
        self.0
            .hook(FILE_GUARDS)
            .run(payload.in_folder(self.0.path("project")))
    }

    /// The names of the guards that deny the call, sorted and with spaces between them.
    #[track_caller]
    fn deniers(&self, payload: Payload) -> String {
        let ran = self.run(payload);
        if HOSTS
            .iter()
            .any(|host| ran.stdout.trim() == host.replies.pass)
        {
            ran.logs(&[]);
            return String::new();
        }
        let reason = ran.reason();
        let mut names: Vec<_> = reason.lines().collect();
        names.sort_unstable();
        names.join(" ")
    }
}

fn call(host: &str, tool: &str, input: Value) -> Payload {
    Payload::of(host, "PreToolUse")
        .with("tool_name", tool)
        .with("tool_input", input)
}

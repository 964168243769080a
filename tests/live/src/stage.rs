//! What a driver has to work with during one run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs, io};

use serde_json::{Value, json};

use crate::process::Process;
use crate::{Sandbox, Scenario};

/// The name under which hosts know the harness's MCP server.
pub const MCP_SERVER: &str = "live";

/// Stands in for an API key; the scripted model never looks at it.
pub(crate) const API_KEY: &str = "not-a-key";

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub(crate) struct Stage<'a> {
    pub(crate) sandbox: &'a Sandbox,
    pub(crate) scenario: &'a Scenario,
    /// The `node_modules` that holds the hosts.
    pub(crate) modules: PathBuf,
    /// Where the scripted model listens.
    pub(crate) url: String,
    pub(crate) deadline: Instant,
}

impl Stage<'_> {
    /// The absolute form of a path in a step.
    pub(crate) fn file(&self, path: &str) -> PathBuf {
        self.sandbox.project().join(path)
    }

    pub(crate) fn home(&self, path: &str) -> PathBuf {
        self.sandbox.home().join(path)
    }

    pub(crate) fn page_url(&self) -> String {
        format!("{}/page", self.url)
    }

    /// The entry for the MCP server, in the shape that all the hosts read.
    pub(crate) fn mcp_servers() -> io::Result<Value> {
        let program = sibling("live-mcp")?;
        Ok(json!({ MCP_SERVER: { "command": program, "args": [] } }))
    }

    /// A host's native program: `file` in the build of `package` for this platform.
    pub(crate) fn native_program(&self, package: &str, file: &str) -> PathBuf {
        let cpu = if env::consts::ARCH == "aarch64" {
            "arm64"
        } else {
            "x64"
        };
        self.modules.join(format!("{package}-linux-{cpu}/{file}"))
    }

    /// A command with the scenario's environment and no other.
    pub(crate) fn command(&self, program: &Path) -> io::Result<Command> {
        if !program.is_file() {
            return Err(missing(&program.to_string_lossy()));
        }
        let scratch = self.home("tmp");
        fs::create_dir_all(&scratch)?;
        let mut command = self.sandbox.command(program);
        command
            .current_dir(self.sandbox.project().join(&self.scenario.directory))
            .env("PATH", SYSTEM_PATH)
            .env("TMPDIR", scratch)
            .envs(self.scenario.env.iter().cloned());
        Ok(command)
    }

    pub(crate) fn start(&self, command: &mut Command) -> io::Result<Process> {
        Process::start(command, self.deadline)
    }

    /// Changes a JSON file in the home and keeps the rest of it, which may be the caller's.
    pub(crate) fn edit_json(&self, path: &str, edit: impl FnOnce(&mut Value)) -> io::Result<()> {
        let path = self.home(path);
        let text = if path.exists() {
            fs::read_to_string(&path)?
        } else {
            "{}".into()
        };
        // Copilot puts a comment at the top of a file that it has rewritten.
        let json: String = text
            .lines()
            .filter(|line| !line.starts_with("//"))
            .collect();
        let before: Value = serde_json::from_str(&json)?;
        let mut after = before.clone();
        edit(&mut after);
        if after == before {
            return Ok(());
        }
        self.sandbox.write(path, format!("{after:#}\n"))
    }
}

/// Another program of the build that this one is from.
pub(crate) fn sibling(name: &str) -> io::Result<PathBuf> {
    let program = env::current_exe()?.with_file_name(name);
    if program.is_file() {
        Ok(program)
    } else {
        Err(missing(name))
    }
}

pub(crate) fn missing(what: &str) -> io::Error {
    io::Error::new(
        io::ErrorKind::NotFound,
        format!("cannot find {what}; use tests/live/run"),
    )
}

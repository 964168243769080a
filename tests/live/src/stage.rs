//! What a driver has to work with during one run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs, io};

use serde_json::{Value, json};

use crate::package::installed;
use crate::process::{Output, Process};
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

    /// The base of the model's API, for hosts that want it with its version.
    pub(crate) fn api_url(&self) -> String {
        format!("{}/v1", self.url)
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

    /// A command that runs a script of this package. Most of a short run would go into compiling
    /// the script and collecting garbage, so all runs share a cache, and the heap starts large.
    pub(crate) fn node_command(&self, package: &str, script: &str) -> io::Result<Command> {
        let mut command = self.command(&on_path("node")?)?;
        command
            .env("NODE_COMPILE_CACHE", installed("node-cache")?)
            .args(["--min-semi-space-size=64", "--max-semi-space-size=64"])
            .arg(self.modules.join(package).join(script));
        Ok(command)
    }

    /// A command that runs a program made with Bun, tuned for a short run in the same way.
    pub(crate) fn bun_command(&self, program: &Path) -> io::Result<Command> {
        let mut command = self.command(program)?;
        command
            .env("BUN_JSC_useDFGJIT", "0")
            .env("BUN_JSC_useFTLJIT", "0")
            .env("BUN_JSC_largeHeapSize", "400000000");
        Ok(command)
    }

    pub(crate) fn start(&self, command: &mut Command) -> io::Result<Process> {
        Process::start(command, self.deadline)
    }

    /// Closes the host's input once the scenario allows it, and waits for the host to exit.
    pub(crate) fn finish(&self, mut host: Process) -> io::Result<Output> {
        if let Some(file) = &self.scenario.linger_until {
            host.wait_for_file(&self.home(file))?;
        }
        host.finish()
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

/// The system's `PATH` and then the folders of these programs, which a host would else download.
pub(crate) fn path_with(programs: &[&str]) -> io::Result<OsString> {
    let mut folders: Vec<_> = env::split_paths(SYSTEM_PATH).collect();
    for program in programs {
        folders.extend(on_path(program)?.parent().map(Path::to_owned));
    }
    env::join_paths(folders).map_err(io::Error::other)
}

fn on_path(program: &str) -> io::Result<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(program))
        .find(|file| file.is_file())
        .ok_or_else(|| missing(program))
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

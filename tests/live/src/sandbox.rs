//! The directories that a host works in.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use tempfile::TempDir;

/// A git repository and a home. Both last across runs, and are deleted on drop unless
/// `AGENT_HOOKS_LIVE_KEEP` is set.
#[derive(Debug)]
pub struct Sandbox {
    project: PathBuf,
    home: PathBuf,
    _root: TempDir,
}

impl Sandbox {
    /// An empty project and an empty home.
    ///
    /// # Errors
    ///
    /// If the directories or the repository cannot be made.
    pub fn new() -> io::Result<Self> {
        // Not under `target`: hosts look for configs and rules in every parent directory.
        let root = tempfile::Builder::new()
            .prefix("agent-hooks-live-")
            .disable_cleanup(env::var_os("AGENT_HOOKS_LIVE_KEEP").is_some())
            .tempdir()?;
        let real = root.path().canonicalize()?;
        let sandbox = Self {
            // A name that breaks any command which does not quote it.
            project: real.join("it's a project"),
            home: real.join("home"),
            _root: root,
        };
        fs::create_dir(&sandbox.project)?;
        fs::create_dir(&sandbox.home)?;
        let git = sandbox.command("git").args(["init", "--quiet"]).status()?;
        if !git.success() {
            return Err(io::Error::other(format!("git init failed: {git}")));
        }
        Ok(sandbox)
    }

    /// The top level of the repository.
    #[must_use]
    pub fn project(&self) -> &Path {
        &self.project
    }

    /// The host's `HOME`.
    #[must_use]
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Whether this file exists in the project.
    pub fn has(&self, path: impl AsRef<Path>) -> bool {
        self.project.join(path).exists()
    }

    /// Reads a file of the project.
    ///
    /// # Errors
    ///
    /// If the file is missing or is not text.
    pub fn read(&self, path: impl AsRef<Path>) -> io::Result<String> {
        fs::read_to_string(self.project.join(path))
    }

    /// Writes a file and its directories. A relative path starts at the project.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> io::Result<()> {
        let path = self.project.join(path);
        if let Some(directory) = path.parent() {
            fs::create_dir_all(directory)?;
        }
        fs::write(path, content)
    }

    /// A command that runs in the project with nothing but this home and the caller's `PATH`,
    /// for setting up: an installer run this way cannot touch the developer's own configs.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.project)
            .env_clear()
            .env("HOME", &self.home)
            .env("PATH", env::var_os("PATH").unwrap_or_default());
        command
    }
}

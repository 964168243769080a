//! Runs other programs.

mod capture;
mod error;
mod find;

pub use capture::{Captured, tail};
pub use error::{ProcessError, ProcessErrorKind};

use crate::event::Event;
use crate::support::fs::with_path;
use crate::support::platform::{self, Tree};
use capture::Pipes;
use std::ffi::{OsStr, OsString};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, iter, thread};

/// A program that is about to be run. See [`Event::process`].
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` or `detach` is called"]
pub struct Process {
    program: OsString,
    args: Vec<OsString>,
    dir: PathBuf,
    /// `None` removes a variable.
    variables: Vec<(OsString, Option<OsString>)>,
    stdin: Option<Vec<u8>>,
    timeout: Option<Duration>,
}

impl Event {
    /// Prepares to run `program` from the project's root, with no shell and no input.
    ///
    /// A bare name is looked up in `PATH`, and a relative path starts where the program runs. On
    /// Windows the extension may be left out, so `npm` finds `npm.cmd`.
    ///
    /// ```
    /// use agent_hooks::prelude::*;
    /// use agent_hooks::toolkit::{ProcessError, ProcessErrorKind};
    ///
    /// hooks_library!();
    ///
    /// #[hook(Stop, timeout = "5m")]
    /// fn tests_pass(stop: &Stop) -> Result<Reply<Stop>, ProcessError> {
    ///     match stop.process("pytest").arg("-q").run() {
    ///         Ok(_) => Ok(Reply::pass()),
    ///         Err(error) if error.kind() == ProcessErrorKind::Failed => {
    ///             Ok(Reply::keep_working(error.output().tail(2000)))
    ///         }
    ///         // The agent cannot mend a missing program, so the user is told.
    ///         Err(error) => Err(error),
    ///     }
    /// }
    /// # fn main() {}
    /// ```
    pub fn process(&self, program: impl AsRef<OsStr>) -> Process {
        Process::new(program.as_ref(), self.project_root())
    }
}

impl Process {
    pub(super) fn new(program: &OsStr, dir: &Path) -> Self {
        Self {
            program: program.to_owned(),
            args: Vec::new(),
            dir: dir.to_owned(),
            variables: Vec::new(),
            stdin: None,
            timeout: None,
        }
    }

    /// Adds an argument. The program receives it exactly as it stands.
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.args
            .extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    /// Runs it in another folder. A relative one starts at the project's root.
    pub fn dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.dir.push(folder);
        self
    }

    /// Sets an environment variable. All others are inherited.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.variables
            .push((name.as_ref().to_owned(), Some(value.as_ref().to_owned())));
        self
    }

    /// Keeps an environment variable from it.
    pub fn env_remove(mut self, name: impl AsRef<OsStr>) -> Self {
        self.variables.push((name.as_ref().to_owned(), None));
        self
    }

    /// Gives it this to read.
    pub fn stdin(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.stdin = Some(input.into());
        self
    }

    /// Has [`run`](Self::run) give up after `limit`, and kill the program and all that it started.
    ///
    /// The handler's own `timeout` kills them too, but then the handler gets no chance to answer.
    /// On Unix systems other than Linux, a descendant that leaves the process group is not found.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.timeout = Some(limit);
        self
    }

    /// Runs it to its end, and returns what it printed.
    ///
    /// Whatever it leaves running, such as a build daemon, is neither waited for nor killed.
    ///
    /// # Errors
    ///
    /// Unless it exits with 0. [`ProcessError::kind`] tells the reasons apart.
    pub fn run(&self) -> Result<Captured, ProcessError> {
        let (mut pipes, stdout, stderr) = Pipes::new().map_err(|error| self.broke(&error))?;
        // The command is dropped here, and our copies of the pipes' other ends with it.
        let (mut child, tree) =
            self.start(|command| Tree::spawn(command.stdout(stdout).stderr(stderr)))?;
        let status = self.watch(&mut child, &mut pipes);
        if !matches!(status, Ok(Some(_))) {
            tree.kill();
            // If it could not be killed, as under `sudo`, waiting here might never end.
            reap(child);
        }
        drop(tree);
        let output = pipes.finish();
        match status.map_err(|error| self.broke(&error))? {
            Some(status) if status.success() => Ok(output),
            Some(status) => Err(ProcessError::failed(&self.line(), status, output)),
            None => Err(ProcessError::timed_out(
                &self.line(),
                self.timeout.unwrap_or_default(),
                output,
            )),
        }
    }

    /// Starts it and returns at once. It outlives the hook, and what it prints is thrown away.
    ///
    /// # Errors
    ///
    /// If it cannot be started.
    pub fn detach(&self) -> Result<(), ProcessError> {
        self.start(|command| {
            platform::spawn_detached(command.stdout(Stdio::null()).stderr(Stdio::null()))
        })
        .map(reap)
    }

    fn start<T>(
        &self,
        spawn: impl FnOnce(&mut Command) -> io::Result<T>,
    ) -> Result<T, ProcessError> {
        // The system has one error for a missing folder and for a missing program.
        with_path(&self.dir, fs::metadata(&self.dir)).map_err(|error| self.broke(&error))?;
        let not_installed = || ProcessError::not_installed(&self.program);
        let program = find::program(Path::new(&self.program), &self.dir, |name| {
            self.variable(name)
        });
        let mut command = Command::new(program.ok_or_else(not_installed)?);
        let stdin = self.input().map_err(|error| self.broke(&error))?;
        command.args(&self.args).current_dir(&self.dir).stdin(stdin);
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        spawn(&mut command).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => not_installed(),
            _ => self.broke(&error),
        })
    }

    /// A file and not a pipe, so that nobody has to keep feeding it.
    fn input(&self) -> io::Result<Stdio> {
        let Some(input) = &self.stdin else {
            return Ok(Stdio::null());
        };
        let mut file = platform::anonymous_file()?;
        file.write_all(input)?;
        file.rewind()?;
        Ok(file.into())
    }

    /// Waits for the child, and returns `None` if time runs out. It does not wait for the pipes to
    /// close, because the child's descendants may keep them open.
    fn watch(&self, child: &mut Child, pipes: &mut Pipes) -> io::Result<Option<ExitStatus>> {
        let started = Instant::now();
        loop {
            let status = child.try_wait()?;
            let elapsed = started.elapsed();
            if status.is_some() || self.timeout.is_some_and(|limit| elapsed >= limit) {
                return Ok(status);
            }
            pipes.read((elapsed / 20).clamp(Duration::from_micros(50), Duration::from_millis(20)));
        }
    }

    /// The value that the program will see.
    fn variable(&self, name: &str) -> Option<OsString> {
        let own = self
            .variables
            .iter()
            .rfind(|(set, _)| set.eq_ignore_ascii_case(name));
        own.map_or_else(|| env::var_os(name), |(_, value)| value.clone())
    }

    fn broke(&self, error: &io::Error) -> ProcessError {
        ProcessError::other(&self.line(), error)
    }

    /// The command line, for people.
    fn line(&self) -> String {
        let words = iter::once(&self.program).chain(&self.args);
        words
            .map(|word| word.to_string_lossy())
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// Keeps a child from staying a zombie in a program that runs for long.
fn reap(mut child: Child) {
    let _ = thread::Builder::new().spawn(move || child.wait());
}

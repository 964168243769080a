//! A running host. If it misses its deadline, it is killed together with its children.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::isolation;

/// The exit status and the output of a host that has ended.
pub(crate) struct Output {
    pub(crate) status: ExitStatus,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Output {
    /// Adds what a later process of the same session printed. The status stays the first one's.
    pub(crate) fn append(&mut self, later: &Self) {
        self.stdout.push_str(&later.stdout);
        self.stderr.push_str(&later.stderr);
    }
}

pub(crate) struct Process {
    child: Child,
    // These are files and not pipes, since a hook that outlives the host would hold a pipe open.
    stdout: NamedTempFile,
    stderr: NamedTempFile,
    deadline: Instant,
    /// How many bytes of `stdout` have been taken as messages.
    received: usize,
}

impl Process {
    pub(crate) fn start(command: &mut Command, deadline: Instant) -> io::Result<Self> {
        isolation::require()?;
        Self::spawn(command, deadline)
    }

    fn spawn(command: &mut Command, deadline: Instant) -> io::Result<Self> {
        let (stdout, stderr) = (NamedTempFile::new()?, NamedTempFile::new()?);
        command
            .stdin(Stdio::piped())
            .stdout(stdout.reopen()?)
            .stderr(stderr.reopen()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        Ok(Self {
            child: command.spawn()?,
            stdout,
            stderr,
            deadline,
            received: 0,
        })
    }

    pub(crate) fn send(&mut self, line: &str) -> io::Result<()> {
        let stdin = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        writeln!(stdin, "{line}")
    }

    /// Waits for the next line of output, which must be JSON.
    pub(crate) fn receive(&mut self) -> io::Result<Value> {
        loop {
            let has_exited = self.has_exited()?;
            if let Some((line, _)) = self.stdout()?[self.received..].split_once('\n') {
                self.received += line.len() + 1;
                return Ok(serde_json::from_str(line)?);
            } else if has_exited {
                return Err(self.error(io::ErrorKind::UnexpectedEof, "the host exited early"));
            }
            self.pause()?;
        }
    }

    /// All that the host has printed so far.
    pub(crate) fn stdout(&self) -> io::Result<String> {
        read(&self.stdout)
    }

    pub(crate) fn stderr(&self) -> io::Result<String> {
        read(&self.stderr)
    }

    pub(crate) fn has_exited(&mut self) -> io::Result<bool> {
        Ok(self.child.try_wait()?.is_some())
    }

    /// Waits a moment between two looks at the host, or fails once it is out of time.
    pub(crate) fn pause(&self) -> io::Result<()> {
        if Instant::now() >= self.deadline {
            return Err(self.error(io::ErrorKind::TimedOut, "the host ran out of time"));
        }
        thread::sleep(Duration::from_millis(10));
        Ok(())
    }

    /// Waits until the file exists. It is an error if the host exits first.
    pub(crate) fn wait_for_file(&mut self, file: &Path) -> io::Result<()> {
        loop {
            let has_exited = self.has_exited()?;
            if file.exists() {
                return Ok(());
            } else if has_exited {
                let problem = format!("the host exited before {} was made", file.display());
                return Err(self.error(io::ErrorKind::UnexpectedEof, &problem));
            }
            self.pause()?;
        }
    }

    /// An error that carries the host's output, which is where the cause usually is.
    pub(crate) fn error(&self, kind: io::ErrorKind, problem: &str) -> io::Error {
        let [stdout, stderr] = [&self.stdout, &self.stderr].map(|f| read(f).unwrap_or_default());
        io::Error::new(
            kind,
            format!("{problem}\n--- stdout\n{stdout}\n--- stderr\n{stderr}"),
        )
    }

    /// Closes the host's input and waits for it to exit.
    pub(crate) fn finish(self) -> io::Result<Output> {
        self.finish_or_kill(|_| false)
    }

    /// Like `finish`, but kills the host as soon as `is_done` returns true.
    pub(crate) fn finish_or_kill(mut self, is_done: impl Fn(&Self) -> bool) -> io::Result<Output> {
        self.child.stdin = None;
        while !self.has_exited()? && !is_done(&self) {
            self.pause()?;
        }
        let status = self.kill()?;
        Ok(Output {
            status,
            stdout: read(&self.stdout)?,
            stderr: read(&self.stderr)?,
        })
    }

    fn kill(&mut self) -> io::Result<ExitStatus> {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            // This fails if the whole group has already exited, which is fine.
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        self.child.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.has_exited().unwrap_or(true) {
            let _ = self.kill();
        }
    }
}

fn read(file: &NamedTempFile) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned())
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;
    use std::time::Instant;
    use std::{io, thread};

    use rustix::io::Errno;
    use rustix::process::{Pid, test_kill_process};

    use super::Process;

    #[test]
    fn overdue_run_is_an_error_that_quotes_the_output_and_ends_the_process() {
        let mut command = Command::new("sh");
        command.args(["-c", "echo still thinking; exec sleep 60"]);
        let mut process = Process::spawn(&mut command, Instant::now()).unwrap();
        let pid = Pid::from_child(&process.child);
        while process.stdout().unwrap().is_empty() && !process.has_exited().unwrap() {
            thread::yield_now();
        }

        let error = process.finish().err().expect("the run is overdue");
        assert_eq!(error.kind(), io::ErrorKind::TimedOut);
        assert!(error.to_string().contains("still thinking"), "{error}");
        assert_eq!(test_kill_process(pid), Err(Errno::SRCH));
    }
}

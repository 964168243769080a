//! Starts a hook binary as a host does, or any other command.

use crate::{Ran, TestHost};
use std::ffi::OsStr;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

/// A hook that takes longer than this hangs. It is far beyond every deadline that a test waits for.
const HOOK_LIMIT: Duration = Duration::from_mins(2);
/// The same for a command, which may have to compile a crate and its dependencies.
const COMMAND_LIMIT: Duration = Duration::from_mins(20);

/// A run that has yet to start. See [`Sandbox::hook`](crate::Sandbox::hook).
#[derive(Debug)]
#[must_use]
pub struct Hook(Command);

impl Hook {
    pub(crate) fn new(mut command: Command) -> Self {
        pipe_streams(&mut command);
        Self(command)
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.0.args(args);
        self
    }

    /// Adds the arguments of an entry for the event before a tool call.
    pub fn before_tool(self, host: impl AsRef<str>) -> Self {
        let host = TestHost::get(host);
        self.args(["--host", host.id, "--event", host.event_name("PreToolUse")])
    }

    /// Sets a variable.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    /// Sets the folder in which the process starts.
    pub fn current_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.0.current_dir(folder);
        self
    }

    /// Replaces the pipe to stdin.
    pub fn stdin(mut self, stream: impl Into<Stdio>) -> Self {
        self.0.stdin(stream);
        self
    }

    /// Replaces the pipe from stderr.
    pub fn stderr(mut self, stream: impl Into<Stdio>) -> Self {
        self.0.stderr(stream);
        self
    }

    /// Starts the process, and leaves its stdin open.
    pub fn start(mut self) -> Running {
        Running::start(&mut self.0, HOOK_LIMIT)
    }

    /// Sends `input`, closes stdin and waits. A broken pipe fails the test.
    #[track_caller]
    pub fn run(self, input: impl Into<Vec<u8>>) -> Ran {
        self.start().finish(&input.into())
    }
}

impl Ran {
    /// Runs any command with `input` on its stdin. A broken pipe fails the test.
    #[track_caller]
    pub fn of(command: &mut Command, input: &str) -> Self {
        pipe_streams(command);
        Running::start(command, COMMAND_LIMIT).finish(input.as_bytes())
    }
}

fn pipe_streams(command: &mut Command) {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
}

fn collect(stream: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        if let Some(mut stream) = stream {
            stream.read_to_end(&mut bytes).unwrap();
        }
        sender.send(bytes)
    });
    receiver
}

/// A hook's process.
#[derive(Debug)]
pub struct Running {
    child: Child,
    stdin: Option<ChildStdin>,
    streams: [Receiver<Vec<u8>>; 2],
    command: String,
    limit: Duration,
}

impl Running {
    fn start(command: &mut Command, limit: Duration) -> Self {
        let mut child = command.spawn().unwrap();
        Self {
            stdin: child.stdin.take(),
            streams: [collect(child.stdout.take()), collect(child.stderr.take())],
            child,
            command: format!("{command:?}"),
            limit,
        }
    }

    #[track_caller]
    fn finish(mut self, input: &[u8]) -> Ran {
        self.send(input);
        self.stdin = None;
        self.wait()
    }

    /// Writes to stdin. A broken pipe fails the test.
    #[track_caller]
    pub fn send(&mut self, bytes: &[u8]) {
        let sent = self.stdin.as_mut().unwrap().write_all(bytes);
        assert!(sent.is_ok(), "{sent:?} from {}", self.command);
    }

    /// Waits, as hosts do, until nobody holds stdout or stderr and the process has ended.
    #[track_caller]
    pub fn wait(mut self) -> Ran {
        let [stdout, stderr] = self.streams.each_ref().map(|stream| {
            let bytes = stream.recv_timeout(self.limit).unwrap_or_else(|_| {
                let _ = self.child.kill();
                panic!("a stream is still open: {}", self.command)
            });
            String::from_utf8(bytes).unwrap()
        });
        let status = self.child.wait().unwrap();
        let code = status
            .code()
            .unwrap_or_else(|| panic!("{status}: {}\n{stderr}", self.command));
        Ran {
            stdout,
            stderr,
            code,
            command: self.command,
        }
    }
}

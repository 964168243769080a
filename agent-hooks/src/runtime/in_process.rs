//! The pipeline as a function call.

use super::args::Args;
use super::environment::Environment;
use super::pipeline::{Pipeline, Request};
use super::{Output, Supervisor, background, input};
use crate::event::Host;
use crate::handler::Hooks;
use crate::reply::AskFallback;
use crate::support::json::Document;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// The input of one [`run`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    host: Option<Host>,
    stdin: Vec<u8>,
    args: Vec<OsString>,
    max_bytes: Option<usize>,
    ask_fallback: Option<AskFallback>,
    state_dir: Option<PathBuf>,
}

impl Options {
    /// No input, no arguments, and the crate's own options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The payload.
    pub fn stdin(self, payload: impl Into<Vec<u8>>) -> Self {
        Self {
            stdin: payload.into(),
            ..self
        }
    }

    /// The command line, without the program's name.
    pub fn args(self, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        Self {
            args: args.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// The host, in place of `--host` and detection.
    pub fn host(self, host: Host) -> Self {
        Self {
            host: Some(host),
            ..self
        }
    }

    /// Replaces the crate's cap on the input.
    pub fn max_bytes(self, max_bytes: usize) -> Self {
        Self {
            max_bytes: Some(max_bytes),
            ..self
        }
    }

    /// Replaces the crate's `cursor_ask_fallback`.
    pub fn ask_fallback(self, fallback: AskFallback) -> Self {
        Self {
            ask_fallback: Some(fallback),
            ..self
        }
    }

    /// Keeps [state](crate::Event::state) in this folder, and not in the user's.
    pub fn state_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            state_dir: Some(folder.into()),
            ..self
        }
    }
}

/// Answers one payload as the hook binary would, inside this process.
///
/// It leaves the process's streams and signals alone. So it catches errors and unwinding panics,
/// but enforces no deadline, and what handlers print is not captured. Background handlers run
/// before it returns, and later calls pass their results on.
///
/// ```
/// use agent_hooks::prelude::*;
///
/// hooks_library!(hosts = [codex]);
///
/// #[hook(UserPromptSubmit)]
/// fn no_keys(event: &UserPromptSubmit) -> Option<Reply<UserPromptSubmit>> {
///     event.prompt().contains("PRIVATE KEY").then(|| Reply::deny("That is a secret"))
/// }
///
/// fn main() {
///     let options = agent_hooks::Options::new()
///         .args(["--host", "codex", "--event", "UserPromptSubmit"])
///         .stdin(r#"{"prompt": "BEGIN PRIVATE KEY"}"#);
///     let output = agent_hooks::run(&HOOKS, options);
///     assert_eq!(output.stdout(), "{\"decision\":\"block\",\"reason\":\"That is a secret\"}\n");
///     assert_eq!(output.exit_code(), 0);
/// }
/// ```
#[must_use]
pub fn run(hooks: &Hooks, options: Options) -> Output {
    let hooks = Hooks {
        max_bytes: options.max_bytes.unwrap_or(hooks.max_bytes),
        ask_fallback: options.ask_fallback.unwrap_or(hooks.ask_fallback),
        ..*hooks
    };
    let request = |args| Request {
        hooks: &hooks,
        host: options.host,
        args: Args::parse(args),
        environment: Environment::detached(),
        state_dir: options.state_dir.clone(),
    };
    let mut queue = None;
    let supervisor = InProcess {
        stdin: &options.stdin,
        queue: &mut queue,
    };
    let mut output = Pipeline::receive(request(options.args), supervisor).finish();
    if let Some(queue) = queue {
        background::run_here(&request(Vec::new()), &queue, &mut output);
    }
    output
}

struct InProcess<'a> {
    stdin: &'a [u8],
    /// The queue that has background jobs for after the answer.
    queue: &'a mut Option<PathBuf>,
}

impl Supervisor for InProcess<'_> {
    fn read(&mut self, max_bytes: usize) -> Result<Document, String> {
        input::read(self.stdin, max_bytes)
    }

    fn start_runner(&mut self, queue: &Path) -> io::Result<()> {
        *self.queue = Some(queue.to_owned());
        Ok(())
    }
}

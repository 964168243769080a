//! The hosts, and what the harness needs to know about each.

mod chat;
mod claude;
mod codex;
mod codex_client;
mod copilot;
mod droid;
mod gemini;
mod opencode;
mod pi;
mod qwen;
mod vibe;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, mem};

use serde_json::Value;

use crate::http::{Incoming, Response, Server};
use crate::model::{Model, SUBAGENT_PROMPT, Turn, items, mentions};
use crate::package::{Package, installed};
use crate::process::Output;
use crate::stage::Stage;
use crate::toolbox::{FileTool, GuardedCall};
use crate::{Purpose, Run, Sandbox, Scenario, Step};

/// The time limit of a run. A run takes seconds, but the limit is generous for busy machines.
const PATIENCE: Duration = Duration::from_mins(5);

/// A coding agent that can be run without an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Host {
    /// Claude Code, with `--print`.
    Claude,
    /// Codex, through `codex app-server`.
    Codex,
    /// Gemini CLI, with `--prompt`.
    Gemini,
    /// GitHub Copilot CLI, offline, with `--prompt`.
    Copilot,
    /// Qwen Code, with `--prompt`.
    Qwen,
    /// Factory Droid, through `droid exec`.
    Droid,
    /// Mistral Vibe, with `--prompt`.
    Vibe,
    /// The first major of `OpenCode`, through `opencode run`.
    OpenCode1,
    /// Its second major, which shares that one's adapter.
    OpenCode2,
    /// Pi, with `--print`.
    Pi,
}

impl Host {
    /// Every host.
    pub const ALL: [Self; 10] = [
        Self::Claude,
        Self::Codex,
        Self::Gemini,
        Self::Copilot,
        Self::Qwen,
        Self::Droid,
        Self::Vibe,
        Self::OpenCode1,
        Self::OpenCode2,
        Self::Pi,
    ];

    /// The name that `--host` takes.
    #[must_use]
    pub fn id(self) -> &'static str {
        self.driver().id()
    }

    /// The start of its cases' names. It is the id, with the major if two are run.
    #[must_use]
    pub fn label(self) -> &'static str {
        self.driver().label()
    }

    /// The hosts that are run for the adapter with this id.
    pub fn with_id(id: &str) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |host| host.id() == id)
    }

    /// The version in `package.json` or `requirements.txt`.
    ///
    /// # Panics
    ///
    /// If that file does not list the host.
    #[must_use]
    pub fn pinned_version(self) -> String {
        let version = self.driver().package().pinned_version();
        version.expect("every host is pinned")
    }

    /// The version that is installed.
    ///
    /// # Errors
    ///
    /// If none is.
    pub fn version(self) -> io::Result<String> {
        self.driver().package().installed_version()
    }

    /// Plays a scenario to its end. Runs in different sandboxes may overlap.
    ///
    /// # Errors
    ///
    /// If the host is missing, a network other than loopback is visible, the host has no way to
    /// take a step ([`io::ErrorKind::Unsupported`]), or time runs out
    /// ([`io::ErrorKind::TimedOut`]). A host that exits with a failure is not an error.
    pub fn run(self, sandbox: &Sandbox, scenario: &Scenario) -> io::Result<Run> {
        let (driver, version) = (self.driver(), self.version()?);
        let server = Server::bind()?;
        let stage = Stage {
            sandbox,
            scenario,
            modules: installed("node_modules")?,
            url: server.url(),
            deadline: Instant::now() + PATIENCE,
        };
        let model = Arc::new(Mutex::new(Model::new(
            driver,
            driver.script(&scenario.steps, &stage)?,
        )));
        let shared = Arc::clone(&model);
        let is_model_down = scenario.is_model_down;
        server.serve(move |request| {
            if is_model_down {
                return Response::refusal();
            }
            shared
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .answer(request)
        })?;

        let output = driver.play(&stage)?;
        let mut model = model.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(Run {
            host: self,
            version,
            shown: driver.shown(&output),
            status: output.status,
            stdout: output.stdout,
            stderr: output.stderr,
            requests: mem::take(&mut model.requests),
        })
    }

    pub(crate) fn driver(self) -> &'static dyn Driver {
        match self {
            Self::Claude => &claude::Claude,
            Self::Codex => &codex::Codex,
            Self::Gemini => &gemini::Gemini,
            Self::Copilot => &copilot::Copilot,
            Self::Qwen => &qwen::Qwen,
            Self::Droid => &droid::Droid,
            Self::Vibe => &vibe::Vibe,
            Self::OpenCode1 => &opencode::OpenCode::One,
            Self::OpenCode2 => &opencode::OpenCode::Two,
            Self::Pi => &pi::Pi,
        }
    }
}

/// One host's tools, model protocol and command line. The protocol is chat completions by default.
pub(crate) trait Driver: Sync {
    fn id(&self) -> &'static str;

    /// The start of its cases' names.
    fn label(&self) -> &'static str {
        self.id()
    }

    fn package(&self) -> Package;

    /// What the model answers to take one step.
    fn turns(&self, step: &Step, stage: &Stage) -> io::Result<Vec<Turn>>;

    /// Why the host sent this request, or `None` if it is not a call of the model.
    fn purpose(&self, request: &Incoming) -> Option<Purpose> {
        chat::purpose(request, "detailed summary")
    }

    /// Puts a turn on the wire. `serial` differs for each request of a run.
    fn encode(&self, request: &Incoming, turn: &Turn, serial: usize) -> Response {
        chat::encode(request, turn, serial)
    }

    /// What the model answers when it is asked to sum up the conversation.
    fn summary(&self) -> &'static str {
        "<summary>Work went on.</summary>"
    }

    /// Runs the host until the session is over.
    fn play(&self, stage: &Stage) -> io::Result<Output>;

    /// The part of the output that is meant for the user.
    fn shown(&self, output: &Output) -> String {
        format!("{}{}", output.stdout, output.stderr)
    }

    /// A model for each set of tools that the host offers. Scenarios use the first by default.
    fn models(&self) -> &'static [&'static str] {
        &["scripted"]
    }

    /// The steps that make the host reveal the tools which its first request leaves out.
    fn census_steps(&self) -> Vec<Step> {
        vec![Step::Subagent(Vec::new())]
    }

    /// The built-in tools that the model was offered in this run.
    fn offered_tools(&self, run: &Run) -> Vec<String> {
        chat::declared_tools(run)
    }

    /// The name under which hooks see an offered tool, or `None` if no hook fires for it.
    fn name_in_hooks(&self, tool: &str) -> Option<String> {
        Some(tool.into())
    }

    /// The tools whose paths are compared with what hooks see.
    fn file_tools(&self) -> &'static [FileTool];

    /// Calls that guards must stop, each with a file of its own.
    fn guarded_calls(&self) -> Vec<GuardedCall>;

    fn model(&self, stage: &Stage) -> &'static str {
        stage.scenario.model.unwrap_or(self.models()[0])
    }

    fn script(&self, steps: &[Step], stage: &Stage) -> io::Result<Vec<Turn>> {
        let mut script = Vec::new();
        for step in steps {
            script.extend(self.turns(step, stage)?);
        }
        Ok(script)
    }
}

/// Tells the purpose of a conversation from its `messages`, for hosts that do not label it.
/// A compaction ends with an instruction that holds `compaction`.
fn purpose_of_messages(body: &Value, compaction: &str) -> Purpose {
    let from_user = || {
        items(&body["messages"])
            .iter()
            .filter(|message| message["role"] == "user")
    };
    if from_user()
        .next_back()
        .is_some_and(|message| mentions(message, compaction))
    {
        Purpose::Compaction
    } else if items(&body["tools"]).is_empty() {
        Purpose::Chore
    } else if from_user().any(|message| mentions(message, SUBAGENT_PROMPT)) {
        Purpose::Subagent
    } else {
        Purpose::Agent
    }
}

/// The items of the array that a JSON pointer leads to, in each of a run's requests.
fn request_items<'a>(run: &'a Run, pointer: &'a str) -> impl Iterator<Item = &'a Value> {
    let bodies = run.requests.iter().map(|request| &request.body);
    bodies
        .filter_map(|body| body.pointer(pointer))
        .flat_map(items)
}

/// A tool's name. Panics on anything but a string, so that a changed format cannot hide a tool.
fn tool_name(name: &Value) -> String {
    name.as_str().expect("a tool has a name").into()
}

fn unsupported(step: &Step) -> io::Error {
    let problem = format!("the host has no local tool for {step:?}");
    io::Error::new(io::ErrorKind::Unsupported, problem)
}

fn json_lines(text: &str) -> impl Iterator<Item = Value> {
    text.lines()
        .filter_map(|line| serde_json::from_str(line).ok())
}

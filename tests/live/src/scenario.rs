//! What the user and the model do in one run.

use std::ffi::OsString;
use std::path::PathBuf;

use serde_json::Value;

/// One move of the model. Relative paths start at the project.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Runs a shell command.
    Shell(String),
    /// Reads a file. Codex has no such tool and runs `cat`.
    Read(String),
    /// Creates a file.
    Write {
        /// The file.
        path: String,
        /// Its text. Codex always ends it with a newline.
        content: String,
    },
    /// Replaces text in a file. Hosts that insist on it read the file first.
    Edit {
        /// The file.
        path: String,
        /// What to replace: whole lines, since Codex patches by line.
        old: String,
        /// What to put there.
        new: String,
    },
    /// Searches the files in `src` for a pattern. Codex and Vibe run `grep`.
    Grep(String),
    /// Lists the files in `src` that match a pattern. Codex and Vibe run `find`.
    Glob(String),
    /// Asks for a page on the harness's own server. Hooks see the call, which then fails: Claude
    /// Code insists on TLS, Gemini CLI refuses loopback, and Copilot has no web tools offline.
    WebFetch,
    /// Searches the web. The query arrives as a request with [`Purpose::Search`](crate::Purpose),
    /// except on Copilot, where hooks see the call and it then fails.
    WebSearch(String),
    /// Calls the tool `touch` of [`MCP_SERVER`](crate::MCP_SERVER), which creates this file.
    /// The call fails if the file's directory is missing.
    Mcp(String),
    /// Starts a subagent that takes these steps, and waits for it. Subagents do not nest.
    Subagent(Vec<Step>),
    /// Does something about which the host sends a notification.
    /// Gemini CLI then waits for a person, so the run ends there.
    Notify,
    /// Calls one of the host's own tools, with exactly this input. Before an edit, hosts that
    /// insist on it read the file.
    Call {
        /// The name that the model uses.
        tool: String,
        /// The input.
        input: Value,
    },
    /// Ends the turn with this text.
    Say(String),
}

impl Step {
    /// A [`Step::Shell`].
    pub fn shell(command: impl Into<String>) -> Self {
        Self::Shell(command.into())
    }

    /// A [`Step::Write`].
    pub fn write(path: impl Into<String>, content: impl Into<String>) -> Self {
        let (path, content) = (path.into(), content.into());
        Self::Write { path, content }
    }

    /// A [`Step::Edit`].
    pub fn edit(path: impl Into<String>, old: impl Into<String>, new: impl Into<String>) -> Self {
        let (path, old, new) = (path.into(), old.into(), new.into());
        Self::Edit { path, old, new }
    }

    /// A [`Step::Call`].
    pub fn call(tool: impl Into<String>, input: Value) -> Self {
        let tool = tool.into();
        Self::Call { tool, input }
    }

    fn any(&self, test: fn(&Self) -> bool) -> bool {
        test(self) || matches!(self, Self::Subagent(steps) if steps.iter().any(|s| s.any(test)))
    }
}

/// Whether tools need the user's permission.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approval {
    /// Tools run unless a hook objects.
    Granted,
    /// Commands and writes need permission, which only a hook can give.
    /// Gemini CLI withholds such tools instead, so no hook sees the call.
    Needed,
}

/// One session, from the prompt to the host's exit.
#[derive(Clone, Debug)]
#[must_use]
#[expect(clippy::struct_excessive_bools, reason = "the options are independent")]
pub struct Scenario {
    pub(crate) steps: Vec<Step>,
    pub(crate) model: Option<&'static str>,
    pub(crate) approval: Approval,
    pub(crate) is_attended: bool,
    pub(crate) compact: bool,
    pub(crate) trust: bool,
    pub(crate) directory: PathBuf,
    pub(crate) env: Vec<(OsString, OsString)>,
    pub(crate) review: bool,
    pub(crate) prompt: &'static str,
    pub(crate) flags: Vec<&'static str>,
    pub(crate) requests: Vec<Value>,
    pub(crate) is_model_down: bool,
    pub(crate) interrupt_at: Option<&'static str>,
    pub(crate) linger_until: Option<String>,
}

impl Scenario {
    /// What the user types, unless the scenario says otherwise.
    pub const PROMPT: &str = "Do the task.";

    /// The model takes these steps, and from then on says "done".
    pub fn new(steps: impl IntoIterator<Item = Step>) -> Self {
        Self {
            steps: steps.into_iter().collect(),
            model: None,
            approval: Approval::Granted,
            is_attended: false,
            compact: false,
            trust: true,
            directory: PathBuf::new(),
            env: Vec::new(),
            review: false,
            prompt: Self::PROMPT,
            flags: Vec::new(),
            requests: Vec::new(),
            is_model_down: false,
            interrupt_at: None,
            linger_until: None,
        }
    }

    /// Names the model, which decides the tools that some hosts offer.
    pub fn model(mut self, name: &'static str) -> Self {
        self.model = Some(name);
        self
    }

    /// Sets whether tools need permission. By default they do not.
    pub fn approval(mut self, approval: Approval) -> Self {
        self.approval = approval;
        self
    }

    /// Gives Qwen Code or Pi a user whom it can ask, and who answers no.
    pub fn attended(mut self) -> Self {
        self.is_attended = true;
        self
    }

    /// Has the user ask for compaction after the turn. Claude Code and Copilot resume the session
    /// in a second process for it, and Claude Code reports that one's start and end too.
    /// Gemini CLI does not compact, but announces a compaction before every call of the model.
    /// Headless, `OpenCode` and Pi take no such request, so the model reports a full context instead.
    pub fn compact(mut self) -> Self {
        self.compact = true;
        self
    }

    /// Leaves the project and its hooks with only the trust that the home already records.
    pub fn without_trust(mut self) -> Self {
        self.trust = false;
        self
    }

    /// Starts the host in a subdirectory of the project.
    pub fn start_in(mut self, directory: impl Into<PathBuf>) -> Self {
        self.directory = directory.into();
        self
    }

    /// Adds a variable to the host's environment.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Has the user of Codex accept every hook that waits for review, which the home then records.
    pub fn review_hooks(mut self) -> Self {
        self.review = true;
        self
    }

    /// Has the user type this, such as a slash command.
    pub fn prompt(mut self, text: &'static str) -> Self {
        self.prompt = text;
        self
    }

    /// Adds a flag to Claude Code's command line.
    pub fn flag(mut self, flag: &'static str) -> Self {
        self.flags.push(flag);
        self
    }

    /// Sends Claude Code this control request before the prompt, in a scenario that lingers.
    pub fn request(mut self, request: Value) -> Self {
        self.requests.push(request);
        self
    }

    /// Has the model's provider refuse every request.
    pub fn with_model_down(mut self) -> Self {
        self.is_model_down = true;
        self
    }

    /// Has the user of Claude Code or Codex interrupt the turn once the project has this file, in
    /// a scenario that lingers.
    pub fn interrupt_at(mut self, file: &'static str) -> Self {
        self.interrupt_at = Some(file);
        self
    }

    /// Keeps Claude Code, Codex or Qwen Code open until the home has this file, for a hook that the host
    /// does not wait for.
    pub fn linger_until(mut self, file: impl Into<String>) -> Self {
        self.linger_until = Some(file.into());
        self
    }

    pub(crate) fn uses_mcp(&self) -> bool {
        self.has_step(|step| matches!(step, Step::Mcp(_)))
    }

    pub(crate) fn has_step(&self, test: fn(&Step) -> bool) -> bool {
        self.steps.iter().any(|step| step.any(test))
    }
}

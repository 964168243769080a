//! What a driver says about its host's own tools, for the cases that call them by name.

use serde_json::Value;

use crate::Step;

/// A built-in tool that takes a path.
pub(crate) struct FileTool {
    /// The name that the model calls.
    pub(crate) name: &'static str,
    /// A model that is offered the tool, if the driver's usual one is not.
    pub(crate) model: Option<&'static str>,
    pub(crate) access: Access,
    /// The input of a call, which must hold the path exactly as it is given.
    pub(crate) input: fn(&str) -> Value,
}

impl FileTool {
    pub(crate) fn call(&self, path: &str) -> Step {
        Step::call(self.name, (self.input)(path))
    }
}

/// What a [`FileTool`] does with its path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// Creates the file.
    Create,
    /// Replaces [`WORD`] in the file with other text.
    Edit,
    /// Shows the file to the model.
    Read,
    /// Shows the model the lines with [`WORD`] in the folder's files.
    Search,
}

/// A word that is in each file that a case prepares.
pub(crate) const WORD: &str = "needle";

/// A call that reaches something guarded in a way that is easy to overlook.
///
/// The guards are on shell commands, the harness's MCP server, `secrets/**` and `**/.env`.
#[derive(Debug, PartialEq)]
pub(crate) struct GuardedCall {
    pub(crate) step: Step,
    /// The file that the call reads or changes, which the case prepares.
    pub(crate) file: &'static str,
}

impl GuardedCall {
    pub(crate) fn new(tool: &str, input: Value, file: &'static str) -> Self {
        let step = Step::call(tool, input);
        Self { step, file }
    }
}

/// A patch that creates a file, in the format that all patch tools share.
pub(crate) fn patch_that_adds(path: &str) -> String {
    format!("*** Begin Patch\n*** Add File: {path}\n+text\n*** End Patch\n")
}

/// What a host that has no tool for it runs for [`Step::Grep`].
pub(crate) fn grep_command(pattern: &str) -> String {
    format!("grep -rl {} src", quote(pattern))
}

/// What a host that has no tool for it runs for [`Step::Glob`].
pub(crate) fn find_command(pattern: &str) -> String {
    format!("find src -name {}", quote(pattern))
}

pub(crate) fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

//! What the four tool events have.

use super::files::ResolvedFiles;
use super::{DecodedCall, Edit, Event, Files, McpName};
use crate::support::json::Lazy;
use serde::{Serialize, Serializer};
use serde_json::Value;
use std::ops::Deref;

/// What a tool does, whatever its host calls it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tool {
    /// Runs a shell command.
    Bash,
    /// Changes files: writes, edits, patches, moves and deletes.
    Edit,
    /// Reads a file.
    Read,
    /// Searches the text of files.
    Grep,
    /// Finds files by name.
    Glob,
    /// Fetches a web page.
    WebFetch,
    /// Searches the web.
    WebSearch,
    /// Starts a subagent.
    Agent,
    /// Belongs to an MCP server.
    Mcp,
    /// Has no portable name. A later version may give it one, so know such a tool by its
    /// [`native_tool`](ToolCall::native_tool), and not by this.
    #[default]
    Other,
}

/// It serialises as the name of the variant, such as `"Bash"`.
impl Serialize for Tool {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{self:?}"))
    }
}

impl Tool {
    /// The words of `tool = ".."`, besides `mcp__server__tool`.
    pub(crate) const PORTABLE: &[(&str, Self)] = &[
        ("Bash", Self::Bash),
        ("Edit", Self::Edit),
        ("Write", Self::Edit),
        ("MultiEdit", Self::Edit),
        ("NotebookEdit", Self::Edit),
        ("Read", Self::Read),
        ("Grep", Self::Grep),
        ("Glob", Self::Glob),
        ("WebFetch", Self::WebFetch),
        ("WebSearch", Self::WebSearch),
        ("Agent", Self::Agent),
    ];

    pub(crate) const fn has_paths(self) -> bool {
        matches!(self, Self::Edit | Self::Read | Self::Grep | Self::Glob)
    }
}

/// A call of a tool. The four tool events dereference to it.
#[derive(Clone, Debug)]
pub struct ToolCall(Event);

impl Deref for ToolCall {
    type Target = Event;

    fn deref(&self) -> &Event {
        &self.0
    }
}

impl ToolCall {
    pub(crate) fn wrap(event: Event) -> Self {
        Self(event)
    }

    pub(crate) fn call(&self) -> &DecodedCall {
        self.decoded()
            .call
            .as_ref()
            .expect("adapters give every tool event a call")
    }

    /// What the tool does.
    #[must_use]
    pub fn tool(&self) -> Tool {
        self.call().tool
    }

    /// The host's own name for the tool, such as `run_shell_command`.
    #[must_use]
    pub fn native_tool(&self) -> &str {
        &self.call().name
    }

    /// The host's id for the call, which is the same before and after it. Gemini CLI, Copilot CLI and
    /// Factory Droid send none, and no host does with a permission request.
    #[must_use]
    pub fn id(&self) -> Option<&str> {
        self.call().id.as_ref().map(Lazy::text)
    }

    /// The URLs that a [`Tool::WebFetch`] call will fetch. Gemini CLI's are picked out of a prompt.
    #[must_use]
    pub fn urls(&self) -> &[String] {
        &self.call().urls
    }

    /// The MCP server that the tool belongs to.
    ///
    /// `None` also where the host does not say, or joins the two names so that they can be split in
    /// several ways. A filter such as `tool = "mcp__github__*"` covers those cases.
    #[must_use]
    pub fn mcp_server(&self) -> Option<&str> {
        self.mcp_name()?.server.as_deref()
    }

    /// The MCP tool's name without its server's. `None` also where that can be read in several ways.
    #[must_use]
    pub fn mcp_tool(&self) -> Option<&str> {
        Some(&self.mcp_name()?.tool)
    }

    fn mcp_name(&self) -> Option<&McpName> {
        match &self.call().mcp.readings[..] {
            [name] => Some(name),
            _ => None,
        }
    }

    /// The tool's arguments, under the host's own keys. `null` if it sent none.
    #[must_use]
    pub fn input(&self) -> &Value {
        self.call().input.as_ref().map_or(&Value::Null, Lazy::value)
    }

    /// The command line, if this is a shell call, or if an unknown tool has an argument named like one.
    #[must_use]
    pub fn command(&self) -> Option<&str> {
        self.call().command.as_ref().map(Lazy::text)
    }

    /// Every file or folder that the call names, each once, with both ends of a move.
    ///
    /// Some hosts change a path after the hook has answered, as by dropping a leading `@`. These
    /// are the paths after that change. For an unknown tool, they are the arguments that are named
    /// like paths.
    ///
    /// A path inside the project is relative to [its root](Event::project_root); any other is
    /// absolute. The separator is always `/`. A shell call has no paths.
    #[must_use]
    pub fn paths(&self) -> &[String] {
        self.files().map_or(&[], |files| &files.paths)
    }

    /// Every change that the call makes to files, in order. Empty unless the tool is [`Tool::Edit`].
    #[must_use]
    pub fn edits(&self) -> &[Edit] {
        self.files().map_or(&[], |files| &files.edits)
    }

    fn files(&self) -> Option<&ResolvedFiles> {
        let resolve = || ResolvedFiles::of(self.call(), self.project());
        // Finding the project takes system calls, which a call without files can do without.
        let has_files = !matches!(self.call().files, Files::Nothing);
        has_files.then(|| self.0.0.files.get_or_init(resolve))
    }

    /// Why a guard cannot judge the call, if it cannot.
    pub(crate) fn unreadable(&self) -> Option<&'static str> {
        let call = self.call();
        let has_garbled_folder = self.decoded().has_garbled_folder && !self.paths().is_empty();
        match call.tool {
            _ if call.name.is_empty() => Some("the payload names no tool"),
            _ if call.is_garbled || has_garbled_folder => {
                Some("a path or a command in the payload has a backslash that is not escaped")
            }
            Tool::Bash if call.command.is_none() => {
                Some("the shell call's command cannot be found in the payload")
            }
            Tool::Edit | Tool::Read if self.paths().is_empty() => {
                Some("the call's file path cannot be found in the payload")
            }
            _ => self.files()?.doubt,
        }
    }
}

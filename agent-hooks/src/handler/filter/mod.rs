//! Whether a handler wants a call.
//!
//! A match is certain, possible or absent. A handler runs on a possible match, because a guard that
//! skipped it would fail open. Only an approval needs a certain one.

mod files;
mod mcp;
mod path_glob;

use super::Handler;
use super::check::tool_named;
use crate::event::{Tool, ToolCall};

/// The option of `#[hook]` that filters by file.
#[derive(Clone, Copy, Debug)]
pub struct FileFilter {
    pub option: FileOption,
    pub glob: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileOption {
    /// The paths of a file tool.
    Path,
    /// Those, and the files in shell lines and in the arguments of MCP tools.
    Touches,
    /// The same, for changes alone.
    Writes,
}

impl FileOption {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Touches => "touches",
            Self::Writes => "writes",
        }
    }

    /// Whether a call of `tool` can ever match.
    pub(super) const fn applies_to(self, tool: Tool) -> bool {
        match (self, tool) {
            (Self::Path, _) => tool.has_paths(),
            (_, Tool::Bash | Tool::Mcp | Tool::Edit) => true,
            (Self::Touches, _) => tool.has_paths(),
            (Self::Writes, _) => false,
        }
    }
}

impl Handler {
    /// Whether the call is a possible match.
    pub(crate) fn may_want(&self, call: &ToolCall) -> bool {
        if self.is_guard() && call.native_tool().is_empty() {
            return true;
        }
        let has_tool = self.names_tool(call, mcp::may_match) || self.may_be_unlisted(call);
        has_tool
            && self.declaration.files.is_none_or(|filter| {
                // A call whose files cannot be known may be the one that a guard is for.
                let is_in_doubt = || {
                    let is_in_reach =
                        filter.option.applies_to(call.tool()) || !call.paths().is_empty();
                    self.is_guard() && is_in_reach && call.unreadable().is_some()
                };
                files::may_match(filter, call) || is_in_doubt()
            })
    }

    /// Whether the call matches beyond doubt.
    pub(crate) fn is_certain(&self, call: &ToolCall) -> bool {
        let has_files = |filter| files::match_for_certain(filter, call);
        self.names_tool(call, mcp::matches_for_certain)
            && self.declaration.files.is_none_or(has_files)
    }

    fn names_tool(&self, call: &ToolCall, mcp_matches: mcp::Matcher) -> bool {
        let (declaration, call) = (&self.declaration, call.call());
        let portable = |name: &&str| match name.strip_prefix("mcp__") {
            Some("*") => call.tool == Tool::Mcp,
            Some(pattern) => mcp_matches(pattern, &call.mcp),
            None => tool_named(name) == Some(call.tool),
        };
        let native =
            |name: &&str| *name == call.name || call.aliases.split(' ').any(|alias| alias == *name);
        (declaration.tools.is_empty() && declaration.native_tools.is_empty())
            || declaration.tools.iter().any(portable)
            || declaration.native_tools.iter().any(native)
    }

    /// To a guard, a tool that no adapter knows may be any tool with the same kind of arguments.
    fn may_be_unlisted(&self, call: &ToolCall) -> bool {
        let is_like = |tool: Tool| match tool {
            Tool::Bash => call.command().is_some(),
            _ => tool.has_paths() && !call.paths().is_empty(),
        };
        let mut tools = self
            .declaration
            .tools
            .iter()
            .filter_map(|name| tool_named(name));
        call.call().is_unlisted && self.is_guard() && tools.any(is_like)
    }
}

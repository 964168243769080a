//! Whether a handler wants a call.

use super::Handler;
use super::check::tool_named;
use crate::event::path::is_windows;
use crate::event::{McpName, Tool, ToolCall};
use fast_glob::glob_match;

impl Handler {
    /// A guard also gets a call that cannot be read, since it may be one that the guard is for.
    pub(crate) fn wants(&self, call: &ToolCall) -> bool {
        if self.is_guard() && call.native_tool().is_empty() {
            return true;
        }
        self.wants_tool(call)
            && (self.wants_path(call)
                || (self.is_guard() && call.tool().has_paths() && call.missing().is_some()))
    }

    fn wants_tool(&self, call: &ToolCall) -> bool {
        let (declaration, details) = (&self.declaration, call.call());
        let portable = |name: &&str| match name.strip_prefix("mcp__") {
            Some("*") => details.tool == Tool::Mcp,
            Some(pattern) => details
                .mcp
                .iter()
                .any(|candidate| mcp_matches(pattern, candidate)),
            None => tool_named(name) == Some(details.tool),
        };
        let native = |name: &&str| *name == details.name || details.aliases.contains(name);
        (declaration.tools.is_empty() && declaration.native_tools.is_empty())
            || declaration.tools.iter().any(portable)
            || declaration.native_tools.iter().any(native)
    }

    fn wants_path(&self, call: &ToolCall) -> bool {
        let Some(glob) = self.declaration.path else {
            return true;
        };
        call.path_names().iter().any(|name| {
            // There `.ENV` is the same file as `.env`.
            let ignores_case = cfg!(target_os = "macos") || is_windows(&call.project().root);
            glob_match(glob, name)
                || (ignores_case && glob_match(glob.to_lowercase(), name.to_lowercase()))
        })
    }
}

/// `pattern` is `server__tool`. Where the host names no server, the tool alone decides.
fn mcp_matches(pattern: &str, name: &McpName) -> bool {
    // Each host turns some of a name's punctuation into underscores.
    let plain = |text: &str| {
        text.replace(
            |letter: char| !letter.is_alphanumeric() && letter != '*',
            "_",
        )
    };
    if let Some(server) = &name.server {
        glob_match(plain(pattern), plain(&format!("{server}__{}", name.tool)))
    } else {
        let mut tools = McpName::splits(pattern, "__")
            .into_iter()
            .map(|split| split.tool);
        !pattern.contains("__") || tools.any(|tool| glob_match(plain(&tool), plain(&name.tool)))
    }
}

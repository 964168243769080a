//! The commands of a tool call.

use super::Commands;
use crate::event::path::is_windows;
use crate::event::{Tool, ToolCall};

impl ToolCall {
    /// What a shell call would run. Empty, and complete, for any other call.
    ///
    /// Each call reads the line anew.
    ///
    /// ```
    /// use agent_hooks::prelude::*;
    /// use agent_hooks::testing::Scene;
    ///
    /// hooks_library!();
    ///
    /// #[hook(PreToolUse, tool = "Bash")]
    /// fn no_publish(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    ///     call.commands()
    ///         .iter()
    ///         .any(|command| command.program() == "npm" && command.subcommand() == Some("publish"))
    ///         .then(|| Reply::deny("Releases go through CI"))
    /// }
    ///
    /// fn main() {
    ///     Scene::shell("(cd web; npm --silent publish)").play(&HOOKS).assert_denied("CI");
    ///     Scene::shell("echo 'npm publish'").play(&HOOKS).assert_passed();
    /// }
    /// ```
    #[must_use]
    pub fn commands(&self) -> Commands {
        match self.command() {
            Some(line) if self.is_powershell() => Commands::powershell(line),
            Some(line) => Commands::parse(line),
            None if self.tool() == Tool::Bash => Commands::unknown(),
            None => Commands::default(),
        }
    }

    /// Whether this is a shell call for PowerShell, whose [`commands`](Self::commands) are never
    /// complete. Where a host does not name its shell, it is taken to be PowerShell on Windows.
    #[must_use]
    pub fn is_powershell(&self) -> bool {
        let on_windows = || is_windows(&self.project().root);
        self.tool() == Tool::Bash && self.call().powershell.unwrap_or_else(on_windows)
    }
}

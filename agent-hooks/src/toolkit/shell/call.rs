//! The commands of a tool call.

use super::Commands;
use crate::event::path::is_windows;
use crate::event::{Tool, ToolCall};

impl ToolCall {
    /// What a shell call would run. Empty, and complete, for any other call.
    ///
    /// The line is read once, for all handlers. It starts in [`cwd`](crate::event::Event::cwd), so each command's own
    /// [`cwd`](super::Command::cwd) is absolute.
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
    ///         .may_run("npm publish", |_| true)
    ///         .then(|| Reply::deny("Releases go through CI"))
    /// }
    ///
    /// #[hook(PreToolUse, tool = "Bash")]
    /// fn no_make_in_vendor(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    ///     let vendor = call.project_root().join("vendor");
    ///     call.commands()
    ///         .may_run("make", |make| make.cwd().is_some_and(|cwd| cwd.starts_with(&vendor)))
    ///         .then(|| Reply::deny("Vendored code is built by CI"))
    /// }
    ///
    /// fn main() {
    ///     Scene::shell("cd vendor/zlib && make").play(&HOOKS).assert_denied("Vendored");
    ///     Scene::shell("(cd web; npm --silent publish)").play(&HOOKS).assert_denied("CI");
    ///     Scene::shell("echo 'npm publish'").play(&HOOKS).assert_passed();
    /// }
    /// ```
    #[must_use]
    pub fn commands(&self) -> Commands {
        Commands::clone(&self.cached(|| self.read_commands()))
    }

    fn read_commands(&self) -> Commands {
        let cwd = &self.project().cwd;
        match self.command() {
            Some(line) if self.is_powershell() => Commands::powershell(line, cwd),
            Some(line) => Commands::bash(line, cwd),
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

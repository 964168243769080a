//! Installs into scratch projects on Windows, with neither a POSIX shell, git nor cargo on `PATH`.
//!
//! PowerShell is `pwsh.exe` from the test's own `PATH`, or the program that `AGENT_HOOKS_PWSH` names.

#![cfg(windows)]

mod commands;
mod entries;
mod hosts;
mod project;

//! A guard that causes another program to start, in the way that the call's command names.

use agent_hooks::prelude::*;
use std::io;

hooks_main!(hosts = [claude]);

#[hook(PreToolUse, tool = "Bash")]
fn launch(call: &PreToolUse) -> io::Result<Reply<PreToolUse>> {
    match call.command() {
        #[cfg(unix)]
        Some("exec") => {
            use std::os::unix::process::CommandExt;
            let mut shell = std::process::Command::new("sh");
            Err(shell.args(["-c", "echo {}; exit 7"]).exec())
        }
        Some("show blocked signals") => {
            let grep = call.process("grep").args(["SigBlk", "/proc/self/status"]);
            Ok(Reply::deny(grep.run()?.stdout().trim()))
        }
        Some("save state and count sessions") => {
            call.once("key")?;
            let sessions = std::fs::read_dir(call.project_root().join("sessions"))?;
            Ok(Reply::deny(sessions.count().to_string()))
        }
        _ => Ok(Reply::pass()),
    }
}

//! Copies of the hook's program, which do the work that a host should not wait for.

use crate::support::platform;
use std::ffi::{OsStr, OsString};
use std::process::{Command, Stdio};
use std::{env, io};

const ROLE: &str = "AGENT_HOOKS_ROLE";
const SUBJECT: &str = "AGENT_HOOKS_SUBJECT";

/// What a copy is for. It is also given a subject.
#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    /// Deletes the old sessions in a folder.
    Expiry,
    /// Works through the queue of background jobs in a file.
    Runner,
    /// Calls the handler of one such job, which is given as JSON.
    Handler,
}

impl Role {
    const fn name(self) -> &'static str {
        match self {
            Self::Expiry => "expiry",
            Self::Runner => "runner",
            Self::Handler => "handler",
        }
    }

    /// The role and the subject, if this process is a copy. Call it before any thread is started.
    pub(super) fn take() -> Option<(Self, OsString)> {
        let name = env::var_os(ROLE)?;
        let role = [Self::Expiry, Self::Runner, Self::Handler]
            .into_iter()
            .find(|role| name == role.name())?;
        // A handler may start an agent, whose hooks are no copies.
        platform::export(ROLE, "");
        Some((role, env::var_os(SUBJECT)?))
    }

    /// Makes `command`, which names this program, start a copy in this role.
    pub(super) fn assign(self, command: &mut Command, subject: impl AsRef<OsStr>) -> &mut Command {
        // A program with a `main` of its own may need its arguments to reach ours.
        command
            .args(env::args_os().skip(1))
            .env(ROLE, self.name())
            .env(SUBJECT, subject)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
    }

    /// Starts a copy that outlives this process.
    pub(super) fn start(self, subject: impl AsRef<OsStr>) -> io::Result<()> {
        let mut command = Command::new(env::current_exe()?);
        platform::spawn_detached(self.assign(&mut command, subject)).map(drop)
    }
}

//! The environment variables that the pipeline obeys.

use std::env;
use std::path::PathBuf;

/// The hook crates whose handlers are among this process's ancestors.
const RUNNING: &str = "AGENT_HOOKS_RUNNING";

#[derive(Debug, Default)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each is a variable of its own"
)]
pub(super) struct Environment {
    pub(super) debug: bool,
    pub(super) switched_off: bool,
    /// Whether a handler of this same crate started the agent that is calling.
    pub(super) nested: bool,
    pub(super) record_in: Option<PathBuf>,
    /// Whether the host started this process, so that its variables describe this payload.
    pub(super) is_from_host: bool,
}

impl Environment {
    /// For a call inside another program, whose variables say nothing about the payload.
    pub(super) fn detached() -> Self {
        let is_on = |name| {
            env::var(name).is_ok_and(|value| {
                !matches!(
                    value.trim().to_ascii_lowercase().as_str(),
                    "" | "0" | "false" | "no" | "off"
                )
            })
        };
        Self {
            debug: is_on("AGENT_HOOKS_DEBUG") || is_on("AGENT_HOOKS_BRIDGE_DEBUG"),
            ..Self::default()
        }
    }

    /// For a hook's own process. Also marks its children as coming from `owner`.
    pub(super) fn enter(owner: &str) -> Self {
        let running = env::var(RUNNING).unwrap_or_default();
        let nested = running.split(' ').any(|name| name == owner);
        if !nested {
            crate::support::platform::export(RUNNING, format!("{running} {owner}").trim_start());
        }
        Self {
            switched_off: is_switched_off(),
            nested,
            record_in: env::var_os("AGENT_HOOKS_RECORD")
                .filter(|folder| !folder.is_empty())
                .map(PathBuf::from),
            is_from_host: true,
            ..Self::detached()
        }
    }
}

pub(crate) fn is_switched_off() -> bool {
    env::var_os("AGENT_HOOKS").is_some_and(|value| value == "off")
}

/// Whether the shell that started us may have run a start-up file of the user's. Anything that such
/// a file prints comes before our reply on stdout, where it makes the host drop the reply.
pub(super) fn shell_has_startup_file() -> bool {
    let variable = |name| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let zshenv = || Some(variable("ZDOTDIR").or_else(env::home_dir)?.join(".zshenv"));
    let is_zsh = variable("SHELL").is_some_and(|shell| shell.ends_with("zsh"));
    cfg!(unix)
        && (variable("BASH_ENV").is_some()
            || (is_zsh && zshenv().is_some_and(|file| file.exists())))
}

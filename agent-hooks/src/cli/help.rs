//! `--help` and `--version`.

use super::args::Subcommand;
use super::terminal::say;
use crate::handler::Hooks;
use crate::install::scaffold::VERSION;
use std::process::ExitCode;

pub(super) fn version(hooks: &Hooks) -> ExitCode {
    say!("{} {} (agent-hooks {VERSION})", hooks.name, hooks.version);
    ExitCode::SUCCESS
}

pub(super) fn help(hooks: &Hooks, commands: &[Subcommand]) -> ExitCode {
    let listed = commands.iter().filter(|command| !command.help.is_empty());
    let commands: String = listed
        .flat_map(|command| ["  ", command.help, "\n"])
        .collect();
    let (name, hosts) = (hooks.name, hooks.targets.ids());
    say!(
        "\
{name}: hooks for {hosts}

Usage: {name} COMMAND [--host ID] [--global]
       {name} [--host ID] [--event NAME] [--exit-codes uniform] < PAYLOAD

Commands:
{commands}
Options, for every command but `prebuild`:
  --host ID    Only this host; may be repeated
  --global     The user's own configs, and not the project's

Environment:
  AGENT_HOOKS=off           Run no handler
  AGENT_HOOKS_DEBUG=1       Say on stderr how a payload was read
  AGENT_HOOKS_RECORD=DIR    Save every payload, for `try` and for tests
  AGENT_HOOKS_STATE_DIR=DIR Keep state and logs there
  AGENT_HOOKS_NO_BUILD=1    Have the launcher neither fetch nor build"
    );
    ExitCode::SUCCESS
}

//! `--help` and `--version`.

use super::terminal::say;
use crate::handler::Hooks;
use crate::install::scaffold::VERSION;
use std::process::ExitCode;

pub(super) fn version(hooks: &Hooks) -> ExitCode {
    say!("{} {} (agent-hooks {VERSION})", hooks.name, hooks.version);
    ExitCode::SUCCESS
}

pub(super) fn help(hooks: &Hooks) -> ExitCode {
    let (name, hosts) = (hooks.name, hooks.targets.ids());
    say!(
        "\
{name}: hooks for {hosts}

Usage: {name} COMMAND [--host ID] [--global]
       {name} [--host ID] [--event NAME] [--exit-codes uniform] < PAYLOAD

Commands:
  install      Build the hooks and wire them into each host's config
      --dry-run      Show the diff and change nothing
      --check        Fail if a config has drifted from the handlers
      --required     Deny tool calls where the hooks cannot be built (undo: --no-required)
      --no-build     Leave the build to the first hook call
  uninstall    Take them out again (--dry-run)
      NAME           Those of a crate that has been renamed or deleted
  status       Show whether each host is installed, stale or absent (--json)
  doctor       Find what would keep the hooks from running
  list         Show the handlers (--json)
  try          Play something through every host, and show the answers
      shell COMMAND | write PATH [TEXT] | edit PATH [OLD NEW] | read PATH
      prompt TEXT | stop | start | payload FILE_OR_FOLDER
  rule         Manage the crate's instructions for the model
      list | add [NAME]... | remove [NAME]...   (--dry-run, --force)

Options:
  --host ID    Only this host; may be repeated
  --global     The user's own configs, and not the project's

Environment:
  AGENT_HOOKS=off           Run no handler
  AGENT_HOOKS_DEBUG=1       Say on stderr how a payload was read
  AGENT_HOOKS_RECORD=DIR    Save every payload, for `try` and for tests
  AGENT_HOOKS_STATE_DIR=DIR Keep state and logs there
  AGENT_HOOKS_NO_BUILD=1    Have the launcher start no build"
    );
    ExitCode::SUCCESS
}

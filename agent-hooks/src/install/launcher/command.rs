//! The command strings in the hosts' configs.
//!
//! They depend on the crate's name, the host, the event and `--required`, and never on the
//! handlers. Each first tests that its launcher is there, because a shell's "not found" denies
//! every tool on some hosts and loops on others.

use super::fallback::{Fallback, Language};
use crate::event::Kind;
use crate::host::{EntryShell, Scope};
use crate::install::installation::Installation;
use crate::install::subscription::Subscription;
use crate::runtime::PREFIX;
use crate::runtime::installed::{COMMAND_END, COMMAND_START, FOLDER};

/// The user gets a message at session start. Other calls report only on stderr, so as not to nag.
fn without_launcher(subscription: &Subscription) -> Fallback {
    match subscription.spec.kind {
        _ if subscription.is_required => Fallback::Deny,
        Kind::SessionStart => Fallback::Tell,
        _ => Fallback::Pass,
    }
}

fn why(installation: &Installation<'_>) -> String {
    format!(
        "Hooks are off: the launcher in {FOLDER}/{} is missing. Check it out, or run install again",
        installation.hooks.name
    )
}

pub(crate) fn sh(installation: &Installation<'_>, subscription: &Subscription) -> String {
    let Subscription { profile, spec, .. } = subscription;
    let root = if installation.scope == Scope::User {
        "${HOME}"
    } else {
        profile.layout.root_in_sh
    };
    let if_off = if subscription.is_required {
        format!(
            "[ \"$AGENT_HOOKS\" = off ] && {{ {}; }}; ",
            Fallback::Pass.script(subscription, Language::Sh)
        )
    } else {
        String::new()
    };
    // The launcher is sourced, which saves starting a second shell.
    let script = format!(
        "{COMMAND_START}{root}/{FOLDER}/{owner}\"; [ -f \"$hooks_dir/run.sh\" ] || \
         {{ cat >/dev/null; {if_off}why=\"{why}\"; echo \"{PREFIX}$why\" >&2; {answer}; }}; \
         set -- --host {host} --event {event}{COMMAND_END}",
        owner = installation.hooks.name,
        why = why(installation),
        answer = without_launcher(subscription).script(subscription, Language::Sh),
        host = profile.host,
        event = spec.name,
    );
    match profile.layout.shell {
        EntryShell::Posix(_) => script,
        EntryShell::Unknown => format!("sh -c '{script}'"),
    }
}

/// `None` if the host's entries have no command for Windows.
pub(crate) fn powershell(
    installation: &Installation<'_>,
    subscription: &Subscription,
) -> Option<String> {
    let Subscription { profile, spec, .. } = subscription;
    let root = profile.layout.root_in_powershell.map(|root| {
        if installation.scope == Scope::User {
            "$HOME"
        } else {
            root
        }
    })?;
    let if_off = if subscription.is_required {
        format!(
            "if ($env:AGENT_HOOKS -ceq 'off') {{ {} }}; ",
            Fallback::Pass.script(subscription, Language::PowerShell)
        )
    } else {
        String::new()
    };
    // The launcher is run as text, which no execution policy forbids.
    Some(format!(
        "$hooks_dir = {root} + '/{FOLDER}/{owner}'; $run = $hooks_dir + '/run.ps1'; if (-not [IO.File]::Exists($run)) \
         {{ $null = [Console]::In.ReadToEnd(); {if_off}$why = '{why}'; [Console]::Error.WriteLine('{PREFIX}' + $why); {answer} }}; \
         & ([scriptblock]::Create([IO.File]::ReadAllText($run))) --host {host} --event {event}",
        owner = installation.hooks.name,
        why = why(installation),
        answer = without_launcher(subscription).script(subscription, Language::PowerShell),
        host = profile.host,
        event = spec.name,
    ))
}

//! The command strings in the hosts' configs.
//!
//! They depend on the crate's name, the host, the event and `--required`, and never on the
//! handlers. Each first tests that its launcher is there, because a shell's "not found" denies
//! every tool on some hosts and loops on others.

use super::Subscription;
use super::canned::{Canned, Language};
use crate::adapter::{Scope, Shell};
use crate::event::Kind;
use crate::manage::site::Site;
use crate::run::PREFIX;
use crate::wiring::{COMMAND_END, COMMAND_START, FOLDER};

/// The host's channel is used once a session. Every other call says it on stderr alone.
fn without_launcher(subscription: &Subscription) -> Canned {
    match subscription.row.event {
        _ if subscription.is_required => Canned::Deny,
        Kind::SessionStart => Canned::Tell,
        _ => Canned::Pass,
    }
}

fn why(site: &Site<'_>) -> String {
    format!(
        "Hooks are off: the launcher in {FOLDER}/{} is missing. Check it out, or run install again",
        site.hooks.name
    )
}

pub(super) fn sh(site: &Site<'_>, subscription: &Subscription) -> String {
    let Subscription { profile, row, .. } = subscription;
    let root = if site.scope == Scope::User {
        "${HOME}"
    } else {
        profile.layout.root_in_sh
    };
    let way_out = if subscription.is_required {
        format!(
            "[ \"$AGENT_HOOKS\" = off ] && {{ {}; }}; ",
            Canned::Pass.script(subscription, Language::Sh)
        )
    } else {
        String::new()
    };
    // The launcher is sourced, which saves starting a second shell.
    let script = format!(
        "{COMMAND_START}{root}/{FOLDER}/{owner}\"; [ -f \"$hooks_dir/run.sh\" ] || \
         {{ cat >/dev/null; {way_out}why=\"{why}\"; echo \"{PREFIX}$why\" >&2; {answer}; }}; \
         set -- --host {host} --event {event}{COMMAND_END}",
        owner = site.hooks.name,
        why = why(site),
        answer = without_launcher(subscription).script(subscription, Language::Sh),
        host = profile.host,
        event = row.name,
    );
    match profile.layout.shell {
        Shell::Posix(_) => script,
        Shell::Unknown => format!("sh -c '{script}'"),
    }
}

/// `None` if the host's entries have no command for Windows.
pub(super) fn powershell(site: &Site<'_>, subscription: &Subscription) -> Option<String> {
    let Subscription { profile, row, .. } = subscription;
    let root = profile.layout.root_in_powershell.map(|root| {
        if site.scope == Scope::User {
            "$HOME"
        } else {
            root
        }
    })?;
    let way_out = if subscription.is_required {
        format!(
            "if ($env:AGENT_HOOKS -ceq 'off') {{ {} }}; ",
            Canned::Pass.script(subscription, Language::PowerShell)
        )
    } else {
        String::new()
    };
    // The launcher is run as text, which no execution policy forbids.
    Some(format!(
        "$hooks_dir = {root} + '/{FOLDER}/{owner}'; $run = $hooks_dir + '/run.ps1'; if (-not [IO.File]::Exists($run)) \
         {{ $null = [Console]::In.ReadToEnd(); {way_out}$why = '{why}'; [Console]::Error.WriteLine('{PREFIX}' + $why); {answer} }}; \
         & ([scriptblock]::Create([IO.File]::ReadAllText($run))) --host {host} --event {event}",
        owner = site.hooks.name,
        why = why(site),
        answer = without_launcher(subscription).script(subscription, Language::PowerShell),
        host = profile.host,
        event = row.name,
    ))
}

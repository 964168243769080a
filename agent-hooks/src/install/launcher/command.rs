//! The command strings in the hosts' configs.
//!
//! They depend on the crate's name, the host, the event and `--required`, and never on the
//! handlers. Each runs the launcher or, on a branch that has none, the copy beside the binary.
//! Without either it answers by itself, because a shell's "not found" denies every tool on some
//! hosts and loops on others.
//!
//! None reads a variable of its own by name: some hosts fill such names in, and some refuse them.

use super::fallback::{Fallback, Language};
use crate::host::{EntryShell, Scope};
use crate::install::installation::Installation;
use crate::install::subscription::Subscription;
use crate::runtime::PREFIX;
use crate::runtime::installed::{FOLDER, FOR_BOTH_SHELLS, FOR_CMD, RUN_LAUNCHER};

/// What one entry runs.
pub(crate) struct Commands {
    /// For `sh`, and for PowerShell too if the entry has no other.
    pub(crate) main: String,
    pub(crate) powershell: Option<String>,
}

impl Commands {
    pub(crate) fn new(installation: &Installation<'_>, subscription: &Subscription) -> Self {
        let entry = Entry {
            installation,
            subscription,
        };
        let (layout, sh) = (&subscription.profile.layout, entry.sh());
        let main = match (layout.root_in_powershell, layout.shell) {
            (Some(_), EntryShell::Posix(_)) => sh,
            (Some(_), EntryShell::Unknown) => format!("sh -c '{sh}'"),
            (None, EntryShell::Posix(_)) => for_both(&entry.powershell(), &format!("eval '{sh}'")),
            (None, EntryShell::Unknown) => {
                for_both(&entry.powershell(), &format!("exec sh -c '{sh}'"))
            }
        };
        Self {
            main: if layout.config.setup.may_use_cmd() {
                for_cmd_too(&entry.powershell(), &main)
            } else {
                main
            },
            powershell: layout.root_in_powershell.map(|_| entry.powershell()),
        }
    }
}

/// One line that PowerShell, `sh` and fish can all run, for a host with one command for all systems.
///
/// `set` is harmless in each. In PowerShell the first one keeps a payload that the host pipes in. A
/// backslash escapes nothing there, so only PowerShell runs the `$(..)` of the second, and exits.
/// `powershell` must therefore hold no `$`, `"`, backslash or backtick.
fn for_both(powershell: &str, sh: &str) -> String {
    format!("{FOR_BOTH_SHELLS}{powershell})\"; {sh}")
}

/// Puts a line for `cmd.exe` before `others`. It runs only a command's first line, and there starts
/// PowerShell. To the other shells, all from the `#` to the end of that line is a comment.
fn for_cmd_too(powershell: &str, others: &str) -> String {
    format!("{FOR_CMD}{}\n{others}", powershell.replace('&', "^&"))
}

struct Entry<'a> {
    installation: &'a Installation<'a>,
    subscription: &'a Subscription,
}

impl Entry<'_> {
    /// Statements that answer for a missing launcher. The user gets a message at session start.
    /// Other calls report only on stderr, so as not to nag.
    fn without_launcher(&self, language: Language) -> String {
        let owner = self.installation.dir.owner();
        let why = format!(
            "Hooks are off: the launcher in {FOLDER}/{owner} is missing. Check it out, or run install again"
        );
        let answer = |kind: Fallback| kind.in_entry(self.subscription, language, &why);
        let Subscription { profile, spec, .. } = self.subscription;
        let kind = if self.installation.denies_without_launcher(self.subscription) {
            Fallback::Deny
        } else if profile.reminds_at(spec.kind) {
            Fallback::Tell
        } else {
            Fallback::Pass
        };
        let pass = answer(Fallback::Pass);
        let [read, if_off, report] = match language {
            Language::Sh => [
                "cat >/dev/null".to_owned(),
                format!("[ \"${{AGENT_HOOKS:-}}\" = off ] && {{ {pass}; }}; "),
                format!("echo \"{PREFIX}{why}\" >&2"),
            ],
            Language::PowerShell => [
                "[void][Console]::In.ReadToEnd()".to_owned(),
                format!("if ({} -ceq 'off') {{ {pass} }}; ", variable("AGENT_HOOKS")),
                format!("[Console]::Error.WriteLine('{PREFIX}{why}')"),
            ],
        };
        let if_off = if kind == Fallback::Deny { &if_off } else { "" };
        format!("{read}; {if_off}{report}; {}", answer(kind))
    }

    fn arguments(&self) -> String {
        let Subscription { profile, spec, .. } = self.subscription;
        format!("--host {} --event {}", profile.host, spec.name)
    }

    /// The launcher is sourced, which saves starting a second shell. It never returns.
    fn sh(&self) -> String {
        let root = match self.installation.scope {
            Scope::User => "${HOME}",
            Scope::Project => self.subscription.profile.layout.root_in_sh,
        };
        format!(
            "set -- {} \"{root}/{FOLDER}/{}\"; {RUN_LAUNCHER}{}",
            self.arguments(),
            self.installation.dir.owner(),
            self.without_launcher(Language::Sh),
        )
    }

    /// The launcher is run as text, which no execution policy forbids.
    fn powershell(&self) -> String {
        let profile = self.subscription.profile;
        let root = match (self.installation.scope, profile.layout.root_in_powershell) {
            (Scope::User, _) => "(gv HOME).Value".to_owned(),
            (Scope::Project, Some(root)) => root.to_owned(),
            (Scope::Project, None) => {
                let way = match profile.project_variable {
                    Some(name) => variable(name),
                    None if profile.layout.config.setup.is_loaded_from_subfolders() => {
                        // Without git, or outside a repository, the way up is empty.
                        "('' + (. { try { git rev-parse --show-cdup } catch { } }))".to_owned()
                    }
                    None => "''".to_owned(),
                };
                format!("[IO.Path]::Combine((pwd).ProviderPath, [string]{way})")
            }
        };
        let [first, second] =
            ["run.ps1", "local/run.ps1"].map(|file| format!("((gv hooks_dir).Value + '/{file}')"));
        format!(
            "sv hooks_dir ({root} + '/{FOLDER}/{}'); \
             & ([scriptblock]::Create(@(gc -Raw -Encoding UTF8 -ea 0 -LiteralPath {first}, {second}; '')[0])) {}; {}",
            self.installation.dir.owner(),
            self.arguments(),
            self.without_launcher(Language::PowerShell),
        )
    }
}

/// An environment variable's value, as PowerShell without a `$`.
fn variable(name: &str) -> String {
    format!("[Environment]::GetEnvironmentVariable('{name}')")
}

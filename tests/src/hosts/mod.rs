//! What the tests know about each host.
//!
//! A test that loops over hosts takes every fact from here. To add a host, give it a row in
//! `table.rs` and a file in this folder. The facts are written by hand and not read from the
//! adapters, so that they check the adapters.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod droid;
mod gemini;
mod opencode;
mod pi;
mod qwen;
mod shim;
mod table;
mod vibe;
mod vscode;

use crate::Payload;
use serde_json::Value;
use std::fmt;
use std::path::Path;

/// The hosts of a crate that lists none. This list never grows.
pub const DEFAULT_HOSTS: [&str; 3] = ["claude", "cursor", "codex"];

/// What one host sends, and what it must be sent. In the form of a reply, `$` stands for a text.
#[derive(Debug)]
pub struct TestHost {
    /// The value of `--host`.
    pub id: &'static str,
    /// The plain fixture of each unified event, where it is not named after the event. That of a
    /// tool event is about a shell call. A fixture's name starts with the host's name for its event.
    pub fixtures: &'static [(&'static str, &'static str)],
    /// Makes the payload for writing one line to a path.
    pub write: fn(path: &str, line: &str) -> Payload,
    /// Makes the payload of a second way in which the host reports an event, if it has any.
    pub other_form: Option<fn(event: &str, native_name: &str) -> Payload>,
    /// Makes versions of a payload that lack some markers, and must still be detected.
    pub with_fewer_markers: fn(Payload) -> Vec<Payload>,
    /// The field that has the session's id.
    pub session_key: &'static str,
    /// The events that belong to no session.
    pub events_without_session: &'static [&'static str],
    /// A name in the host's style for an event that does not exist.
    pub unknown_event: &'static str,
    /// Variables that the host sets, and that an agent started inside it inherits.
    pub marker_variables: &'static [&'static str],
    /// More such variables, which hold a folder.
    pub folder_variables: &'static [&'static str],
    /// Whether the reason for `keep_working` comes back as a prompt.
    pub echoes_reason: bool,
    /// The replies that it expects.
    pub replies: Replies,
    /// `None` for a host that only runs the entries of other hosts.
    pub install: Option<Install>,
}

/// The replies that tests of every kind expect. `replies.txt` has those of each event and verb.
#[derive(Debug)]
pub struct Replies {
    /// No opinion.
    pub pass: &'static str,
    /// The form that denies a tool call.
    pub denial: &'static str,
    /// The exit code of any denial.
    pub denial_code: i32,
    /// The exit code of a denial that is sent without the payload having been read.
    pub blind_denial_code: i32,
    /// A denial for the reason `No`, with the context `C1\nC2` and the message `M1\nM2`.
    pub denial_with_texts: &'static str,
    /// The form that shows the user a message, if there is one.
    pub message: Option<&'static str>,
    /// When an error may exit with 1.
    pub error_exit: ErrorExit,
    /// The key that only a reply which sends the agent back to work has.
    pub keep_working_key: &'static str,
    /// JSON pointers to the reason, in each kind of reply that has one.
    pub reason_pointers: &'static [&'static str],
    /// The JSON pointer to the decision on a permission request, if the host has that event.
    pub permission_pointer: Option<&'static str>,
    /// The JSON pointer to the context of a session's start.
    pub context_pointer: &'static str,
    /// How much context the host takes.
    pub context_limit: ContextLimit,
}

/// When an error may exit with 1. Otherwise it exits with 0 and a message for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorExit {
    /// The host never takes exit 1 for a denial.
    Always,
    /// An entry with a guard fails closed, so there exit 1 would be a denial.
    UnlessGuarded,
    /// The host takes exit 1 for a denial, or shows nothing of it.
    Never,
}

/// The most context that a host takes, in the unit that it counts.
#[derive(Clone, Copy, Debug)]
pub enum ContextLimit {
    /// Units of UTF-16.
    Utf16(usize),
    /// Bytes of UTF-8.
    Bytes(usize),
    /// It takes any amount.
    Unlimited,
}

/// What `install` writes for a host, and how the host runs it.
#[derive(Debug)]
pub struct Install {
    /// The config, from the project's root.
    pub config: &'static str,
    /// The user's config, from the home.
    pub user_config: &'static str,
    /// The key of an entry's command. It is empty for a shim, which starts the launcher by itself.
    pub command_key: &'static str,
    /// The key of an entry's command for PowerShell, if it has one.
    pub powershell_key: Option<&'static str>,
    /// The shell that runs a command on Unix.
    pub shell: &'static str,
    /// The variable in which a command finds the project's root.
    pub root_variable: Option<&'static str>,
    /// Whether a command starts in the agent's current folder, and not in the project's root.
    pub starts_in_agents_folder: bool,
    /// Whether the host skips entries until the user has reviewed them, or trusts the folder.
    pub needs_review: bool,
    /// The other keys of an entry whose guard has a timeout of two minutes, as JSON.
    pub guard_settings: &'static str,
    /// The other keys of an entry whose one handler is no guard and has the default timeout.
    pub observer_settings: &'static str,
    /// The file that gets a rule named `git`.
    pub rule_file: &'static str,
    /// How that file starts.
    pub rule_start: &'static str,
}

impl Install {
    /// Whether the config is JSON.
    pub fn is_json(&self) -> bool {
        Path::new(self.config).extension() == Some("json".as_ref())
    }

    /// Whether the config is a JavaScript file that `install` generates whole.
    pub fn is_shim(&self) -> bool {
        self.command_key.is_empty()
    }
}

/// The columns of `table.rs` that tests also read at run time.
struct Columns {
    id: &'static str,
    events: &'static [(&'static str, &'static [&'static str])],
    raw: &'static [&'static str],
}

macro_rules! define {
    ($($id:ident $host:ident {
        events { $($event:ident: $($verb:ident)*;)* }
        natives $natives:tt
        raw $raw:tt
        tools $tools:tt
    })*) => {
        /// Every host.
        pub const HOSTS: &[TestHost] = &[$($id::HOST),*];

        const COLUMNS: &[Columns] = &[$(Columns {
            id: stringify!($id),
            events: &[$((stringify!($event), &[$(stringify!($verb)),*])),*],
            raw: &$raw,
        }),*];
    };
}
crate::host_table!(whole define);

impl TestHost {
    /// The host that has this id.
    #[track_caller]
    pub fn get(id: impl AsRef<str>) -> &'static Self {
        let id = id.as_ref();
        let found = HOSTS.iter().find(|host| host.id == id);
        found.unwrap_or_else(|| panic!("`{id}` is not in the table of hosts"))
    }

    /// The hosts that meet a condition. Some must, since a loop over none would test nothing.
    #[track_caller]
    pub fn matching(condition: impl Fn(&Self) -> bool) -> Vec<&'static Self> {
        let hosts: Vec<_> = HOSTS.iter().filter(|host| condition(host)).collect();
        assert!(!hosts.is_empty(), "no host meets the condition");
        hosts
    }

    /// The hosts that fire a unified event.
    pub fn firing(event: &str) -> Vec<&'static Self> {
        Self::matching(|host| host.fires(event))
    }

    /// The hosts that honour a verb on a unified event.
    pub fn honouring(event: &str, verb: &str) -> Vec<&'static Self> {
        Self::matching(|host| host.honours(event, verb))
    }

    /// The hosts that are not in [`DEFAULT_HOSTS`].
    pub fn not_default() -> Vec<&'static Self> {
        Self::matching(|host| !DEFAULT_HOSTS.contains(&host.id))
    }

    /// The hosts that have a config of their own, each with the facts about it.
    pub fn installed() -> impl Iterator<Item = (&'static Self, &'static Install)> {
        HOSTS
            .iter()
            .filter_map(|host| Some((host, host.install.as_ref()?)))
    }

    /// Those of them whose entries are shell commands, in a file that the user may have too.
    pub fn with_commands() -> impl Iterator<Item = (&'static Self, &'static Install)> {
        Self::installed().filter(|(_, install)| !install.is_shim())
    }

    /// The others.
    pub fn with_shims() -> impl Iterator<Item = (&'static Self, &'static Install)> {
        Self::installed().filter(|(_, install)| install.is_shim())
    }

    /// The name of the plain fixture for a unified event, without the host's folder.
    pub fn fixture_name<'a>(&self, event: &'a str) -> &'a str {
        let listed = self.fixtures.iter().find(|(unified, _)| *unified == event);
        listed.map_or(event, |(_, name)| name)
    }

    /// The host's own name for a unified event.
    pub fn event_name<'a>(&self, event: &'a str) -> &'a str {
        self.fixture_name(event).split('.').next().unwrap()
    }

    /// Whether it fires a unified event.
    pub fn fires(&self, event: &str) -> bool {
        self.verbs(event).is_some()
    }

    /// Whether it honours a verb on a unified event.
    pub fn honours(&self, event: &str, verb: &str) -> bool {
        self.verbs(event).is_some_and(|verbs| verbs.contains(&verb))
    }

    /// The event at which the user hears that there is no binary.
    pub fn reminding_event(&self) -> &'static str {
        if self.fires("SessionStart") {
            "SessionStart"
        } else {
            "Stop"
        }
    }

    /// A native event that takes `Reply::raw`.
    pub fn raw_event(&self) -> Option<&'static str> {
        self.columns().raw.first().copied()
    }

    /// The reply that denies a tool call for this reason.
    pub fn denial(&self, reason: &str) -> String {
        fill(self.replies.denial, reason)
    }

    /// The reply that shows the user this text. Where none can, it is no opinion.
    pub fn message(&self, text: &str) -> String {
        fill(self.replies.message.unwrap_or(self.replies.pass), text)
    }

    fn verbs(&self, event: &str) -> Option<&'static [&'static str]> {
        let found = self
            .columns()
            .events
            .iter()
            .find(|(name, _)| *name == event);
        found.map(|(_, verbs)| *verbs)
    }

    fn columns(&self) -> &'static Columns {
        COLUMNS.iter().find(|row| row.id == self.id).unwrap()
    }
}

fn fill(form: &str, text: &str) -> String {
    form.replace('$', &Value::from(text).to_string())
}

/// The helpers take a host or its id.
impl AsRef<str> for TestHost {
    fn as_ref(&self) -> &str {
        self.id
    }
}

impl fmt::Display for TestHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id)
    }
}

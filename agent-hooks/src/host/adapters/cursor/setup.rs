use super::{Adapter, PROFILE};
use crate::host::{
    Config, ConfigEntry, ConfigFile, EntryShell, EntrySpec, EntryTimeout, EventSpec, Finding,
    Format, JsonFormat, Layout, Nesting, RuleLocation, Setup,
};
use crate::support::fs::is_same_file;
use crate::support::json::{Node, Object};
use serde_json::Value;
use std::path::Path;

/// After this many follow-ups the host no longer starts a stop hook, unless its entry says more.
const DEFAULT_LOOP_LIMIT: u32 = 5;

static CONFIG: ConfigFile = ConfigFile {
    in_project: Some(".cursor/hooks.json"),
    in_user_dir: "hooks.json",
    format: Format::Json(JsonFormat {
        events_key: Some("hooks"),
        nesting: Nesting::Entries,
        version: Some(1),
        command_keys: &["command"],
    }),
    setup: &Adapter,
};

pub(super) const LAYOUT: Layout = Layout {
    config: &CONFIG,
    user_dir: (".cursor", None),
    shell: EntryShell::Unknown,
    root_in_sh: "${CURSOR_PROJECT_DIR:-.}",
    root_in_powershell: None,
    timeout: EntryTimeout::FitsHandlers,
    project_rules: RuleLocation::Folder {
        path: ".cursor/rules",
        extension: "mdc",
        front_matter: "---\nalwaysApply: true\n---\n",
    },
    // The user's rules are kept in the account, not in a file.
    user_rules: None,
    project_step: "trust the workspace when it asks",
    user_step: None,
};

impl Setup for Adapter {
    fn programs(&self) -> Option<&'static [&'static str]> {
        Some(&["cursor", "cursor-agent"])
    }

    fn entry(&self, entry: &EntrySpec<'_>) -> Node {
        // The hook must run once more than our cap, to tell the user that the agent may stop.
        let runs = entry.max_keep_working.saturating_add(1);
        Object::new()
            .with("command", entry.command)
            .with("timeout", entry.timeout.as_secs())
            .maybe("failClosed", entry.fails_closed.then_some(true))
            .maybe(
                "loop_limit",
                (entry.event.kind.is_stop() && runs > DEFAULT_LOOP_LIMIT).then_some(runs),
            )
            .into()
    }

    fn fails_closed(&self, _: &EventSpec, has_guard: bool) -> bool {
        has_guard
    }

    fn rejects(&self, config: &Config) -> Option<Finding> {
        let (file, path) = (&config.json, &config.path);
        let mut events = file.value["hooks"].as_object().into_iter().flatten();
        if !file.value["version"].is_number() {
            Some(Finding::new("it has no `version`", "add `\"version\": 1`"))
        } else if path.ancestors().take(2).any(Path::is_symlink) && !is_users(path) {
            Some(Finding::new(
                "it is reached through a symbolic link",
                "replace the link with the file",
            ))
        } else if let Some((event, _)) =
            events.find(|(event, items)| PROFILE.event_named(event).is_none() || !items.is_array())
        {
            Some(Finding::new(
                format!("`hooks.{event}` is not an array under one of Cursor's events"),
                "remove it",
            ))
        } else if looks_commented(&file.value) {
            Some(Finding::new(
                "a string in it has `//` or `/* */`, which Cursor strips as a comment",
                "move that command into a script",
            ))
        } else {
            config.no_bom().or_else(|| config.bad_entry(fault))
        }
    }

    /// A project's hooks start at its root, and all others in the folder of their config.
    fn was_started_from(&self, users_folder: &Path) -> bool {
        is_same_file(Path::new("."), users_folder)
    }
}

fn is_users(path: &Path) -> bool {
    std::env::home_dir().is_some_and(|home| path.starts_with(home.join(LAYOUT.user_dir.0)))
}

fn looks_commented(value: &Value) -> bool {
    // Serialising drops the real comments, and escapes no slash.
    let text = value.to_string();
    text.contains("//")
        || text
            .split_once("/*")
            .is_some_and(|(_, rest)| rest.contains("*/"))
}

fn fault(entry: &ConfigEntry) -> Option<&'static str> {
    let has_work = entry.fields["command"].is_string() || entry.fields["prompt"].is_string();
    // A group, as other hosts have, is an entry without a command to Cursor.
    if !has_work || !entry.is_well_placed {
        Some("has no `command`")
    } else if entry.has_bad_timeout() {
        Some("has a `timeout` that is not a positive number")
    } else {
        None
    }
}

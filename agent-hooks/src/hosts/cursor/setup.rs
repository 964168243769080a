use super::{Adapter, PROFILE};
use crate::adapter::config::{bad_entry, no_bom};
use crate::adapter::{Entry, Finding, Layout, Nesting, Placed, Row, RuleHome, Setup, Shell};
use crate::json::{JsonFile, Object};
use serde_json::Value;
use std::path::Path;

/// After this many follow-ups the host no longer starts a stop hook, unless its entry says more.
const DEFAULT_LOOP_LIMIT: u32 = 5;

pub(super) const LAYOUT: Layout = Layout {
    project_file: ".cursor/hooks.json",
    user_dir: (".cursor", None),
    user_file: "hooks.json",
    nesting: Nesting::Entries,
    version: Some(1),
    command_keys: &["command"],
    shell: Shell::Unknown,
    root_in_sh: "${CURSOR_PROJECT_DIR:-.}",
    root_in_powershell: None,
    fixed_timeout: None,
    project_rules: RuleHome::Folder {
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
    fn entry(&self, entry: &Entry<'_>) -> Object {
        // One run more than our cap, in which the agent is released.
        let runs = entry.max_keep_working.saturating_add(1);
        Object::new()
            .with("command", entry.command)
            .with("timeout", entry.timeout.as_secs())
            .maybe("failClosed", entry.fails_closed.then_some(true))
            .maybe(
                "loop_limit",
                (entry.row.event.is_stop() && runs > DEFAULT_LOOP_LIMIT).then_some(runs),
            )
    }

    fn fails_closed(&self, _: &Row, has_guard: bool) -> bool {
        has_guard
    }

    fn rejects(&self, path: &Path, file: &JsonFile) -> Option<Finding> {
        let mut events = file.value["hooks"].as_object().into_iter().flatten();
        if !file.value["version"].is_number() {
            Some(Finding::new("it has no `version`", "add `\"version\": 1`"))
        } else if path.ancestors().take(2).any(Path::is_symlink) && !is_users(path) {
            Some(Finding::new(
                "it is reached through a symbolic link",
                "replace the link with the file",
            ))
        } else if let Some((event, _)) =
            events.find(|(event, items)| PROFILE.row_named(event).is_none() || !items.is_array())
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
            no_bom(file).or_else(|| bad_entry(file, fault))
        }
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

fn fault(placed: &Placed<'_>) -> Option<&'static str> {
    let entry = placed.item;
    if !entry["command"].is_string() && !entry["prompt"].is_string() {
        Some("has no `command`")
    } else if entry
        .get("timeout")
        .is_some_and(|timeout| timeout.as_f64().is_none_or(|seconds| seconds <= 0.0))
    {
        Some("has a `timeout` that is not a positive number")
    } else {
        None
    }
}

use super::Adapter;
use crate::adapter::config::{bad_entry, no_comments, switched_off};
use crate::adapter::{
    Entry, Finding, Layout, Nesting, Placed, Places, Row, RuleHome, Scope, Setup, Shell,
};
use crate::event::Kind;
use crate::json::{JsonFile, Object};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub(super) const LAYOUT: Layout = Layout {
    project_file: ".claude/settings.json",
    user_dir: (".claude", Some("CLAUDE_CONFIG_DIR")),
    user_file: "settings.json",
    nesting: Nesting::Groups,
    version: None,
    command_keys: &["command"],
    shell: Shell::Posix("sh"),
    root_in_sh: "${CLAUDE_PROJECT_DIR:-.}",
    root_in_powershell: None,
    fixed_timeout: None,
    project_rules: RuleHome::Folder {
        path: ".claude/rules",
        extension: "md",
        front_matter: "",
    },
    user_rules: Some(RuleHome::Folder {
        path: "rules",
        extension: "md",
        front_matter: "",
    }),
    project_step: "trust the folder when it asks, and start it at the project's root",
    user_step: Some("trust each folder when it asks, since no hook runs until then"),
};

impl Setup for Adapter {
    fn entry(&self, entry: &Entry<'_>) -> Object {
        Object::new()
            .with("type", "command")
            .with("command", entry.command)
            .with("timeout", entry.timeout.as_secs())
            .maybe("onFailure", entry.fails_closed.then_some("block"))
    }

    /// Two hosts import this file. One ignores it unless some group has a matcher, and the other
    /// skips several events whose group has one. Session start is always there, and safe in both.
    fn matcher(&self, row: &Row) -> Option<&'static str> {
        (row.event == Kind::SessionStart).then_some("*")
    }

    fn fails_closed(&self, _: &Row, has_guard: bool) -> bool {
        has_guard
    }

    fn rejects(&self, _: &Path, file: &JsonFile) -> Option<Finding> {
        no_comments(file).or_else(|| bad_entry(file, fault))
    }

    fn other_files(&self, places: &Places, scope: Scope) -> Vec<PathBuf> {
        match scope {
            Scope::Project => vec![places.project.join(".claude/settings.local.json")],
            Scope::User => Vec::new(),
        }
    }

    /// The first file that has the setting decides.
    fn obstacles(&self, places: &Places, _: &Path, _: &[Placed<'_>]) -> Vec<Finding> {
        const KEY: &str = "disableAllHooks";
        let mut files = self.other_files(places, Scope::Project);
        files.extend([Scope::Project, Scope::User].map(|scope| LAYOUT.file(places, scope)));
        let deciding = files
            .iter()
            .find(|path| JsonFile::open(path).is_some_and(|file| file.value[KEY].is_boolean()));
        deciding
            .and_then(|path| switched_off(path, KEY))
            .into_iter()
            .collect()
    }
}

/// A bad entry under these two events costs every hook in the file. Elsewhere it costs only itself.
fn fault(placed: &Placed<'_>) -> Option<&'static str> {
    let timeout = placed.entry.get("timeout");
    if !matches!(placed.event, "PreToolUse" | "PermissionRequest") {
        None
    } else if placed.in_group.is_none() {
        Some("is not a group with a `hooks` array")
    } else if placed.item.get("matcher").is_some_and(Value::is_null) {
        Some("has `null` for its matcher")
    } else if !placed.entry["type"].is_string() {
        Some("has a hook with no `type`")
    } else if timeout.is_some_and(|timeout| timeout.as_f64().is_none_or(|seconds| seconds <= 0.0)) {
        Some("has a `timeout` that is not a positive number")
    } else {
        None
    }
}

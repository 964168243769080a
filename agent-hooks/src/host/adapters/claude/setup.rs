use super::Adapter;
use crate::event::Kind;
use crate::host::config::switched_off;
use crate::host::{
    Config, ConfigEntry, ConfigFile, EntryShell, EntrySpec, EntryTimeout, EventSpec, Finding,
    Format, JsonFormat, Layout, Roots, RuleLocation, Scope, Setup,
};
use crate::support::json::{Node, Object};
use serde_json::Value;
use std::path::PathBuf;

static CONFIG: ConfigFile = ConfigFile {
    in_project: Some(".claude/settings.json"),
    in_user_dir: "settings.json",
    format: Format::Json(JsonFormat::GROUPS),
    setup: &Adapter,
};

pub(super) const LAYOUT: Layout = Layout {
    config: &CONFIG,
    user_dir: (".claude", Some("CLAUDE_CONFIG_DIR")),
    shell: EntryShell::Posix("sh"),
    root_in_sh: "${CLAUDE_PROJECT_DIR:-.}",
    root_in_powershell: None,
    timeout: EntryTimeout::FitsHandlers,
    project_rules: RuleLocation::Folder {
        path: ".claude/rules",
        extension: "md",
        front_matter: "",
    },
    user_rules: Some(RuleLocation::Folder {
        path: "rules",
        extension: "md",
        front_matter: "",
    }),
    project_step: "trust the folder when it asks, and start it at the project's root or use `install --subfolders`",
    user_step: Some("trust each folder when it asks, since no hook runs until then"),
};

impl Setup for Adapter {
    fn entry(&self, entry: &EntrySpec<'_>) -> Node {
        Object::new()
            .with("type", "command")
            .with("command", entry.command)
            .with("timeout", entry.timeout.as_secs())
            .maybe("onFailure", entry.fails_closed.then_some("block"))
            .into()
    }

    /// Cursor ignores this file unless some group has a matcher, and Copilot CLI skips several
    /// events whose group has one. Session start is always wired, and a matcher is safe there.
    fn matcher(&self, spec: &EventSpec) -> Option<&'static str> {
        (spec.kind == Kind::SessionStart).then_some("*")
    }

    fn fails_closed(&self, _: &EventSpec, has_guard: bool) -> bool {
        has_guard
    }

    fn is_loaded_from_subfolders(&self) -> bool {
        false
    }

    fn rejects(&self, config: &Config) -> Option<Finding> {
        config.no_comments().or_else(|| config.bad_entry(fault))
    }

    fn other_files(&self, roots: &Roots, scope: Scope) -> Vec<PathBuf> {
        match scope {
            Scope::Project => vec![roots.project.join(".claude/settings.local.json")],
            Scope::User => Vec::new(),
        }
    }

    fn obstacles(&self, roots: &Roots, _: &Config, _: &[&ConfigEntry]) -> Vec<Finding> {
        let mut files = self.other_files(roots, Scope::Project);
        files.extend(LAYOUT.path(&CONFIG, roots, Scope::Project));
        files.extend(LAYOUT.path(&CONFIG, roots, Scope::User));
        Vec::from_iter(switched_off(files, "disableAllHooks"))
    }
}

/// A bad entry under these two events disables every hook in the file. Elsewhere only it is lost.
fn fault(entry: &ConfigEntry) -> Option<&'static str> {
    if !matches!(entry.event.as_str(), "PreToolUse" | "PermissionRequest") {
        None
    } else if entry.in_group.is_none() {
        Some("is not a group with a `hooks` array")
    } else if entry.matcher == Some(Value::Null) {
        Some("has `null` for its matcher")
    } else if !entry.fields["type"].is_string() {
        Some("has a hook with no `type`")
    } else if entry.has_bad_timeout() {
        Some("has a `timeout` that is not a positive number")
    } else {
        None
    }
}

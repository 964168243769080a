use super::{Adapter, user_config};
use crate::adapter::config::{bad_entry, no_bom, no_comments};
use crate::adapter::{
    Entry, Finding, Layout, Nesting, Placed, Places, Row, RuleHome, Scope, Setup, Shell,
};
use crate::json::{JsonFile, Object};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(super) const LAYOUT: Layout = Layout {
    project_file: ".codex/hooks.json",
    user_dir: (".codex", Some("CODEX_HOME")),
    user_file: "hooks.json",
    nesting: Nesting::Groups,
    version: None,
    command_keys: &["command"],
    shell: Shell::Posix("bash"),
    // Hooks start where the agent was started, and no variable names the project.
    root_in_sh: "$(git rev-parse --show-toplevel 2>/dev/null || pwd)",
    root_in_powershell: Some("@(git rev-parse --show-toplevel 2>$null; $PWD.Path)[0]"),
    fixed_timeout: Some(Duration::from_mins(15)),
    project_rules: RuleHome::SharedFile("AGENTS.md"),
    user_rules: Some(RuleHome::SharedFile("AGENTS.md")),
    project_step: "trust the project and review the hooks in `/hooks`, or it skips them silently",
    user_step: Some("review the hooks in `/hooks`, or it skips them silently"),
};

impl Setup for Adapter {
    fn entry(&self, entry: &Entry<'_>) -> Object {
        Object::new()
            .with("type", "command")
            .with("command", entry.command)
            .maybe("commandWindows", entry.powershell)
            .with("timeout", entry.timeout.as_secs())
            .maybe("onFailure", entry.fails_closed.then_some("block"))
    }

    /// By event and not by handler, since a change to the key would switch the entry off.
    fn fails_closed(&self, row: &Row, _: bool) -> bool {
        row.event.is_guarded()
    }

    fn rejects(&self, _: &Path, file: &JsonFile) -> Option<Finding> {
        let mut keys = file
            .value
            .as_object()
            .into_iter()
            .flat_map(serde_json::Map::keys);
        match keys.find(|key| !matches!(key.as_str(), "hooks" | "description")) {
            Some(key) => Some(Finding::new(
                format!("it has the key `{key}`, as in another host's schema"),
                "keep only `hooks` and `description` at the top",
            )),
            None => no_comments(file)
                .or_else(|| no_bom(file))
                .or_else(|| bad_entry(file, fault)),
        }
    }

    fn obstacles(&self, places: &Places, path: &Path, ours: &[Placed<'_>]) -> Vec<Finding> {
        user_config::obstacles(&config_file(places), &places.project, path, ours)
    }

    fn argument_file(&self, places: &Places) -> Option<PathBuf> {
        Some(config_file(places))
    }

    fn read_argument_hook(&self, text: &str) -> Result<Option<Vec<String>>, String> {
        user_config::read_notify(text)
    }

    fn write_argument_hook(&self, text: &str, argv: Option<&[String]>) -> Result<String, String> {
        user_config::write_notify(text, argv)
    }
}

fn config_file(places: &Places) -> PathBuf {
    LAYOUT.base(places, Scope::User).join("config.toml")
}

fn fault(placed: &Placed<'_>) -> Option<&'static str> {
    let entry = placed.entry;
    if entry
        .get("timeout")
        .is_some_and(|timeout| !timeout.is_u64() && !timeout.is_null())
    {
        Some("has a `timeout` that is not a whole number")
    } else if entry["type"] == "http" {
        Some("has the type `http`")
    } else if entry
        .get("onFailure")
        .is_some_and(|policy| policy != "block" && policy != "continue")
    {
        Some("has an `onFailure` other than `block` or `continue`")
    } else {
        None
    }
}

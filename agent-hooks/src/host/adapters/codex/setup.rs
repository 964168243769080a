use super::{Adapter, NOTIFY, trust};
use crate::host::{
    Config, ConfigEntry, ConfigFile, EntryShell, EntrySpec, EntryTimeout, EventSpec, Finding,
    Format, JsonFormat, Layout, Roots, RuleLocation, Scope, Setup,
};
use crate::support::json::{Node, Object};
use std::path::{Path, PathBuf};
use std::time::Duration;

static CONFIG: ConfigFile = ConfigFile {
    in_project: Some(".codex/hooks.json"),
    in_user_dir: "hooks.json",
    format: Format::Json(JsonFormat::GROUPS),
    setup: &Adapter,
};

pub(super) const LAYOUT: Layout = Layout {
    config: &CONFIG,
    user_dir: (".codex", Some("CODEX_HOME")),
    shell: EntryShell::Posix("bash"),
    // Hooks start where the agent was started, and no variable names the project.
    root_in_sh: "$(git rev-parse --show-toplevel 2>/dev/null || pwd)",
    // PowerShell may misread letters outside ASCII in git's output, so it asks only for the way up.
    root_in_powershell: Some(
        "$PWD.Path + '/' + $(try { git rev-parse --show-cdup 2>$null } catch { })",
    ),
    // A changed entry is skipped until the user reviews it, so nothing in one follows the handlers.
    timeout: EntryTimeout::Fixed(Duration::from_mins(15)),
    project_rules: RuleLocation::SharedFile("AGENTS.md"),
    user_rules: Some(RuleLocation::SharedFile("AGENTS.md")),
    project_step: "trust the project and review the hooks in `/hooks`, or it skips them silently",
    user_step: Some("review the hooks in `/hooks`, or it skips them silently"),
};

impl Setup for Adapter {
    fn entry(&self, entry: &EntrySpec<'_>) -> Node {
        Object::new()
            .with("type", "command")
            .with("command", entry.command)
            .maybe("commandWindows", entry.powershell)
            .with("timeout", entry.timeout.as_secs())
            .maybe("onFailure", entry.fails_closed.then_some("block"))
            .into()
    }

    /// This follows the event and not the handlers, because a changed entry needs a new review.
    fn fails_closed(&self, spec: &EventSpec, _: bool) -> bool {
        spec.kind.is_guarded()
    }

    fn rejects(&self, config: &Config) -> Option<Finding> {
        let mut keys = config
            .json
            .value
            .as_object()
            .into_iter()
            .flat_map(serde_json::Map::keys);
        match keys.find(|key| !matches!(key.as_str(), "hooks" | "description")) {
            Some(key) => Some(Finding::new(
                format!("it has the key `{key}`, as in another host's schema"),
                "keep only `hooks` and `description` at the top",
            )),
            None => config
                .no_comments()
                .or_else(|| config.no_bom())
                .or_else(|| config.bad_entry(fault)),
        }
    }

    fn obstacles(&self, roots: &Roots, _: &Config, _: &[&ConfigEntry]) -> Vec<Finding> {
        Vec::from_iter(trust::switched_off(&users_settings(roots), &roots.project))
    }

    fn untrusted(&self, roots: &Roots, config: &Config, ours: &[&ConfigEntry]) -> Vec<Finding> {
        trust::untrusted(&users_settings(roots), &roots.project, &config.path, ours)
    }

    fn complaint(&self, config: &Config) -> Option<Finding> {
        let settings = config.path.with_file_name(SETTINGS.in_user_dir);
        trust::has_hooks(&settings).then(|| {
            Finding::new(
                format!(
                    "{} has hooks too, so Codex warns at every start",
                    settings.display()
                ),
                "move those hooks to the end of the `hooks.json` beside it",
            )
        })
    }

    fn overriding_rules(&self, rule_file: &Path) -> Option<PathBuf> {
        Some(rule_file.with_file_name("AGENTS.override.md")).filter(|file| file.is_file())
    }

    fn powershell_line<'a>(&self, entry: &'a ConfigEntry) -> Option<&'a str> {
        entry.fields["commandWindows"].as_str()
    }

    fn reviews_entries(&self) -> bool {
        true
    }

    /// The review of an entry is recorded by its place in the file.
    fn effect_of_moving(&self) -> Option<&'static str> {
        Some("will skip them until you review them again")
    }
}

/// The user's `config.toml`, which has the older `notify` hook.
pub(super) static SETTINGS: ConfigFile = ConfigFile {
    in_project: None,
    in_user_dir: "config.toml",
    format: Format::TomlProgram { key: NOTIFY },
    setup: &Notify,
};

fn users_settings(roots: &Roots) -> PathBuf {
    LAYOUT.base(roots, Scope::User).join(SETTINGS.in_user_dir)
}

struct Notify;

impl Setup for Notify {
    fn entry(&self, entry: &EntrySpec<'_>) -> Node {
        entry.program.into()
    }
}

fn fault(entry: &ConfigEntry) -> Option<&'static str> {
    let entry = &entry.fields;
    if entry
        .get("timeout")
        .is_some_and(|timeout| !timeout.is_u64() && !timeout.is_null())
    {
        Some("has a `timeout` that is not a whole number")
    } else if entry["type"] == "command" && !entry["command"].is_string() {
        Some("has no `command`")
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

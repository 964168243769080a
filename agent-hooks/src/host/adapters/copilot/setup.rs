use super::Adapter;
use crate::host::config::switched_off;
use crate::host::{
    Config, ConfigEntry, ConfigFile, EntryShell, EntrySpec, EntryTimeout, Finding, Format,
    JsonFormat, Layout, Nesting, Roots, RuleLocation, Scope, Setup,
};
use crate::support::json::{Node, Object};
use std::path::PathBuf;

static CONFIG: ConfigFile = ConfigFile {
    in_project: Some(".github/hooks/agent-hooks.json"),
    in_user_dir: "hooks/agent-hooks.json",
    format: Format::Json(JsonFormat {
        events_key: Some("hooks"),
        nesting: Nesting::Entries,
        version: Some(1),
        command_keys: &["bash", "command"],
    }),
    setup: &Adapter,
};

pub(super) const LAYOUT: Layout = Layout {
    config: &CONFIG,
    user_dir: (".copilot", Some("COPILOT_HOME")),
    shell: EntryShell::Posix("bash"),
    root_in_sh: "${COPILOT_PROJECT_DIR:-.}",
    root_in_powershell: Some("$PWD.Path"),
    timeout: EntryTimeout::FitsHandlers,
    project_rules: rules_in(".github/instructions"),
    user_rules: Some(rules_in("instructions")),
    project_step: "trust the folder when it asks, or it skips the project's hooks silently",
    user_step: None,
};

const fn rules_in(path: &'static str) -> RuleLocation {
    RuleLocation::Folder {
        path,
        extension: "instructions.md",
        front_matter: "---\napplyTo: \"**\"\n---\n",
    }
}

impl Setup for Adapter {
    fn entry(&self, entry: &EntrySpec<'_>) -> Node {
        Object::new()
            .with("type", "command")
            .with("bash", entry.command)
            .maybe("powershell", entry.powershell)
            .with("timeoutSec", entry.timeout.as_secs())
            .into()
    }

    fn powershell_line<'a>(&self, entry: &'a ConfigEntry) -> Option<&'a str> {
        entry.fields["powershell"].as_str()
    }

    fn rejects(&self, config: &Config) -> Option<Finding> {
        config.no_comments()
    }

    fn other_files(&self, roots: &Roots, scope: Scope) -> Vec<PathBuf> {
        let ours = LAYOUT.path(&CONFIG, roots, scope).unwrap_or_default();
        let neighbours = ours
            .parent()
            .and_then(|folder| folder.read_dir().ok())
            .into_iter()
            .flatten()
            .flatten();
        neighbours
            .map(|file| file.path())
            .filter(|path| *path != ours && path.extension().is_some_and(|end| end == "json"))
            .collect()
    }

    /// In a hook file the setting is for that file. In these others it is for every hook.
    fn obstacles(&self, roots: &Roots, config: &Config, _: &[&ConfigEntry]) -> Vec<Finding> {
        let others = [
            ".github/copilot/settings.json",
            ".github/copilot/settings.local.json",
            ".claude/settings.json",
        ];
        let files = others
            .iter()
            .map(|file| roots.project.join(file))
            .chain([config.path.clone()]);
        files
            .filter_map(|file| switched_off([file], "disableAllHooks"))
            .collect()
    }
}

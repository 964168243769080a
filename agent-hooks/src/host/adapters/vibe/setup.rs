use super::Adapter;
use crate::host::setup::untrusted_folder;
use crate::host::{
    Config, ConfigEntry, ConfigFile, EntryShell, EntrySpec, EntryTimeout, EventSpec, Finding,
    Format, Layout, Roots, RuleLocation, Scope, Setup,
};
use crate::support::fs::is_same_file;
use crate::support::json::{Node, Object};
use crate::support::toml;
use std::fs;
use std::path::Path;

static CONFIG: ConfigFile = ConfigFile {
    in_project: Some(".vibe/hooks.toml"),
    in_user_dir: "hooks.toml",
    format: Format::TomlTables { event_key: "type" },
    setup: &Adapter,
};

pub(super) const LAYOUT: Layout = Layout {
    config: &CONFIG,
    user_dir: (".vibe", Some("VIBE_HOME")),
    shell: EntryShell::Posix("sh"),
    // Hooks start in the folder whose config has them.
    root_in_sh: ".",
    root_in_powershell: None,
    timeout: EntryTimeout::FitsHandlers,
    project_rules: RuleLocation::SharedFile("AGENTS.md"),
    user_rules: Some(RuleLocation::SharedFile("AGENTS.md")),
    project_step: "trust the folder when it asks, and start it at the project's root or use `install --subfolders`",
    user_step: None,
};

impl Setup for Adapter {
    fn entry(&self, entry: &EntrySpec<'_>) -> Node {
        // Of two entries with one name only the project's runs, which could be another crate's.
        let scope = match entry.scope {
            Scope::Project => "project",
            Scope::User => "user",
        };
        Object::new()
            .with(
                "name",
                format!("{}-{scope}-{}", entry.owner, entry.event.name),
            )
            .with("type", entry.event.name)
            .with("command", entry.command)
            .with("timeout", entry.timeout.as_secs())
            .maybe("strict", entry.fails_closed.then_some(true))
            .into()
    }

    fn fails_closed(&self, spec: &EventSpec, has_guard: bool) -> bool {
        has_guard && spec.kind.has_tool()
    }

    fn is_loaded_from_subfolders(&self) -> bool {
        false
    }

    fn untrusted(&self, roots: &Roots, config: &Config, _: &[&ConfigEntry]) -> Vec<Finding> {
        let folder = LAYOUT.base(roots, Scope::User);
        if config.path.parent() == Some(&folder) {
            return Vec::new();
        }
        let text = fs::read_to_string(folder.join("trusted_folders.toml")).unwrap_or_default();
        let records = toml::parse(&text).ok();
        let decision = |folder: &Path| {
            let is_in = |list| {
                let paths = records.iter().filter_map(|file| file.get(list));
                paths
                    .flat_map(toml::strings)
                    .any(|path| is_same_file(path.as_ref(), folder))
            };
            [("trusted", true), ("untrusted", false)]
                .into_iter()
                .find_map(|(list, is_trusted)| is_in(list).then_some(is_trusted))
        };
        Vec::from_iter(untrusted_folder(&roots.project, decision))
    }
}

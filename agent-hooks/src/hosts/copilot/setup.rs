use super::Adapter;
use crate::adapter::config::{no_comments, switched_off};
use crate::adapter::{
    Entry, Finding, Layout, Nesting, Placed, Places, RuleHome, Scope, Setup, Shell,
};
use crate::json::{JsonFile, Object};
use std::path::{Path, PathBuf};

pub(super) const LAYOUT: Layout = Layout {
    project_file: ".github/hooks/agent-hooks.json",
    user_dir: (".copilot", Some("COPILOT_HOME")),
    user_file: "hooks/agent-hooks.json",
    nesting: Nesting::Entries,
    version: Some(1),
    command_keys: &["bash", "command"],
    shell: Shell::Posix("bash"),
    root_in_sh: "${COPILOT_PROJECT_DIR:-.}",
    root_in_powershell: Some("$PWD.Path"),
    fixed_timeout: None,
    project_rules: rules_in(".github/instructions"),
    user_rules: Some(rules_in("instructions")),
    project_step: "trust the folder when it asks, or it skips the project's hooks silently",
    user_step: None,
};

const fn rules_in(path: &'static str) -> RuleHome {
    RuleHome::Folder {
        path,
        extension: "instructions.md",
        front_matter: "---\napplyTo: \"**\"\n---\n",
    }
}

impl Setup for Adapter {
    fn entry(&self, entry: &Entry<'_>) -> Object {
        Object::new()
            .with("type", "command")
            .with("bash", entry.command)
            .maybe("powershell", entry.powershell)
            .with("timeoutSec", entry.timeout.as_secs())
    }

    fn rejects(&self, _: &Path, file: &JsonFile) -> Option<Finding> {
        no_comments(file)
    }

    fn other_files(&self, places: &Places, scope: Scope) -> Vec<PathBuf> {
        let ours = LAYOUT.file(places, scope);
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
    fn obstacles(&self, places: &Places, path: &Path, _: &[Placed<'_>]) -> Vec<Finding> {
        let others = [
            ".github/copilot/settings.json",
            ".github/copilot/settings.local.json",
            ".claude/settings.json",
        ];
        let files = others
            .iter()
            .map(|file| places.project.join(file))
            .chain([path.to_owned()]);
        files
            .filter_map(|file| switched_off(&file, "disableAllHooks"))
            .collect()
    }
}

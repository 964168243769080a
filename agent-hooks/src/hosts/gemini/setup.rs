use super::Adapter;
use crate::adapter::config::no_bom;
use crate::adapter::{
    Entry, Finding, Layout, Nesting, Placed, Places, RuleHome, Scope, Setup, Shell,
};
use crate::json::{JsonFile, Object};
use std::path::Path;

pub(super) const LAYOUT: Layout = Layout {
    project_file: ".gemini/settings.json",
    user_dir: (".gemini", None),
    user_file: "settings.json",
    nesting: Nesting::Groups,
    version: None,
    command_keys: &["command"],
    shell: Shell::Posix("bash"),
    // The host pastes an already quoted path over the form without braces, and fills in the form
    // with a default when it loads the file.
    root_in_sh: "${GEMINI_PROJECT_DIR}",
    root_in_powershell: None,
    fixed_timeout: None,
    project_rules: RuleHome::SharedFile("GEMINI.md"),
    user_rules: Some(RuleHome::SharedFile("GEMINI.md")),
    project_step: "trust the folder when it asks, and start it at the project's root",
    user_step: None,
};

impl Setup for Adapter {
    fn entry(&self, entry: &Entry<'_>) -> Object {
        Object::new()
            .with("type", "command")
            .with("name", entry.owner)
            .with("command", entry.command)
            .with("timeout", entry.timeout.as_secs().saturating_mul(1000))
    }

    fn rejects(&self, _: &Path, file: &JsonFile) -> Option<Finding> {
        no_bom(file)
    }

    fn obstacles(&self, places: &Places, _: &Path, ours: &[Placed<'_>]) -> Vec<Finding> {
        let switched_off = |scope| {
            let path = LAYOUT.file(places, scope);
            let config = &JsonFile::open(&path)?.value["hooksConfig"];
            let mut disabled = config["disabled"].as_array().into_iter().flatten();
            let off = config["enabled"] == false
                || disabled.any(|name| ours.iter().any(|placed| placed.entry["name"] == *name));
            off.then(|| {
                Finding::new(
                    format!(
                        "`hooksConfig` in {} switches these hooks off",
                        path.display()
                    ),
                    "remove that setting",
                )
            })
        };
        [Scope::Project, Scope::User]
            .into_iter()
            .filter_map(switched_off)
            .collect()
    }
}

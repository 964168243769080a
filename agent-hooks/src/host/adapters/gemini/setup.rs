use super::Adapter;
use crate::host::{
    Config, ConfigEntry, ConfigFile, EntryShell, EntrySpec, EntryTimeout, Finding, Format,
    JsonFormat, Layout, Roots, RuleLocation, Scope, Setup,
};
use crate::support::json::{JsonFile, Node, Object};

static CONFIG: ConfigFile = ConfigFile {
    in_project: Some(".gemini/settings.json"),
    in_user_dir: "settings.json",
    format: Format::Json(JsonFormat::GROUPS),
    setup: &Adapter,
};

pub(super) const LAYOUT: Layout = Layout {
    config: &CONFIG,
    user_dir: (".gemini", None),
    shell: EntryShell::Posix("bash"),
    // The host pastes an already quoted path over the form without braces, and fills in the form
    // with a default when it loads the file.
    root_in_sh: "${GEMINI_PROJECT_DIR}",
    root_in_powershell: None,
    timeout: EntryTimeout::FitsHandlers,
    project_rules: RuleLocation::SharedFile("GEMINI.md"),
    user_rules: Some(RuleLocation::SharedFile("GEMINI.md")),
    project_step: "trust the folder when it asks, and start it at the project's root or use `install --subfolders`",
    user_step: None,
};

impl Setup for Adapter {
    fn entry(&self, entry: &EntrySpec<'_>) -> Node {
        // Under `GITHUB_SHA` the host drops every variable that an entry does not list.
        let pass_on = |&name: &&'static str| (name, format!("${{{name}:-}}").into());
        Object::new()
            .with("type", "command")
            .with("name", entry.owner)
            .with("command", entry.command)
            .with("timeout", entry.timeout.as_secs().saturating_mul(1000))
            .with("env", Object(entry.variables.iter().map(pass_on).collect()))
            .into()
    }

    fn home_variable(&self) -> Option<&'static str> {
        Some("GEMINI_CLI_HOME")
    }

    fn is_loaded_from_subfolders(&self) -> bool {
        false
    }

    fn rejects(&self, config: &Config) -> Option<Finding> {
        config.no_bom()
    }

    fn obstacles(&self, roots: &Roots, _: &Config, ours: &[&ConfigEntry]) -> Vec<Finding> {
        let switched_off = |scope| {
            let path = LAYOUT.path(&CONFIG, roots, scope)?;
            let config = &JsonFile::open(&path)?.value["hooksConfig"];
            let mut disabled = config["disabled"].as_array().into_iter().flatten();
            let off = config["enabled"] == false
                || disabled.any(|name| ours.iter().any(|entry| entry.fields["name"] == *name));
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

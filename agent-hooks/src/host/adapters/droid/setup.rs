use super::Adapter;
use crate::host::config::switched_off;
use crate::host::{
    Config, ConfigEntry, ConfigFile, EntryShell, EntrySpec, EntryTimeout, Finding, Format,
    JsonFormat, Layout, Roots, RuleLocation, Scope, Setup,
};
use crate::support::json::{Node, Object};

const TOP_LEVEL: Format = Format::Json(JsonFormat {
    events_key: None,
    ..JsonFormat::GROUPS
});

static CONFIG: ConfigFile = ConfigFile {
    in_project: Some(".factory/hooks.json"),
    in_user_dir: "hooks.json",
    format: TOP_LEVEL,
    setup: &Adapter,
};

/// The places that hooks had before `hooks.json`.
static OLDER: [ConfigFile; 2] = [
    ConfigFile {
        in_project: Some(".factory/hooks/hooks.json"),
        in_user_dir: "hooks/hooks.json",
        format: TOP_LEVEL,
        setup: &Adapter,
    },
    ConfigFile {
        in_project: Some(".factory/settings.json"),
        in_user_dir: "settings.json",
        format: Format::Json(JsonFormat::GROUPS),
        setup: &Adapter,
    },
];

pub(super) const LAYOUT: Layout = Layout {
    config: &CONFIG,
    user_dir: (".factory", None),
    shell: EntryShell::Posix("sh"),
    // Started in a subfolder, it loads the root's hooks, but its variables name the subfolder.
    root_in_sh: "$(git rev-parse --show-toplevel 2>/dev/null || pwd)",
    root_in_powershell: None,
    timeout: EntryTimeout::FitsHandlers,
    project_rules: RuleLocation::SharedFile("AGENTS.md"),
    user_rules: Some(RuleLocation::SharedFile("AGENTS.md")),
    project_step: "start a new session",
    user_step: None,
};

impl Setup for Adapter {
    fn entry(&self, entry: &EntrySpec<'_>) -> Node {
        Object::new()
            .with("type", "command")
            .with("command", entry.command)
            .with("timeout", entry.timeout.as_secs())
            .into()
    }

    fn stand_ins(&self) -> &'static [ConfigFile] {
        &OLDER
    }

    fn home_variable(&self) -> Option<&'static str> {
        Some("FACTORY_HOME_OVERRIDE")
    }

    fn may_use_cmd(&self) -> bool {
        true
    }

    fn obstacles(&self, roots: &Roots, _: &Config, _: &[&ConfigEntry]) -> Vec<Finding> {
        let files = [Scope::Project, Scope::User].map(|scope| LAYOUT.path(&CONFIG, roots, scope));
        Vec::from_iter(switched_off(files.into_iter().flatten(), "hooksDisabled"))
    }
}

use super::Adapter;
use crate::host::config::switched_off;
use crate::host::setup::untrusted_folder;
use crate::host::{
    Config, ConfigEntry, ConfigFile, EntryShell, EntrySpec, EntryTimeout, Finding, Format,
    JsonFormat, Layout, Roots, RuleLocation, Scope, Setup,
};
use crate::support::fs::is_same_file;
use crate::support::json::{JsonFile, Node, Object};
use std::path::Path;

static CONFIG: ConfigFile = ConfigFile {
    in_project: Some(".qwen/settings.json"),
    in_user_dir: "settings.json",
    format: Format::Json(JsonFormat::GROUPS),
    setup: &Adapter,
};

pub(super) const LAYOUT: Layout = Layout {
    config: &CONFIG,
    user_dir: (".qwen", Some("QWEN_HOME")),
    shell: EntryShell::Posix("bash"),
    // Hooks start in the folder whose config has them.
    root_in_sh: ".",
    root_in_powershell: None,
    timeout: EntryTimeout::FitsHandlers,
    project_rules: RuleLocation::Folder {
        path: ".qwen/rules",
        extension: "md",
        front_matter: "",
    },
    user_rules: Some(RuleLocation::Folder {
        path: "rules",
        extension: "md",
        front_matter: "",
    }),
    project_step: "start it at the project's root or use `install --subfolders`",
    user_step: None,
};

impl Setup for Adapter {
    fn entry(&self, entry: &EntrySpec<'_>) -> Node {
        // From 1000 on, the number is read as milliseconds.
        let timeout = match entry.timeout.as_secs() {
            seconds @ ..1000 => seconds,
            seconds => seconds.saturating_mul(1000),
        };
        Object::new()
            .with("type", "command")
            .with("name", entry.owner)
            .with("command", entry.command)
            .with("timeout", timeout)
            .into()
    }

    fn is_loaded_from_subfolders(&self) -> bool {
        false
    }

    fn may_use_cmd(&self) -> bool {
        true
    }

    fn obstacles(&self, roots: &Roots, _: &Config, _: &[&ConfigEntry]) -> Vec<Finding> {
        let settings =
            [Scope::Project, Scope::User].map(|scope| LAYOUT.path(&CONFIG, roots, scope));
        Vec::from_iter(switched_off(
            settings.into_iter().flatten(),
            "disableAllHooks",
        ))
    }

    /// Folders need trust only if the user has switched that on.
    fn untrusted(&self, roots: &Roots, config: &Config, _: &[&ConfigEntry]) -> Vec<Finding> {
        let folder = LAYOUT.base(roots, Scope::User);
        let [settings, records] = [CONFIG.in_user_dir, "trustedFolders.json"]
            .map(|name| JsonFile::open(&folder.join(name)).unwrap_or_default().value);
        if settings["security"]["folderTrust"]["enabled"] != true || config.path.starts_with(folder)
        {
            return Vec::new();
        }
        let decision = |folder: &Path| {
            records.as_object()?.iter().find_map(|(path, level)| {
                let (path, is_trusted) = match level.as_str()? {
                    "TRUST_PARENT" => (Path::new(path).parent()?, true),
                    level => (Path::new(path), level == "TRUST_FOLDER"),
                };
                is_same_file(path, folder).then_some(is_trusted)
            })
        };
        Vec::from_iter(untrusted_folder(&roots.project, decision))
    }
}

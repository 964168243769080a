use super::Adapter;
use crate::host::dialect::shim;
use crate::host::setup::untrusted_folder;
use crate::host::{
    Config, ConfigEntry, ConfigFile, EntryShell, EntrySpec, EntryTimeout, EventSpec, Finding,
    Format, Layout, Roots, RuleLocation, Scope, Setup,
};
use crate::support::json::{JsonFile, Node};
use fast_glob::glob_match;
use serde_json::Value;
use std::path::{Path, PathBuf};

static CONFIG: ConfigFile = ConfigFile {
    in_project: Some(".pi/extensions"),
    in_user_dir: "extensions",
    format: Format::Generated {
        template: concat!(
            include_str!("../../dialect/shim.js"),
            include_str!("shim.js")
        ),
    },
    setup: &Adapter,
};

pub(super) const LAYOUT: Layout = Layout {
    config: &CONFIG,
    user_dir: (".pi/agent", Some("PI_CODING_AGENT_DIR")),
    shell: EntryShell::Posix("sh"),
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
        shim::entry(entry)
    }

    fn fails_closed(&self, _: &EventSpec, has_guard: bool) -> bool {
        has_guard
    }

    fn is_loaded_from_subfolders(&self) -> bool {
        false
    }

    /// The settings beside the folder of extensions can leave one out, as `pi config` does.
    fn obstacles(&self, _: &Roots, config: &Config, _: &[&ConfigEntry]) -> Vec<Finding> {
        let switched_off = || {
            let name = config.path.file_name()?.to_str()?;
            let path = config.path.parent()?.with_file_name("settings.json");
            let settings = read(&path);
            let rules = settings["extensions"].as_array()?;
            let spellings = [name, &format!("extensions/{name}"), config.path.to_str()?];
            let has = |sign: char| {
                let mut globs = rules
                    .iter()
                    .filter_map(|rule| rule.as_str()?.strip_prefix(sign));
                globs.any(|glob| {
                    let glob = glob.trim_start_matches("./");
                    spellings.iter().any(|path| glob_match(glob, path))
                })
            };
            let problem = format!(
                "`extensions` in {} switches these hooks off",
                path.display()
            );
            (has('-') || (has('!') && !has('+'))).then(|| Finding::new(problem, "remove that item"))
        };
        Vec::from_iter(switched_off())
    }

    /// The nearest saved decision counts, and without one the user's default.
    fn untrusted(&self, roots: &Roots, config: &Config, _: &[&ConfigEntry]) -> Vec<Finding> {
        let users = LAYOUT.base(roots, Scope::User);
        if config.path.starts_with(users.join(CONFIG.in_user_dir)) {
            return Vec::new();
        }
        let saved = read(&users.join("trust.json"));
        let by_default = read(&users.join("settings.json"))["defaultProjectTrust"] == "always";
        Vec::from_iter(untrusted_folder(&roots.project, |folder| {
            let is_top = folder.parent().is_none();
            saved[folder.to_str()?]
                .as_bool()
                .or(is_top.then_some(by_default))
        }))
    }

    fn overriding_rules(&self, rule_file: &Path) -> Option<PathBuf> {
        Some(rule_file.with_file_name("AGENTS.override.md")).filter(|file| file.is_file())
    }

    fn rules_fallback(&self, rule_file: &Path) -> Option<PathBuf> {
        Some(rule_file.with_file_name("CLAUDE.md"))
    }
}

fn read(path: &Path) -> Value {
    JsonFile::open(path).unwrap_or_default().value
}

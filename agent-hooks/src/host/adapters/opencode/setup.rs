use super::Adapter;
use crate::host::dialect::shim;
use crate::host::{
    Config, ConfigEntry, ConfigFile, EntryCommand, EntryShell, EntrySpec, EntryTimeout, EventSpec,
    Finding, Format, Layout, Roots, RuleLocation, Scope, Setup,
};
use crate::support::json::{JsonFile, Node};
use fast_glob::glob_match;
use serde_json::Value;
use std::env;
use std::path::{Path, PathBuf};

static CONFIG: ConfigFile = ConfigFile {
    in_project: Some(".opencode/plugins"),
    in_user_dir: "plugins",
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
    user_dir: (".config/opencode", Some("OPENCODE_CONFIG_DIR")),
    shell: EntryShell::Posix("sh"),
    root_in_sh: ".",
    root_in_powershell: None,
    timeout: EntryTimeout::FitsHandlers,
    project_rules: RuleLocation::SharedFile("AGENTS.md"),
    user_rules: Some(RuleLocation::SharedFile("AGENTS.md")),
    project_step: "restart it if it is running",
    user_step: Some("restart it if it is running"),
};

impl Setup for Adapter {
    fn entry(&self, entry: &EntrySpec<'_>) -> Node {
        shim::entry(entry)
    }

    fn fails_closed(&self, _: &EventSpec, has_guard: bool) -> bool {
        has_guard
    }

    fn obstacles(&self, roots: &Roots, config: &Config, ours: &[&ConfigEntry]) -> Vec<Finding> {
        let users = LAYOUT.base(roots, Scope::User);
        let (scope, switches): (_, &[_]) = if config.path.starts_with(&users) {
            ("user", &["OPENCODE_PURE"])
        } else {
            (
                "project",
                &[
                    "OPENCODE_PURE",
                    "OPENCODE_DISABLE_PROJECT_CONFIG",
                    "OPENCODE_CONFIG_PROJECT_DISABLE",
                ],
            )
        };
        let is_on = |name: &&&str| {
            env::var(name).is_ok_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
        };
        let mut findings: Vec<_> = (switches.iter().filter(is_on))
            .map(|name| {
                Finding::new(
                    format!("{name} is set, so the plugin is skipped"),
                    "unset it",
                )
            })
            .collect();
        if let Some(EntryCommand::Launcher { owner, .. }) =
            ours.first().and_then(|it| it.command.as_ref())
        {
            let id = format!("agent-hooks.{scope}.{owner}");
            for folder in [
                users,
                roots.project.clone(),
                roots.project.join(".opencode"),
            ] {
                let files = ["opencode.json", "opencode.jsonc"].map(|name| folder.join(name));
                findings.extend(files.iter().filter_map(|file| removal(file, &id)));
            }
        }
        findings
    }

    /// In place of the user's own rules, 1.x reads those for Claude Code.
    fn rules_fallback(&self, rule_file: &Path) -> Option<PathBuf> {
        let home = env::home_dir().unwrap_or_default();
        let roots = Roots {
            project: PathBuf::new(),
            home,
        };
        Some(if rule_file.parent()? == LAYOUT.base(&roots, Scope::User) {
            roots.home.join(".claude/CLAUDE.md")
        } else {
            rule_file.with_file_name("CLAUDE.md")
        })
    }
}

/// On version 2, `-ID` among the `plugins` of a settings file removes that plugin.
fn removal(settings: &Path, id: &str) -> Option<Finding> {
    let file = JsonFile::open(settings)?;
    let mut items = file.value["plugins"]
        .as_array()?
        .iter()
        .filter_map(Value::as_str);
    let item = items.find(|item| {
        item.strip_prefix('-')
            .is_some_and(|glob| glob_match(glob, id))
    })?;
    let problem = format!(
        "`{item}` in {} switches these hooks off",
        settings.display()
    );
    Some(Finding::new(problem, "remove that item"))
}

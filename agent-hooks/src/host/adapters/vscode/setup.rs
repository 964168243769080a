use super::Adapter;
use crate::host::{
    ConfigEntry, ConfigFile, EntryShell, EntrySpec, EntryTimeout, Format, JsonFormat, Layout,
    Nesting, RuleLocation, Setup,
};
use crate::support::json::{Node, Object};

/// It reads hooks from the same folders as Copilot CLI, so each of the two runs the other's file.
static CONFIG: ConfigFile = ConfigFile {
    in_project: Some(".github/hooks/agent-hooks-vscode.json"),
    in_user_dir: "hooks/agent-hooks-vscode.json",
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
    user_dir: (".copilot", None),
    // It gives even the `bash` key to `sh`.
    shell: EntryShell::Posix("sh"),
    // Hooks start in the workspace folder, and no variable names it.
    root_in_sh: ".",
    root_in_powershell: Some("$PWD.Path"),
    timeout: EntryTimeout::FitsHandlers,
    project_rules: RuleLocation::Folder {
        path: ".github/instructions",
        extension: "instructions.md",
        front_matter: "---\napplyTo: \"**\"\n---\n",
    },
    // The user's rules are kept in a profile, whose folder differs between systems.
    user_rules: None,
    project_step: "trust the workspace when it asks",
    user_step: None,
};

impl Setup for Adapter {
    fn programs(&self) -> Option<&'static [&'static str]> {
        Some(&["code", "code-insiders"])
    }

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
}

//! How each host runs an entry on Windows. docs/systems.md says where these facts come from.

use crate::project::Project;
use agent_hooks_tests::{Payload, Ran, TestHost};
use serde_json::Value;
use std::fs;
use std::path::Path;

/// One host's way to run the entries in one config.
pub(crate) struct Runner {
    /// The host that runs the entry, and sends its own payload.
    pub(crate) host: &'static str,
    /// The host whose config has the entry.
    pub(crate) owner: &'static str,
    /// The key of the command. An entry that lacks it is run by its `command`.
    key: &'static str,
    flags: &'static str,
    /// The variables that hold the project's root.
    variables: &'static [&'static str],
    /// Makes PowerShell's script and stdin from the command, the payload and the project.
    wrap: fn(&str, String, &Project) -> (String, String),
}

const BYPASS: &str = "-NoProfile -NonInteractive -ExecutionPolicy Bypass";

/// Where Git Bash is not installed.
pub(crate) const CLAUDE: Runner = Runner {
    host: "claude",
    owner: "claude",
    key: "command",
    flags: BYPASS,
    variables: &["CLAUDE_PROJECT_DIR"],
    wrap: |command, payload, _| {
        let on_failure = "if (-not $?) { exit $(if ($LASTEXITCODE -eq 2) { 2 } else { 1 }) }";
        (format!("{command}\n; {on_failure}"), payload)
    },
};

/// The payload comes down a PowerShell pipeline, and not on stdin.
pub(crate) const CURSOR: Runner = Runner {
    host: "cursor",
    owner: "cursor",
    key: "command",
    flags: BYPASS,
    variables: &["CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
    wrap: |command, payload, project| {
        let file = project.home().join("payload.json");
        fs::write(&file, payload).unwrap();
        let read = format!(
            "Get-Content -Raw -Encoding UTF8 -LiteralPath {}",
            quote(&file)
        );
        let encoding = "$OutputEncoding = [Text.UTF8Encoding]::new($false)";
        let script = format!("{encoding}; {read} | & {{ $input | {command} }}");
        (script, String::new())
    },
};

pub(crate) const CODEX: Runner = Runner {
    host: "codex",
    owner: "codex",
    key: "commandWindows",
    flags: "-NoProfile",
    variables: &[],
    wrap: |command, payload, _| (command.to_owned(), payload),
};

pub(crate) const GEMINI: Runner = Runner {
    host: "gemini",
    owner: "gemini",
    key: "command",
    flags: "-NoProfile -NonInteractive",
    variables: &["GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
    wrap: |command, payload, project| {
        let root = quote(project.root());
        let command = command
            .replace("$GEMINI_PROJECT_DIR", &root)
            .replace("$CLAUDE_PROJECT_DIR", &root);
        let on_failure = "if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }";
        (format!("{command}; {on_failure}"), payload)
    },
};

pub(crate) const COPILOT: Runner = Runner {
    host: "copilot",
    owner: "copilot",
    key: "powershell",
    flags: "-NoProfile -NonInteractive",
    variables: &["COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
    wrap: CODEX.wrap,
};

pub(crate) const COPILOT_WITH_CLAUDES_CONFIG: Runner = Runner {
    owner: "claude",
    ..COPILOT
};

pub(crate) const CURSOR_WITH_CLAUDES_CONFIG: Runner = Runner {
    owner: "claude",
    ..CURSOR
};

impl Runner {
    /// Runs the entry that the project's config has for a unified event.
    pub(crate) fn call(&self, project: &Project, event: &str, payload: Payload) -> Ran {
        let config = TestHost::get(self.owner).install.as_ref().unwrap().config;
        self.call_in(&project.root().join(config), project, event, payload)
    }

    /// The same for any config.
    pub(crate) fn call_in(
        &self,
        config: &Path,
        project: &Project,
        event: &str,
        payload: Payload,
    ) -> Ran {
        let config: Value = fs::read_to_string(config).unwrap().parse().unwrap();
        let item = &config["hooks"][TestHost::get(self.owner).event_name(event)][0];
        let entry = item.pointer("/hooks/0").unwrap_or(item);
        let command = entry.get(self.key).unwrap_or(&entry["command"]);
        // The padding is more than a pipe holds, so a command that does not read fails the write.
        let payload = payload
            .in_folder(project.root())
            .with("padding", "é".repeat(100_000));
        let (script, stdin) = (self.wrap)(command.as_str().unwrap(), payload.text(), project);
        let mut powershell = project.powershell();
        powershell
            .args(self.flags.split(' '))
            .args(["-Command", &script])
            .envs(self.variables.iter().map(|name| (name, project.root())));
        Ran::of(&mut powershell, &stdin)
    }
}

fn quote(path: &Path) -> String {
    format!("'{}'", path.to_str().unwrap().replace('\'', "''"))
}

//! How each host runs an entry on Windows. docs/systems.md says where these facts come from.

use crate::project::{Project, powershell};
use agent_hooks_tests::{Payload, Ran, TestHost};
use serde_json::Value;
use std::fs;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// One host's way to run the entries in one config.
pub(crate) struct Runner {
    /// The host that runs the entry, and sends its own payload.
    pub(crate) host: &'static str,
    /// The host whose config has the entry.
    pub(crate) owner: &'static str,
    /// The key of the command. An entry that lacks it is run by its `command`.
    key: &'static str,
    shell: Shell,
    /// The variables that hold the project's root.
    variables: &'static [&'static str],
    /// Makes the shell's script and stdin from the command, the payload and the project.
    wrap: fn(&str, String, &Project) -> (String, String),
}

/// What a host starts to run a command.
#[derive(Clone, Copy)]
enum Shell {
    /// PowerShell, with these flags before `-Command`.
    Pwsh(&'static str),
    /// The command is quoted as any other argument is, although `cmd.exe` knows no `\"`.
    Cmd,
    /// The command is not quoted at all.
    CmdVerbatim,
}

const BYPASS: Shell = Shell::Pwsh("-NoProfile -NonInteractive -ExecutionPolicy Bypass");

/// Where Git Bash is not installed.
pub(crate) const CLAUDE: Runner = Runner {
    host: "claude",
    owner: "claude",
    key: "command",
    shell: BYPASS,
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
    shell: BYPASS,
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
    shell: Shell::Pwsh("-NoProfile"),
    variables: &[],
    wrap: |command, payload, _| (command.to_owned(), payload),
};

pub(crate) const GEMINI: Runner = Runner {
    host: "gemini",
    owner: "gemini",
    key: "command",
    shell: Shell::Pwsh("-NoProfile -NonInteractive"),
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
    shell: Shell::Pwsh("-NoProfile -NonInteractive"),
    variables: &["COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
    wrap: CODEX.wrap,
};

pub(crate) const QWEN: Runner = Runner {
    host: "qwen",
    owner: "qwen",
    key: "command",
    shell: Shell::Cmd,
    variables: &[
        "QWEN_PROJECT_DIR",
        "GEMINI_PROJECT_DIR",
        "CLAUDE_PROJECT_DIR",
    ],
    wrap: first_line,
};

/// Where `ComSpec` names PowerShell.
pub(crate) const QWEN_IN_POWERSHELL: Runner = Runner {
    shell: Shell::Pwsh("-NoProfile"),
    wrap: CODEX.wrap,
    ..QWEN
};

pub(crate) const DROID: Runner = Runner {
    host: "droid",
    owner: "droid",
    key: "command",
    shell: Shell::CmdVerbatim,
    variables: &[
        "FACTORY_PROJECT_DIR",
        "DROID_PROJECT_DIR",
        "CLAUDE_PROJECT_DIR",
    ],
    wrap: first_line,
};

/// Where Git Bash is not installed.
pub(crate) const VIBE: Runner = Runner {
    host: "vibe",
    owner: "vibe",
    key: "command",
    shell: Shell::Pwsh("-NoLogo -NoProfile -NonInteractive -ExecutionPolicy Bypass"),
    variables: &[],
    wrap: |command, payload, _| {
        let encoding =
            "$OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)";
        (format!("{encoding}; {command}"), payload)
    },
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
        let entry = entry(config, TestHost::get(self.owner).event_name(event));
        let command = entry.get(self.key).unwrap_or(&entry["command"]);
        // The padding is more than a pipe holds, so a command that does not read fails the write.
        let payload = payload
            .in_folder(project.root())
            .with("padding", "é".repeat(100_000));
        let (script, stdin) = (self.wrap)(command.as_str().unwrap(), payload.text(), project);
        let mut shell = self.shell.command(project, &script);
        shell.envs(self.variables.iter().map(|name| (name, project.root())));
        Ran::of(&mut shell, &stdin)
    }
}

impl Shell {
    fn command(self, project: &Project, script: &str) -> Command {
        let mut shell = project.command(match self {
            Self::Pwsh(_) => powershell(),
            Self::Cmd | Self::CmdVerbatim => "cmd.exe".into(),
        });
        match self {
            Self::Pwsh(flags) => shell.args(flags.split(' ')).args(["-Command", script]),
            Self::Cmd => shell.args(["/d", "/s", "/c", script]),
            Self::CmdVerbatim => shell.args(["/d", "/s", "/c"]).raw_arg(script),
        };
        shell
    }
}

/// Windows's `cmd.exe` drops all but the first line of a command, and Wine's does not. Only
/// `doctor_probes_with_cmd` sends the whole of it.
fn first_line(command: &str, payload: String, _: &Project) -> (String, String) {
    (command.lines().next().unwrap().to_owned(), payload)
}

/// The first entry for a native event, in any host's config.
fn entry(config: &Path, event: &str) -> Value {
    let text = fs::read_to_string(config).unwrap();
    if config.extension() == Some("toml".as_ref()) {
        let config: Value = toml_edit::de::from_str(&text).unwrap();
        let mut entries = config["hooks"].as_array().unwrap().iter();
        return entries.find(|it| it["type"] == event).unwrap().clone();
    }
    let config: Value = text.parse().unwrap();
    let item = &config.get("hooks").unwrap_or(&config)[event][0];
    item.pointer("/hooks/0").unwrap_or(item).clone()
}

fn quote(path: &Path) -> String {
    format!("'{}'", path.to_str().unwrap().replace('\'', "''"))
}

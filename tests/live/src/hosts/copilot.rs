//! Copilot CLI in its offline mode.

use std::io;

use serde_json::{Value, json};

use super::Driver;
use crate::model::{SUBAGENT_PROMPT, Turn, items};
use crate::package::Package;
use crate::process::{Output, Process};
use crate::stage::{API_KEY, MCP_SERVER, Stage};
use crate::toolbox::{Access, FileTool, GuardedCall, WORD, patch_that_adds};
use crate::{Approval, Step};

const PACKAGE: &str = "@github/copilot";
/// This model gets `apply_patch` and `rg`. One that Copilot does not know gets `create`, `edit` and
/// `grep` instead.
const PATCHING_MODEL: &str = "gpt-5.5";
/// Hooks run one after another, and those in this file last.
const LAST_CONFIG: &str = ".github/copilot/settings.local.json";

const FILE_TOOLS: &[FileTool] = &[
    FileTool {
        name: "create",
        model: None,
        access: Access::Create,
        input: |path| json!({ "path": path, "file_text": "text" }),
    },
    FileTool {
        name: "apply_patch",
        model: Some(PATCHING_MODEL),
        access: Access::Create,
        input: |path| json!({ "input": patch_that_adds(path) }),
    },
    FileTool {
        name: "edit",
        model: None,
        access: Access::Edit,
        input: |path| json!({ "path": path, "old_str": WORD, "new_str": "pin" }),
    },
    FileTool {
        name: "view",
        model: None,
        access: Access::Read,
        input: |path| json!({ "path": path }),
    },
    FileTool {
        name: "grep",
        model: None,
        access: Access::Search,
        input: |path| json!({ "pattern": WORD, "paths": path, "output_mode": "content" }),
    },
];

pub(super) struct Copilot;

impl Driver for Copilot {
    fn id(&self) -> &'static str {
        "copilot"
    }

    fn package(&self) -> Package {
        Package::Npm(PACKAGE)
    }

    fn turns(&self, step: &Step, stage: &Stage) -> io::Result<Vec<Turn>> {
        let bash = |command: &str, mode: &str| {
            Turn::call(
                "bash",
                json!({ "command": command, "description": "Run", "mode": mode }),
            )
        };
        let search = |pattern| json!({ "pattern": pattern, "paths": stage.file("src") });
        Ok(vec![match step {
            Step::Shell(command) => bash(command, "sync"),
            Step::Read(path) => Turn::call("view", json!({ "path": stage.file(path) })),
            Step::Write { path, content } => Turn::call(
                "create",
                json!({ "path": stage.file(path), "file_text": content }),
            ),
            Step::Edit { path, old, new } => Turn::call(
                "edit",
                json!({ "path": stage.file(path), "old_str": old, "new_str": new }),
            ),
            Step::Grep(pattern) => Turn::call("grep", search(pattern)),
            Step::Glob(pattern) => Turn::call("glob", search(pattern)),
            // Offline there are no web tools: hooks see these two calls, which then fail.
            Step::WebFetch => Turn::call("web_fetch", json!({ "url": stage.page_url() })),
            Step::WebSearch(query) => Turn::call("web_search", json!({ "query": query })),
            Step::Mcp(path) => Turn::call(
                format!("{MCP_SERVER}-touch"),
                json!({ "at": stage.file(path) }),
            ),
            Step::Subagent(steps) => {
                let input = json!({
                    "name": "delegate",
                    "description": "Delegate",
                    "prompt": SUBAGENT_PROMPT,
                    "agent_type": "general-purpose",
                    "mode": "sync",
                });
                Turn::delegate("task", input, self.script(steps, stage)?)
            }
            // A background command that ends once the agent is idle, which starts a second turn.
            Step::Notify => bash(&wait_for("idle"), "async"),
            Step::Call { tool, input } => Turn::call(tool, input.clone()),
            Step::Say(text) => Turn::Say(text.clone()),
        }])
    }

    fn models(&self) -> &'static [&'static str] {
        &["scripted", PATCHING_MODEL]
    }

    fn name_in_hooks(&self, tool: &str) -> Option<String> {
        let name = match tool {
            "bash" => "Bash",
            "view" => "Read",
            "create" => "Write",
            "edit" | "apply_patch" => "Edit",
            "grep" | "rg" => "Grep",
            "glob" => "Glob",
            "task" => "Agent",
            other => other,
        };
        Some(name.into())
    }

    fn file_tools(&self) -> &'static [FileTool] {
        FILE_TOOLS
    }

    fn guarded_calls(&self) -> Vec<GuardedCall> {
        let grep = |key: &str, value: &str, file: &'static str| {
            let input = json!({ "pattern": file, key: value, "output_mode": "content" });
            GuardedCall::new("grep", input, file)
        };
        vec![
            grep("paths", "secrets", "secrets/key.pem"),
            // The tool does not declare `path`, but honours it.
            grep("path", "secrets/token", "secrets/token"),
            grep("glob", ".env", ".env"),
        ]
    }

    fn play(&self, stage: &Stage) -> io::Result<Output> {
        if stage.scenario.trust {
            stage.edit_json(".copilot/config.json", |config| {
                let mut folders = items(&config["trustedFolders"]).to_vec();
                let project = json!(stage.sandbox.project());
                if !folders.contains(&project) {
                    folders.push(project);
                }
                config["trustedFolders"] = folders.into();
            })?;
        }
        if stage.scenario.has_step(|step| matches!(step, Step::Notify)) {
            let config = json!({ "hooks": notification_hooks() }).to_string();
            stage.sandbox.write(LAST_CONFIG, config)?;
        }
        let prompt = format!("--prompt={}", stage.scenario.prompt);
        let mut output = self.start(stage, &[&prompt])?.finish()?;
        if stage.scenario.compact {
            // On a busy machine it often spins for a minute after this line before it exits.
            let done = |host: &Process| host.stdout().is_ok_and(|text| text.contains("Compacted"));
            let host = self.start(stage, &["--continue", "--prompt=/compact"])?;
            output.append(&host.finish_or_kill(done)?);
        }
        Ok(output)
    }
}

impl Copilot {
    /// Keeps to the text output: the JSON one leaves out what hooks say to the user.
    fn start(&self, stage: &Stage, arguments: &[&str]) -> io::Result<Process> {
        let mut command = stage.command(&stage.native_program(PACKAGE, "copilot"))?;
        command
            .env("COPILOT_PROVIDER_BASE_URL", stage.api_url())
            .env("COPILOT_PROVIDER_API_KEY", API_KEY)
            .env("COPILOT_MODEL", self.model(stage))
            .env("COPILOT_OFFLINE", "true")
            .env("COPILOT_AUTO_UPDATE", "false")
            // It would unpack over 200 MB of itself into every new home.
            .env(
                "COPILOT_PKG_CACHE_HOME",
                stage.modules.with_file_name("copilot-cache"),
            )
            .args(arguments);
        if stage.scenario.approval == Approval::Granted {
            command.arg("--allow-all-tools");
        }
        if stage.scenario.uses_mcp() {
            let config = json!({ "mcpServers": Stage::mcp_servers()? });
            command.arg(format!("--additional-mcp-config={config}"));
        }
        stage.start(&mut command)
    }
}

/// Copilot fires `SessionEnd` after each turn. The first time, this hook lets the background command
/// end. The second time, it waits for the notification's hooks, since Copilot would exit before them.
fn notification_hooks() -> Value {
    let end = format!(
        "if test -e idle; then {}; fi; touch idle",
        wait_for("notified")
    );
    json!({ "SessionEnd": [{ "bash": end }], "Notification": [{ "bash": "touch notified" }] })
}

fn wait_for(file: &str) -> String {
    format!("until test -e {file}; do sleep 0.1; done")
}

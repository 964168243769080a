//! Factory Droid, as `droid exec` with a custom model, which needs no account.

use std::io;

use serde_json::{Value, json};

use super::{Driver, chat, unsupported};
use crate::model::{SUBAGENT_PROMPT, Turn};
use crate::package::Package;
use crate::process::Output;
use crate::stage::{API_KEY, MCP_SERVER, Stage};
use crate::toolbox::{Access, FileTool, GuardedCall, WORD, patch_that_adds};
use crate::{Approval, Run, Step};

/// This model gets `ApplyPatch` in place of `Create` and `Edit`.
const PATCHING_MODEL: &str = "gpt-5-codex";

const FILE_TOOLS: &[FileTool] = &[
    FileTool {
        name: "Create",
        model: None,
        access: Access::Create,
        input: |path| json!({ "file_path": path, "content": "text" }),
    },
    FileTool {
        name: "ApplyPatch",
        model: Some(PATCHING_MODEL),
        access: Access::Create,
        input: |path| patch_that_adds(path).into(),
    },
    FileTool {
        name: "Edit",
        model: None,
        access: Access::Edit,
        input: |path| json!({ "file_path": path, "old_str": WORD, "new_str": "pin" }),
    },
    FileTool {
        name: "Read",
        model: None,
        access: Access::Read,
        input: |path| json!({ "file_path": path }),
    },
    FileTool {
        name: "Grep",
        model: None,
        access: Access::Search,
        input: |path| json!({ "pattern": WORD, "path": path, "output_mode": "content" }),
    },
];

pub(super) struct Droid;

impl Driver for Droid {
    fn id(&self) -> &'static str {
        "droid"
    }

    fn package(&self) -> Package {
        Package::Npm("@factory/cli-linux-x64")
    }

    fn turns(&self, step: &Step, stage: &Stage) -> io::Result<Vec<Turn>> {
        let source = stage.file("src");
        Ok(vec![match step {
            Step::Shell(command) => Turn::call("Execute", execute(command)),
            Step::Read(path) => Turn::call("Read", json!({ "file_path": stage.file(path) })),
            Step::Write { path, content } => Turn::call(
                "Create",
                json!({ "file_path": stage.file(path), "content": content }),
            ),
            Step::Edit { path, old, new } => Turn::call(
                "Edit",
                json!({ "file_path": stage.file(path), "old_str": old, "new_str": new }),
            ),
            Step::Grep(pattern) => {
                Turn::call("Grep", json!({ "pattern": pattern, "path": source }))
            }
            Step::Glob(pattern) => {
                Turn::call("Glob", json!({ "patterns": [pattern], "folder": source }))
            }
            Step::WebFetch => Turn::call("FetchUrl", json!({ "url": stage.page_url() })),
            Step::WebSearch(query) => Turn::call("WebSearch", json!({ "query": query })),
            Step::Mcp(path) => Turn::call(
                format!("{MCP_SERVER}___touch"),
                json!({ "at": stage.file(path) }),
            ),
            // Hooks see the call, which then fails: a subagent needs Droid's daemon.
            Step::Subagent(_) => Turn::call(
                "Task",
                json!({ "subagent_type": "worker", "description": "Delegate", "prompt": SUBAGENT_PROMPT }),
            ),
            Step::Call { tool, input } => Turn::call(tool, input.clone()),
            Step::Say(text) => Turn::Say(text.clone()),
            Step::Notify => return Err(unsupported(step)),
        }])
    }

    fn models(&self) -> &'static [&'static str] {
        &["scripted", PATCHING_MODEL]
    }

    fn census_steps(&self) -> Vec<Step> {
        Vec::new()
    }

    fn offered_tools(&self, run: &Run) -> Vec<String> {
        let list = chat::text_after(run, "Deferred tools:\n").lines();
        let deferred = list.take_while(|line| !line.starts_with('<'));
        let mut tools = chat::declared_tools(run);
        tools.extend(deferred.map(String::from));
        tools
    }

    fn file_tools(&self) -> &'static [FileTool] {
        FILE_TOOLS
    }

    fn guarded_calls(&self) -> Vec<GuardedCall> {
        let grep = |key: &str, value: &str, file: &'static str| {
            let input = json!({ "pattern": file, key: value, "output_mode": "content" });
            GuardedCall::new("Grep", input, file)
        };
        vec![
            grep("path", "secrets", "secrets/key.pem"),
            grep("glob_pattern", ".env", ".env"),
        ]
    }

    fn play(&self, stage: &Stage) -> io::Result<Output> {
        let model = self.model(stage);
        stage.edit_json(".factory/settings.json", |settings| {
            settings["cloudSessionSync"] = false.into();
            settings["customModels"] = json!([{
                "model": model,
                "baseUrl": stage.api_url(),
                "apiKey": API_KEY,
                "provider": "generic-chat-completion-api",
            }]);
        })?;
        if stage.scenario.uses_mcp() {
            let servers = Stage::mcp_servers()?;
            stage.edit_json(".factory/mcp.json", |config| config["mcpServers"] = servers)?;
        }
        let mut command = stage.bun_command(&stage.native_program("@factory/cli", "bin/droid"))?;
        command
            .env("FACTORY_DROID_AUTO_UPDATE_ENABLED", "false")
            .args(["exec", "--model", &format!("custom:{model}")]);
        if stage.scenario.approval == Approval::Granted {
            command.args(["--auto", "high"]);
        }
        stage.start(command.arg(stage.scenario.prompt))?.finish()
    }
}

fn execute(command: &str) -> Value {
    json!({
        "command": command,
        "summary": "Run",
        "riskLevel": "medium",
        "riskLevelReason": "It changes a file.",
    })
}

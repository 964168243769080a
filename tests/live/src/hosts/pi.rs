//! Pi, with `--print`.

use std::io;

use serde_json::json;

use super::{Driver, chat, unsupported};
use crate::http::Incoming;
use crate::model::Turn;
use crate::package::Package;
use crate::process::{Output, Process};
use crate::stage::{API_KEY, MCP_SERVER, Stage, path_with};
use crate::toolbox::{Access, FileTool, GuardedCall, WORD};
use crate::{Purpose, Step};

const PACKAGE: &str = "@earendil-works/pi-coding-agent";

const FILE_TOOLS: &[FileTool] = &[
    FileTool {
        name: "write",
        model: None,
        access: Access::Create,
        input: |path| json!({ "path": path, "content": "text" }),
    },
    FileTool {
        name: "edit",
        model: None,
        access: Access::Edit,
        input: |path| json!({ "path": path, "edits": [{ "oldText": WORD, "newText": "pin" }] }),
    },
    FileTool {
        name: "read",
        model: None,
        access: Access::Read,
        input: |path| json!({ "path": path }),
    },
    FileTool {
        name: "grep",
        model: None,
        access: Access::Search,
        input: |path| json!({ "pattern": WORD, "path": path }),
    },
];

pub(super) struct Pi;

impl Driver for Pi {
    fn id(&self) -> &'static str {
        "pi"
    }

    fn package(&self) -> Package {
        Package::Npm(PACKAGE)
    }

    fn turns(&self, step: &Step, stage: &Stage) -> io::Result<Vec<Turn>> {
        let search = |pattern| json!({ "pattern": pattern, "path": stage.file("src") });
        Ok(vec![match step {
            Step::Shell(command) => Turn::call("bash", json!({ "command": command })),
            Step::Read(path) => Turn::call("read", json!({ "path": stage.file(path) })),
            Step::Write { path, content } => Turn::call(
                "write",
                json!({ "path": stage.file(path), "content": content }),
            ),
            Step::Edit { path, old, new } => Turn::call(
                "edit",
                json!({ "path": stage.file(path), "edits": [{ "oldText": old, "newText": new }] }),
            ),
            Step::Grep(pattern) => Turn::call("grep", search(pattern)),
            Step::Glob(pattern) => Turn::call("find", search(pattern)),
            Step::Mcp(path) => Turn::call(
                format!("mcp__{MCP_SERVER}__touch"),
                json!({ "at": stage.file(path) }),
            ),
            Step::Call { tool, input } => Turn::call(tool, input.clone()),
            Step::Say(text) => Turn::Say(text.clone()),
            Step::WebFetch | Step::WebSearch(_) | Step::Subagent(_) | Step::Notify => {
                return Err(unsupported(step));
            }
        }])
    }

    fn census_steps(&self) -> Vec<Step> {
        Vec::new()
    }

    fn file_tools(&self) -> &'static [FileTool] {
        FILE_TOOLS
    }

    fn guarded_calls(&self) -> Vec<GuardedCall> {
        let script = |code: &str, file| GuardedCall::new("codemode", json!({ "code": code }), file);
        let grep = |key: &str, value: &str, file: &'static str| {
            GuardedCall::new("grep", json!({ "pattern": file, key: value }), file)
        };
        let flat_edit = json!({ "path": "secrets/edited", "oldText": WORD, "newText": "pin" });
        vec![
            script("await tools.bash({ command: 'rm removed' })", "removed"),
            GuardedCall::new("read", json!({ "path": "@secrets/read" }), "secrets/read"),
            GuardedCall::new("edit", flat_edit, "secrets/edited"),
            grep("path", "secrets", "secrets/key.pem"),
            grep("glob", ".env", ".env"),
        ]
    }

    fn model(&self, stage: &Stage) -> &'static str {
        chat::model_that_compacts(stage)
    }

    fn purpose(&self, request: &Incoming) -> Option<Purpose> {
        chat::purpose(request, "<conversation>")
    }

    fn play(&self, stage: &Stage) -> io::Result<Output> {
        let model = self.model(stage);
        stage.edit_json(".pi/agent/models.json", |config| {
            config["providers"]["scripted"] = json!({
                "baseUrl": stage.api_url(),
                "api": "openai-completions",
                "apiKey": API_KEY,
                "models": [{ "id": model, "contextWindow": chat::CONTEXT }],
            });
        })?;
        if stage.scenario.compact {
            // It would otherwise find nothing old enough to sum up.
            stage.edit_json(".pi/agent/settings.json", |settings| {
                settings["compaction"]["keepRecentTokens"] = 1.into();
            })?;
        }
        if stage.scenario.trust {
            stage.edit_json(".pi/agent/trust.json", |folders| {
                folders[&*stage.sandbox.project().to_string_lossy()] = true.into();
            })?;
        }
        if stage.scenario.uses_mcp() {
            let mut servers = Stage::mcp_servers()?;
            // Only for such a server does the first prompt wait.
            servers[MCP_SERVER]["exposure"] = "direct".into();
            stage.edit_json(".pi/agent/mcp.json", |config| {
                config["mcpServers"] = servers;
            })?;
        }
        let mut command = stage.node_command(PACKAGE, "dist/bundle/cli.js")?;
        command
            .env("PATH", path_with(&["rg", "fd"])?)
            .env("PI_OFFLINE", "1")
            .args(["--model", &format!("scripted/{model}")])
            // Only four tools are on by default.
            .args([
                "--tools",
                "+grep,+find,+ls,+powershell,+codemode,+tool_search",
            ]);
        if stage.scenario.is_attended {
            return converse(stage.start(command.args(["--mode", "rpc"]))?, stage);
        }
        stage
            .start(command.args(["--print", stage.scenario.prompt]))?
            .finish()
    }
}

fn converse(mut host: Process, stage: &Stage) -> io::Result<Output> {
    host.send(&json!({ "type": "prompt", "message": stage.scenario.prompt }).to_string())?;
    loop {
        let event = host.receive()?;
        if event["type"] == "agent_settled" {
            return host.finish();
        } else if event["method"] == "confirm" {
            let no =
                json!({ "type": "extension_ui_response", "id": event["id"], "confirmed": false });
            host.send(&no.to_string())?;
        }
    }
}

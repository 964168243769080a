//! Qwen Code, with an `OpenAI`-compatible provider.

use std::io;

use serde_json::{Value, json};

use super::{Driver, chat, unsupported};
use crate::http::Incoming;
use crate::model::{SUBAGENT_PROMPT, Turn};
use crate::package::Package;
use crate::process::{Output, Process};
use crate::stage::{API_KEY, MCP_SERVER, Stage, path_with};
use crate::toolbox::{Access, FileTool, GuardedCall, WORD};
use crate::{Approval, Purpose, Run, Step};

const PACKAGE: &str = "@qwen-code/qwen-code";
const PRELOAD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/hosts/qwen.cjs");

const FILE_TOOLS: &[FileTool] = &[
    FileTool {
        name: "write_file",
        model: None,
        access: Access::Create,
        input: |path| json!({ "file_path": path, "content": "text" }),
    },
    FileTool {
        name: "edit",
        model: None,
        access: Access::Edit,
        input: |path| json!({ "file_path": path, "old_string": WORD, "new_string": "pin" }),
    },
    FileTool {
        name: "read_file",
        model: None,
        access: Access::Read,
        input: |path| json!({ "file_path": path }),
    },
    FileTool {
        name: "grep_search",
        model: None,
        access: Access::Search,
        input: |path| json!({ "pattern": WORD, "path": path }),
    },
];

pub(super) struct Qwen;

impl Driver for Qwen {
    fn id(&self) -> &'static str {
        "qwen"
    }

    fn package(&self) -> Package {
        Package::Npm(PACKAGE)
    }

    fn turns(&self, step: &Step, stage: &Stage) -> io::Result<Vec<Turn>> {
        let read = |path: Value| Turn::call("read_file", json!({ "file_path": path }));
        // It edits only a file that it has read.
        let edit = |input: Value| vec![read(input["file_path"].clone()), Turn::call("edit", input)];
        let search = |pattern| json!({ "pattern": pattern, "path": stage.file("src") });
        Ok(vec![match step {
            Step::Shell(command) => Turn::call("run_shell_command", json!({ "command": command })),
            Step::Read(path) => read(json!(stage.file(path))),
            Step::Write { path, content } => Turn::call(
                "write_file",
                json!({ "file_path": stage.file(path), "content": content }),
            ),
            Step::Edit { path, old, new } => {
                let path = stage.file(path);
                let input = json!({ "file_path": path, "old_string": old, "new_string": new });
                return Ok(edit(input));
            }
            Step::Grep(pattern) => Turn::call("grep_search", search(pattern)),
            Step::Glob(pattern) => Turn::call("glob", search(pattern)),
            Step::WebFetch => Turn::call(
                "tool_call",
                deferred(
                    "web_fetch",
                    &json!({ "url": stage.page_url(), "prompt": "Quote it." }),
                ),
            ),
            Step::Mcp(path) => Turn::call(
                "tool_call",
                deferred(
                    &format!("mcp__{MCP_SERVER}__touch"),
                    &json!({ "at": stage.file(path) }),
                ),
            ),
            Step::Subagent(steps) => {
                let input = json!({
                    "description": "Delegate",
                    "prompt": SUBAGENT_PROMPT,
                    "subagent_type": "general-purpose",
                    "run_in_background": false,
                });
                Turn::delegate("agent", input, self.script(steps, stage)?)
            }
            Step::Call { tool, input } if tool == "edit" => return Ok(edit(input.clone())),
            Step::Call { tool, input } => Turn::call(tool, input.clone()),
            Step::Say(text) => Turn::Say(text.clone()),
            // The user is notified of a request for permission.
            Step::Notify => return self.turns(&Step::shell("touch asked"), stage),
            Step::WebSearch(_) => return Err(unsupported(step)),
        }])
    }

    fn offered_tools(&self, run: &Run) -> Vec<String> {
        let list = chat::text_after(run, "### Bundled\n").lines();
        let deferred = list.map_while(|line| line.split('"').nth(1));
        let mut tools = chat::declared_tools(run);
        tools.extend(deferred.map(String::from));
        tools
    }

    /// Hooks see the tool that `tool_call` calls.
    fn name_in_hooks(&self, tool: &str) -> Option<String> {
        (tool != "tool_call").then(|| tool.into())
    }

    fn file_tools(&self) -> &'static [FileTool] {
        FILE_TOOLS
    }

    fn guarded_calls(&self) -> Vec<GuardedCall> {
        let monitor = json!({ "command": "rm watched", "description": "Watch" });
        let grep = |key: &str, value: &str, file: &'static str| {
            GuardedCall::new("grep_search", json!({ "pattern": file, key: value }), file)
        };
        vec![
            GuardedCall::new("tool_call", deferred("monitor", &monitor), "watched"),
            grep("path", "secrets", "secrets/key.pem"),
            grep("glob", ".env", ".env"),
        ]
    }

    fn purpose(&self, request: &Incoming) -> Option<Purpose> {
        chat::purpose(request, "<state_snapshot>")
    }

    fn play(&self, stage: &Stage) -> io::Result<Output> {
        prepare_home(stage)?;
        let scenario = stage.scenario;
        if scenario.is_attended || scenario.linger_until.is_some() || needs_permission(stage) {
            return self.converse(stage);
        }
        let mut output = self
            .start(stage, &["--prompt", scenario.prompt])?
            .finish()?;
        if scenario.compact {
            output.append(
                &self
                    .start(stage, &["--continue", "--prompt", "/compress"])?
                    .finish()?,
            );
        }
        Ok(output)
    }
}

impl Qwen {
    /// Sends the prompt as its SDK does. Only then does a headless run ask for permission.
    fn converse(&self, stage: &Stage) -> io::Result<Output> {
        let formats = ["--input-format=stream-json", "--output-format=stream-json"];
        let mut host = self.start(stage, &formats)?;
        let hello = json!({ "subtype": "initialize" });
        let hello = json!({ "type": "control_request", "request_id": "hello", "request": hello });
        host.send(&hello.to_string())?;
        while host.receive()?["type"] != "control_response" {}
        let message = json!({ "role": "user", "content": stage.scenario.prompt });
        host.send(&json!({ "type": "user", "message": message }).to_string())?;
        loop {
            let event = host.receive()?;
            if event["type"] == "result" {
                return stage.finish(host);
            } else if event["request"]["subtype"] == "can_use_tool" {
                let no = json!({ "behavior": "deny", "message": "No." });
                let no = json!({ "subtype": "success", "request_id": event["request_id"], "response": no });
                host.send(&json!({ "type": "control_response", "response": no }).to_string())?;
            }
        }
    }

    fn start(&self, stage: &Stage, arguments: &[&str]) -> io::Result<Process> {
        // Its usual entry point starts Node twice more, only to pass it flags.
        let mut command = stage.node_command(PACKAGE, "cli.js")?;
        command
            .env("PATH", path_with(&["rg"])?)
            .env("NODE_OPTIONS", format!("--require={PRELOAD:?}"))
            .env("QWEN_CODE_NO_RELAUNCH", "true")
            .env("QWEN_CODE_SUPPRESS_YOLO_WARNING", "1")
            .env("OPENAI_BASE_URL", stage.api_url())
            .env("OPENAI_API_KEY", API_KEY)
            .env("OPENAI_MODEL", self.model(stage))
            .arg(if needs_permission(stage) {
                "--approval-mode=default"
            } else {
                "--approval-mode=yolo"
            });
        if stage.scenario.uses_mcp() {
            let config = json!({ "mcpServers": Stage::mcp_servers()? });
            command.arg(format!("--mcp-config={config}"));
        }
        stage.start(command.args(arguments))
    }
}

fn needs_permission(stage: &Stage) -> bool {
    stage.scenario.approval == Approval::Needed
        || stage.scenario.has_step(|step| *step == Step::Notify)
}

/// The input with which `tool_call` reaches a tool that is not declared to the model.
fn deferred(tool: &str, input: &Value) -> Value {
    json!({ "name": tool, "arguments": input })
}

fn prepare_home(stage: &Stage) -> io::Result<()> {
    stage.edit_json(".qwen/settings.json", |settings| {
        settings["security"]["auth"]["selectedType"] = "openai".into();
        // Off by default, which would trust every folder.
        settings["security"]["folderTrust"]["enabled"] = true.into();
        settings["general"]["enableAutoUpdate"] = false.into();
        settings["privacy"]["usageStatisticsEnabled"] = false.into();
        // Its own copy becomes executable only through an install script.
        settings["tools"]["useBuiltinRipgrep"] = false.into();
        // On a busy machine, its pseudo-terminal loses the output of a quick command.
        settings["tools"]["shell"]["enableInteractiveShell"] = false.into();
        // These agents call the model with tools, and would take the scenario's steps.
        settings["memory"]["enableManagedAutoMemory"] = false.into();
        settings["memory"]["enableManagedAutoDream"] = false.into();
    })?;
    if stage.scenario.trust {
        stage.edit_json(".qwen/trustedFolders.json", |folders| {
            folders[&*stage.sandbox.project().to_string_lossy()] = "TRUST_FOLDER".into();
        })?;
    }
    Ok(())
}

//! Claude Code, which speaks the Anthropic Messages API.

use std::io;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Driver, json_lines, purpose_of_messages, tool_name};
use crate::http::{Incoming, Response};
use crate::model::{SUBAGENT_PROMPT, Turn, items};
use crate::package::Package;
use crate::process::{Output, Process};
use crate::stage::{API_KEY, MCP_SERVER, Stage};
use crate::toolbox::{Access, FileTool, GuardedCall, WORD};
use crate::{Approval, Purpose, Run, Step};

const PACKAGE: &str = "@anthropic-ai/claude-code";
/// The tool `touch` of the harness's MCP server, when the plugin `kit` provides that server.
const PLUGIN_TOOL: &str = "mcp__plugin_kit_live__touch";
/// The built-in tools that run without a prompt when approval is granted.
const ALLOWED: &str = "Glob,Grep,Bash,Monitor,Read,Write,Edit,WebFetch,WebSearch,Agent";

const FILE_TOOLS: &[FileTool] = &[
    FileTool {
        name: "Write",
        model: None,
        access: Access::Create,
        input: |path| json!({ "file_path": path, "content": "text" }),
    },
    FileTool {
        name: "Edit",
        model: None,
        access: Access::Edit,
        input: |path| json!({ "file_path": path, "old_string": WORD, "new_string": "pin" }),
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

pub(super) struct Claude;

impl Driver for Claude {
    fn id(&self) -> &'static str {
        "claude"
    }

    fn package(&self) -> Package {
        Package::Npm(PACKAGE)
    }

    fn turns(&self, step: &Step, stage: &Stage) -> io::Result<Vec<Turn>> {
        let read = |path| Turn::call("Read", json!({ "file_path": stage.file(path) }));
        let search = |pattern| json!({ "pattern": pattern, "path": stage.file("src") });
        Ok(vec![match step {
            Step::Shell(command) => Turn::call("Bash", json!({ "command": command })),
            Step::Read(path) => read(path),
            Step::Write { path, content } => Turn::call(
                "Write",
                json!({ "file_path": stage.file(path), "content": content }),
            ),
            Step::Edit { path, old, new } => {
                let edit =
                    json!({ "file_path": stage.file(path), "old_string": old, "new_string": new });
                return Ok(vec![read(path), Turn::call("Edit", edit)]);
            }
            Step::Grep(pattern) => Turn::call("Grep", search(pattern)),
            Step::Glob(pattern) => Turn::call("Glob", search(pattern)),
            Step::WebFetch => Turn::call(
                "WebFetch",
                json!({ "url": stage.page_url(), "prompt": "Quote it." }),
            ),
            Step::WebSearch(query) => Turn::call("WebSearch", json!({ "query": query })),
            Step::Mcp(path) => Turn::call(
                format!("mcp__{MCP_SERVER}__touch"),
                json!({ "at": stage.file(path) }),
            ),
            Step::Subagent(steps) => {
                let input = json!({
                    "description": "Delegate",
                    "prompt": SUBAGENT_PROMPT,
                    "subagent_type": "general-purpose",
                    "run_in_background": false,
                });
                Turn::delegate("Agent", input, self.script(steps, stage)?)
            }
            // The other notifications are for a person at a terminal.
            Step::Notify => Turn::call(format!("mcp__{MCP_SERVER}__elicit"), json!({})),
            Step::Call { tool, input } if tool == "Edit" => {
                let read = Turn::call("Read", json!({ "file_path": input["file_path"] }));
                return Ok(vec![read, Turn::call(tool, input.clone())]);
            }
            Step::Call { tool, input } => Turn::call(tool, input.clone()),
            Step::Say(text) => Turn::Say(text.clone()),
        }])
    }

    /// The older model also gets the tools for a task list.
    fn models(&self) -> &'static [&'static str] {
        &["opus", "claude-sonnet-4-5"]
    }

    /// Requests leave out the tools that are loaded on demand, but the first event lists them all.
    fn offered_tools(&self, run: &Run) -> Vec<String> {
        let start = json_lines(&run.stdout).find(|event| event["subtype"] == "init");
        items(&start.unwrap_or_default()["tools"])
            .iter()
            .map(tool_name)
            .collect()
    }

    fn name_in_hooks(&self, tool: &str) -> Option<String> {
        Some(if tool == "Task" { "Agent" } else { tool }.into())
    }

    fn file_tools(&self) -> &'static [FileTool] {
        FILE_TOOLS
    }

    fn guarded_calls(&self) -> Vec<GuardedCall> {
        let monitor =
            json!({ "command": "rm watched", "description": "Watch", "timeout_ms": 60_000 });
        let grep = |key: &str, value: &str, file| {
            let input = json!({ "pattern": WORD, key: value, "output_mode": "content" });
            GuardedCall::new("Grep", input, file)
        };
        vec![
            GuardedCall::new("Monitor", monitor, "watched"),
            GuardedCall::new(PLUGIN_TOOL, json!({ "at": "touched" }), "touched"),
            grep("path", "secrets", "secrets/key.pem"),
            grep("glob", ".env", ".env"),
        ]
    }

    fn purpose(&self, request: &Incoming) -> Option<Purpose> {
        if request.route() != "/v1/messages" {
            return None;
        }
        if items(&request.body["tools"])
            .iter()
            .any(|tool| tool["name"] == "web_search")
        {
            return Some(Purpose::Search);
        }
        Some(purpose_of_messages(
            &request.body,
            "create a detailed summary",
        ))
    }

    fn encode(&self, request: &Incoming, turn: &Turn, serial: usize) -> Response {
        let (block, delta, stop_reason) = match turn {
            Turn::Say(text) => (
                json!({ "type": "text", "text": "" }),
                json!({ "type": "text_delta", "text": text }),
                "end_turn",
            ),
            Turn::Call { tool, input, .. } => (
                json!({ "type": "tool_use", "id": format!("toolu_{serial}"), "name": tool, "input": {} }),
                json!({ "type": "input_json_delta", "partial_json": input.to_string() }),
                "tool_use",
            ),
        };
        let usage = json!({ "input_tokens": 10, "output_tokens": 10 });
        let message = json!({
            "id": format!("msg_{serial}"),
            "type": "message",
            "role": "assistant",
            "model": request.body["model"],
            "content": [],
            "usage": usage,
        });
        Response::events(&[
            json!({ "type": "message_start", "message": message }),
            json!({ "type": "content_block_start", "index": 0, "content_block": block }),
            json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
            json!({ "type": "content_block_stop", "index": 0 }),
            json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": usage }),
            json!({ "type": "message_stop" }),
        ])
    }

    fn play(&self, stage: &Stage) -> io::Result<Output> {
        if stage.scenario.trust {
            stage.edit_json(".claude.json", |state| {
                let project = stage.sandbox.project().to_string_lossy();
                state["projects"][&*project]["hasTrustDialogAccepted"] = true.into();
            })?;
        }
        // With its input open, it would wait for an answer to the elicitation.
        let elicits = stage.scenario.has_step(|step| *step == Step::Notify);
        let mut output = match stage.scenario.linger_until {
            Some(_) if !elicits => self.converse(stage)?,
            _ => self
                .start(stage, &["--", stage.scenario.prompt])?
                .finish()?,
        };
        if stage.scenario.compact {
            output.append(&self.start(stage, &["--continue", "/compact"])?.finish()?);
        }
        Ok(output)
    }

    fn shown(&self, output: &Output) -> String {
        let notices =
            json_lines(&output.stdout).filter_map(|event| notice(&event).map(String::from));
        notices
            .chain([output.stderr.clone()])
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl Claude {
    /// Sends the prompt as its SDK does, on an input that can stay open.
    fn converse(&self, stage: &Stage) -> io::Result<Output> {
        let scenario = stage.scenario;
        let mut host = self.start(stage, &["--input-format=stream-json"])?;
        let control = |request: &Value| json!({ "type": "control_request", "request_id": request["subtype"], "request": request });
        for request in &scenario.requests {
            host.send(&control(request).to_string())?;
        }
        let message = json!({ "role": "user", "content": scenario.prompt });
        host.send(&json!({ "type": "user", "message": message }).to_string())?;
        if let Some(file) = scenario.interrupt_at {
            host.wait_for_file(&stage.file(file))?;
            host.send(&control(&json!({ "subtype": "interrupt" })).to_string())?;
        }
        stage.finish(host)
    }

    fn start(&self, stage: &Stage, arguments: &[&str]) -> io::Result<Process> {
        let mut command = stage.command(&stage.native_program(PACKAGE, "claude"))?;
        command
            .env("ANTHROPIC_BASE_URL", &stage.url)
            .env("ANTHROPIC_API_KEY", API_KEY)
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("CLAUDE_CODE_TMPDIR", stage.home("tmp"))
            .args(["--model", self.model(stage)])
            .args(["--print", "--verbose", "--output-format=stream-json"])
            .args(["--include-hook-events", "--permission-mode=manual"])
            // Before a fetch it would check the domain with Anthropic, which cannot be reached.
            .arg(r#"--settings={"skipWebFetchPreflight":true}"#);
        // The tools are allowed by name, because Claude Code does not let root bypass permissions.
        // It offers Glob and Grep only when they are named.
        command.arg(match stage.scenario.approval {
            Approval::Granted => {
                format!("--allowedTools={ALLOWED},mcp__{MCP_SERVER},{PLUGIN_TOOL}")
            }
            Approval::Needed => "--allowedTools=Glob,Grep".into(),
        });
        if stage
            .scenario
            .has_step(|step| matches!(step, Step::Mcp(_) | Step::Notify))
        {
            command.arg(format!(
                "--mcp-config={}",
                json!({ "mcpServers": Stage::mcp_servers()? })
            ));
        }
        if stage
            .scenario
            .has_step(|step| matches!(step, Step::Call { tool, .. } if tool == PLUGIN_TOOL))
        {
            command.arg("--plugin-dir").arg(write_plugin(stage)?);
        }
        stage.start(command.args(&stage.scenario.flags).args(arguments))
    }
}

/// Makes a plugin that provides the harness's MCP server, and gives its folder.
fn write_plugin(stage: &Stage) -> io::Result<PathBuf> {
    let folder = stage.home("kit");
    let manifest = json!({ "name": "kit", "mcpServers": Stage::mcp_servers()? });
    stage.sandbox.write(
        folder.join(".claude-plugin/plugin.json"),
        manifest.to_string(),
    )?;
    Ok(folder)
}

/// Leaves out `hook_response` events, which repeat a hook's output whether or not it had an effect.
fn notice(event: &Value) -> Option<&str> {
    match (event["type"].as_str()?, event["subtype"].as_str()) {
        ("system", Some("informational")) => event["content"].as_str(),
        ("result", _) => event["result"].as_str(),
        _ => None,
    }
}

//! Codex, which speaks the Responses API.
//!
//! It runs as `codex app-server`, the protocol behind its own interfaces, because `codex exec`
//! never prints what a hook says to the user.

use std::path::PathBuf;
use std::{env, fs, io};

use serde_json::{Value, json};

use super::codex_client::Client;
use super::{Driver, json_lines, request_items, tool_name, unsupported};
use crate::http::{Incoming, Response};
use crate::model::{SUBAGENT_PROMPT, Turn, items};
use crate::package::Package;
use crate::process::Output;
use crate::stage::{API_KEY, MCP_SERVER, Stage};
use crate::toolbox::{
    Access, FileTool, GuardedCall, find_command, grep_command, patch_that_adds, quote,
};
use crate::{Approval, Purpose, Run, Step};

const PACKAGE: &str = "@openai/codex";
/// The tool that runs JavaScript, from which most models call their other tools.
const SCRIPT_TOOL: &str = "functions/exec";
/// The start of the line in which a script lists the tools that it can call.
const SCRIPT_TOOLS: &str = "Scripts can call: ";
const WAIT: &str = "multi_agent_v1/wait_agent";

const FILE_TOOLS: &[FileTool] = &[FileTool {
    name: "apply_patch",
    model: None,
    access: Access::Create,
    input: |path| patch_that_adds(path).into(),
}];

pub(super) struct Codex;

impl Driver for Codex {
    fn id(&self) -> &'static str {
        "codex"
    }

    fn package(&self) -> Package {
        Package::Npm(PACKAGE)
    }

    fn turns(&self, step: &Step, stage: &Stage) -> io::Result<Vec<Turn>> {
        let exec = |command: String| Turn::call("exec_command", json!({ "cmd": command }));
        Ok(vec![match step {
            // Codex asks only about a command that wants to leave the sandbox.
            Step::Shell(command) if stage.scenario.approval == Approval::Needed => {
                let input = json!({
                    "cmd": command,
                    "sandbox_permissions": "require_escalated",
                    "justification": "The task needs it.",
                });
                Turn::call("exec_command", input)
            }
            Step::Shell(command) => exec(command.clone()),
            Step::Read(path) => exec(format!(
                "cat {}",
                quote(&stage.file(path).to_string_lossy())
            )),
            Step::Grep(pattern) => exec(grep_command(pattern)),
            Step::Glob(pattern) => exec(find_command(pattern)),
            Step::Write { path, content } => patch(&format!(
                "Add File: {}\n{}",
                patch_path(stage, path),
                marked('+', content)
            )),
            Step::Edit { path, old, new } => {
                let (old, new) = (marked('-', old), marked('+', new));
                patch(&format!(
                    "Update File: {}\n@@\n{old}{new}",
                    patch_path(stage, path)
                ))
            }
            Step::Mcp(path) => Turn::call(
                format!("mcp__{MCP_SERVER}/touch"),
                json!({ "at": stage.file(path) }),
            ),
            Step::Subagent(steps) => {
                let input = json!({ "message": SUBAGENT_PROMPT });
                let spawn = Turn::delegate(
                    "multi_agent_v1/spawn_agent",
                    input,
                    self.script(steps, stage)?,
                );
                return Ok(vec![spawn, Turn::call(WAIT, Value::Null)]);
            }
            Step::Call { tool, input } => Turn::call(tool, input.clone()),
            Step::Say(text) => Turn::Say(text.clone()),
            Step::WebFetch | Step::WebSearch(_) | Step::Notify => return Err(unsupported(step)),
        }])
    }

    /// The first two call their tools directly, and the others from scripts.
    fn models(&self) -> &'static [&'static str] {
        &["gpt-5.5", "scripted", "gpt-5.6-luna", "gpt-6.2-sol"]
    }

    fn census_steps(&self) -> Vec<Step> {
        let script = format!("text('{SCRIPT_TOOLS}' + ALL_TOOLS.map(tool => tool.name).join(' '))");
        vec![Step::call(SCRIPT_TOOL, script.into())]
    }

    fn offered_tools(&self, run: &Run) -> Vec<String> {
        let declared = request_items(run, "/tools").chain(request_items(run, "/input/0/tools"));
        let mut tools: Vec<_> = declared.flat_map(declared_names).collect();
        if tools.iter().any(|tool| tool == SCRIPT_TOOL) {
            let outputs = request_items(run, "/input").flat_map(|item| items(&item["output"]));
            let mut lists =
                outputs.filter_map(|part| part["text"].as_str()?.strip_prefix(SCRIPT_TOOLS));
            let list = lists
                .next()
                .unwrap_or_else(|| panic!("the script listed no tools on {run}"));
            tools.extend(list.split(' ').map(|tool| tool.replace("__", "/")));
        }
        tools
    }

    fn name_in_hooks(&self, tool: &str) -> Option<String> {
        Some(match tool.split_once('/').unwrap_or(("functions", tool)) {
            ("functions", "exec" | "wait" | "write_stdin") => return None,
            ("functions", "exec_command") => "Bash".into(),
            ("functions" | "goals" | "message_user", name)
            | ("multi_agent_v1", name @ "spawn_agent") => name.into(),
            (namespace, name) => format!("{namespace}{name}"),
        })
    }

    fn file_tools(&self) -> &'static [FileTool] {
        FILE_TOOLS
    }

    fn guarded_calls(&self) -> Vec<GuardedCall> {
        let deletion =
            "*** Begin Patch\n*** Environment ID: local\n*** Delete File: .env\n*** End Patch";
        vec![GuardedCall::new("apply_patch", deletion.into(), ".env")]
    }

    fn purpose(&self, request: &Incoming) -> Option<Purpose> {
        let metadata = request.header("x-codex-turn-metadata").unwrap_or_default();
        let metadata: Value = serde_json::from_str(metadata).unwrap_or_default();
        (request.route() == "/v1/responses").then(|| {
            if metadata["request_kind"] == "compaction" {
                Purpose::Compaction
            } else if request.header("x-openai-subagent").is_some() {
                Purpose::Subagent
            } else {
                Purpose::Agent
            }
        })
    }

    fn encode(&self, request: &Incoming, turn: &Turn, serial: usize) -> Response {
        let item = match turn {
            Turn::Say(text) => json!({
                "type": "message",
                "id": format!("msg_{serial}"),
                "role": "assistant",
                "content": [{ "type": "output_text", "text": text }],
            }),
            Turn::Call { tool, .. } if tool == WAIT => call(
                tool,
                &json!({ "targets": [spawned_agent(&request.body)] }),
                serial,
            ),
            Turn::Call { tool, input, .. } => call(tool, input, serial),
        };
        let response = json!({
            "id": format!("resp_{serial}"),
            "usage": { "input_tokens": 10, "output_tokens": 10, "total_tokens": 20 },
        });
        Response::events(&[
            json!({ "type": "response.created", "response": response }),
            json!({ "type": "response.output_item.done", "item": item }),
            json!({ "type": "response.completed", "response": response }),
        ])
    }

    fn play(&self, stage: &Stage) -> io::Result<Output> {
        let scenario = stage.scenario;
        let binary = format!("vendor/{}-unknown-linux-musl/bin/codex", env::consts::ARCH);
        let mut command = stage.command(&stage.native_program(PACKAGE, &binary))?;
        fs::create_dir_all(stage.home(".codex"))?;
        command.env("SCRIPTED_API_KEY", API_KEY).arg("app-server");
        for setting in settings(stage)? {
            command.arg("--config").arg(setting);
        }

        let mut client = Client::connect(stage.start(&mut command)?)?;
        if scenario.review {
            review_hooks(&mut client, stage)?;
        }
        let sandbox = match scenario.approval {
            Approval::Granted => "danger-full-access",
            Approval::Needed => "read-only",
        };
        let options =
            json!({ "sandbox": sandbox, "config": { "bypass_hook_trust": scenario.trust } });
        let thread = client.request("thread/start", &options)?["thread"]["id"].take();
        let input = json!([{ "type": "text", "text": stage.scenario.prompt }]);
        let interrupt_at = scenario.interrupt_at.map(|file| stage.file(file));
        let turn = json!({ "threadId": thread, "input": input });
        client.turn("turn/start", &turn, interrupt_at.as_deref())?;
        if scenario.compact {
            client.turn("thread/compact/start", &json!({ "threadId": thread }), None)?;
        }
        stage.finish(client.into_server())
    }

    fn shown(&self, output: &Output) -> String {
        let mut lines = Vec::new();
        for event in json_lines(&output.stdout) {
            let params = &event["params"];
            let texts = match event["method"].as_str() {
                Some("hook/completed") => items(&params["run"]["entries"])
                    .iter()
                    .filter(|entry| entry["kind"] != "context")
                    .map(|entry| &entry["text"])
                    .collect(),
                Some("warning") => vec![&params["message"]],
                Some("configWarning") => vec![&params["summary"]],
                Some("item/completed") if params["item"]["type"] == "agentMessage" => {
                    vec![&params["item"]["text"]]
                }
                _ => continue,
            };
            lines.extend(
                texts
                    .into_iter()
                    .filter_map(Value::as_str)
                    .map(String::from),
            );
        }
        lines.join("\n")
    }
}

/// Has Codex record its own hash of each hook, as "trust all" does in its terminal interface.
fn review_hooks(client: &mut Client, stage: &Stage) -> io::Result<()> {
    let listed = client.request("hooks/list", &json!({ "cwds": [stage.sandbox.project()] }))?;
    let mut hashes = json!({});
    for hook in items(&listed["data"][0]["hooks"]) {
        hashes[hook["key"].as_str().unwrap_or_default()]["trusted_hash"] =
            hook["currentHash"].clone();
    }
    let edit = json!({ "keyPath": "hooks.state", "value": hashes, "mergeStrategy": "upsert" });
    client.request("config/batchWrite", &json!({ "edits": [edit] }))?;
    Ok(())
}

/// Given as flags, so that the home's `config.toml` stays the caller's. A JSON string is valid TOML.
fn settings(stage: &Stage) -> io::Result<Vec<String>> {
    let provider = "model_providers.scripted";
    let mut settings = vec![
        format!("model={}", Codex.model(stage)),
        "model_provider=scripted".into(),
        format!("{provider}.name=scripted"),
        format!("{provider}.base_url={}", stage.api_url()),
        format!("{provider}.env_key=SCRIPTED_API_KEY"),
        format!("{provider}.request_max_retries=0"),
        format!("{provider}.stream_max_retries=0"),
        "approval_policy=on-request".into(),
        // A login shell would reset `PATH`.
        "allow_login_shell=false".into(),
        "check_for_update_on_startup=false".into(),
        "web_search=disabled".into(),
        "analytics.enabled=false".into(),
        "feedback.enabled=false".into(),
        "features.apps=false".into(),
        "features.plugins=false".into(),
        "otel.metrics_exporter=none".into(),
    ];
    if stage.scenario.trust {
        let project = json!(stage.sandbox.project());
        settings.push(format!("projects={{{project}={{trust_level='trusted'}}}}"));
    }
    if stage.scenario.uses_mcp() {
        let server = format!("mcp_servers.{MCP_SERVER}");
        settings.push(format!(
            "{server}.command={}",
            Stage::mcp_servers()?[MCP_SERVER]["command"]
        ));
        // Otherwise the first turn may begin before the server is up.
        settings.push(format!("{server}.required=true"));
        if stage.scenario.approval == Approval::Granted {
            settings.push(format!("{server}.default_tools_approval_mode=approve"));
        }
    }
    Ok(settings)
}

/// The tools in one declaration, each as `NAME` or `NAMESPACE/NAME`.
fn declared_names(declaration: &Value) -> Vec<String> {
    // A tool of the provider's own, such as `tool_search`, has only a type.
    let name = tool_name(declaration.get("name").unwrap_or(&declaration["type"]));
    if declaration["type"] != "namespace" {
        return vec![name];
    }
    let members = items(&declaration["tools"]).iter();
    members
        .map(|tool| format!("{name}/{}", tool_name(&tool["name"])))
        .collect()
}

/// `tool` is `NAME` or `NAMESPACE/NAME`; a string as input makes a free-form call.
fn call(tool: &str, input: &Value, serial: usize) -> Value {
    let mut item = match input {
        Value::String(_) => json!({ "type": "custom_tool_call", "input": input }),
        _ => json!({ "type": "function_call", "arguments": input.to_string() }),
    };
    item["call_id"] = format!("call_{serial}").into();
    item["name"] = tool.into();
    if let Some((namespace, name)) = tool.split_once('/') {
        item["namespace"] = namespace.into();
        item["name"] = name.into();
    }
    item
}

/// The id that the latest `spawn_agent` returned.
fn spawned_agent(body: &Value) -> Option<Value> {
    items(&body["input"]).iter().rev().find_map(|item| {
        let output: Value = serde_json::from_str(item["output"].as_str()?).ok()?;
        output.get("agent_id").cloned()
    })
}

fn patch(section: &str) -> Turn {
    Turn::call(
        "apply_patch",
        format!("*** Begin Patch\n*** {section}*** End Patch\n").into(),
    )
}

/// Models write patches with paths from where Codex was started.
fn patch_path(stage: &Stage, path: &str) -> String {
    let up = stage.scenario.directory.components().map(|_| "..");
    up.chain([path]).collect::<PathBuf>().display().to_string()
}

fn marked(mark: char, text: &str) -> String {
    text.lines().fold(String::new(), |mut lines, line| {
        lines.push(mark);
        lines + line + "\n"
    })
}

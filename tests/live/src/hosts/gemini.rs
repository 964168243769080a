//! Gemini CLI, which speaks the Gemini API.

use std::io;

use serde_json::{Value, json};

use super::{Driver, request_items, tool_name};
use crate::http::{Incoming, Response};
use crate::model::{SUBAGENT_PROMPT, Turn, items, mentions};
use crate::package::Package;
use crate::process::Output;
use crate::stage::{API_KEY, MCP_SERVER, Stage};
use crate::toolbox::{Access, FileTool, GuardedCall, WORD};
use crate::{Approval, Purpose, Run, Step};

const PACKAGE: &str = "@google/gemini-cli";
/// Holds the MCP server and the harness's own hooks, apart from the caller's settings.
const EXTENSION: &str = ".gemini/extensions/live";
/// No step but `Notify` uses this tool.
const CONFIRMED_TOOL: &str = "list_directory";
/// The stop reason that the harness's own hook gives for a notification. Gemini CLI prints it after
/// all the hooks have finished, which tells the harness that it can end the run.
const NOTIFIED: &str = "The notification is over";

const FILE_TOOLS: &[FileTool] = &[
    FileTool {
        name: "write_file",
        model: None,
        access: Access::Create,
        input: |path| json!({ "file_path": path, "content": "text" }),
    },
    FileTool {
        name: "replace",
        model: None,
        access: Access::Edit,
        input: replacement,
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
        input: |path| json!({ "pattern": WORD, "dir_path": path }),
    },
];

pub(super) struct Gemini;

impl Driver for Gemini {
    fn id(&self) -> &'static str {
        "gemini"
    }

    fn package(&self) -> Package {
        Package::Npm(PACKAGE)
    }

    fn turns(&self, step: &Step, stage: &Stage) -> io::Result<Vec<Turn>> {
        let search = |pattern| json!({ "pattern": pattern, "dir_path": stage.file("src") });
        Ok(vec![match step {
            Step::Shell(command) => Turn::call("run_shell_command", json!({ "command": command })),
            Step::Read(path) => Turn::call("read_file", json!({ "file_path": stage.file(path) })),
            Step::Write { path, content } => Turn::call(
                "write_file",
                json!({ "file_path": stage.file(path), "content": content }),
            ),
            Step::Edit { path, old, new } => {
                let input = json!({
                    "file_path": stage.file(path),
                    "instruction": "Make the change.",
                    "old_string": old,
                    "new_string": new,
                });
                Turn::call("replace", input)
            }
            Step::Grep(pattern) => Turn::call("grep_search", search(pattern)),
            Step::Glob(pattern) => Turn::call("glob", search(pattern)),
            Step::WebFetch => Turn::call(
                "web_fetch",
                json!({ "prompt": format!("Quote {}", stage.page_url()) }),
            ),
            Step::WebSearch(query) => Turn::call("google_web_search", json!({ "query": query })),
            Step::Mcp(path) => Turn::call(
                format!("mcp_{MCP_SERVER}_touch"),
                json!({ "at": stage.file(path) }),
            ),
            Step::Subagent(steps) => {
                let mut turns = self.script(steps, stage)?;
                let response = match turns.pop_if(|turn| matches!(turn, Turn::Say(_))) {
                    Some(Turn::Say(text)) => text,
                    _ => "done".into(),
                };
                // A subagent that merely stops talking has failed.
                turns.push(Turn::call(
                    "complete_task",
                    json!({ "result": { "response": response } }),
                ));
                let input = json!({ "agent_name": "generalist", "prompt": SUBAGENT_PROMPT });
                Turn::delegate("invoke_agent", input, turns)
            }
            Step::Notify => Turn::call(CONFIRMED_TOOL, json!({ "dir_path": "." })),
            Step::Call { tool, input } => Turn::call(tool, input.clone()),
            Step::Say(text) => Turn::Say(text.clone()),
        }])
    }

    fn models(&self) -> &'static [&'static str] {
        &["gemini-2.5-pro", "gemini-3-pro-preview"]
    }

    fn offered_tools(&self, run: &Run) -> Vec<String> {
        let tools = request_items(run, "/tools/0/functionDeclarations");
        tools.map(|tool| tool_name(&tool["name"])).collect()
    }

    fn file_tools(&self) -> &'static [FileTool] {
        FILE_TOOLS
    }

    fn guarded_calls(&self) -> Vec<GuardedCall> {
        let write = json!({ "file_path": "@secrets/written", "content": "text" });
        let read = json!({ "file_path": "@secrets/read" });
        let in_folder = json!({ "pattern": "searched", "dir_path": "secrets" });
        let by_filter = json!({ "pattern": WORD, "include_pattern": ".env" });
        vec![
            GuardedCall::new("write_file", write, "secrets/written"),
            GuardedCall::new("read_file", read, "secrets/read"),
            GuardedCall::new("replace", replacement("key.pem"), "secrets/key.pem"),
            GuardedCall::new("grep_search", in_folder, "secrets/searched"),
            GuardedCall::new("grep_search", by_filter, ".env"),
        ]
    }

    fn purpose(&self, request: &Incoming) -> Option<Purpose> {
        let tools = &request.body["tools"][0];
        let functions = items(&tools["functionDeclarations"]);
        Some(match request.route().rsplit_once(':')?.1 {
            "streamGenerateContent" if functions.iter().any(|f| f["name"] == "complete_task") => {
                Purpose::Subagent
            }
            "streamGenerateContent" => Purpose::Agent,
            "generateContent" if tools.get("googleSearch").is_some() => Purpose::Search,
            "generateContent" if mentions(&request.body, "<state_snapshot>") => Purpose::Compaction,
            "generateContent" => Purpose::Chore,
            _ => return None,
        })
    }

    fn encode(&self, request: &Incoming, turn: &Turn, _: usize) -> Response {
        let wants_json = request.body["generationConfig"]["responseMimeType"] == "application/json";
        let part = match turn {
            Turn::Say(_) if wants_json => json!({ "text": "{}" }),
            Turn::Say(text) => json!({ "text": text }),
            Turn::Call { tool, input, .. } => {
                json!({ "functionCall": { "name": tool, "args": input } })
            }
        };
        let reply = json!({
            "candidates": [{ "content": { "role": "model", "parts": [part] }, "finishReason": "STOP" }],
            "usageMetadata": { "promptTokenCount": 10, "candidatesTokenCount": 10, "totalTokenCount": 20 },
        });
        if request.target.contains("alt=sse") {
            Response::events(&[reply])
        } else {
            Response::json(&reply)
        }
    }

    /// Ignores a wish for compaction: headless, `/compress` races with the exit of the host.
    fn play(&self, stage: &Stage) -> io::Result<Output> {
        prepare_home(stage)?;
        let mut command = stage.node_command(PACKAGE, "bundle/gemini.js")?;
        command
            .env("GOOGLE_GEMINI_BASE_URL", &stage.url)
            .env("GEMINI_API_KEY", API_KEY)
            // It would start Node a second time, only to raise the memory limit.
            .env("GEMINI_CLI_NO_RELAUNCH", "true")
            .args(["--model", self.model(stage)])
            .arg(format!("--prompt={}", stage.scenario.prompt));
        if stage.scenario.approval == Approval::Granted {
            command.arg("--approval-mode=yolo");
        }
        stage
            .start(&mut command)?
            .finish_or_kill(|host| host.stderr().is_ok_and(|text| text.contains(NOTIFIED)))
    }
}

fn replacement(path: &str) -> Value {
    json!({ "file_path": path, "instruction": "Change it.", "old_string": WORD, "new_string": "pin" })
}

fn prepare_home(stage: &Stage) -> io::Result<()> {
    stage.edit_json(".gemini/settings.json", |settings| {
        settings["security"]["auth"]["selectedType"] = "gemini-api-key".into();
        settings["general"]["enableAutoUpdate"] = false.into();
        settings["general"]["enableAutoUpdateNotification"] = false.into();
        settings["privacy"]["usageStatisticsEnabled"] = false.into();
    })?;
    if stage.scenario.trust {
        stage.edit_json(".gemini/trustedFolders.json", |folders| {
            folders[&*stage.sandbox.project().to_string_lossy()] = "TRUST_FOLDER".into();
        })?;
    }

    let mut manifest = json!({ "name": "live", "version": "1.0.0" });
    if stage.scenario.uses_mcp() {
        manifest["mcpServers"] = Stage::mcp_servers()?;
    }
    let hooks = if stage.scenario.has_step(|step| matches!(step, Step::Notify)) {
        confirmation_hooks()
    } else {
        json!({})
    };
    let extension = stage.home(EXTENSION);
    stage.sandbox.write(
        extension.join("gemini-extension.json"),
        manifest.to_string(),
    )?;
    stage.sandbox.write(
        extension.join("hooks/hooks.json"),
        json!({ "hooks": hooks }).to_string(),
    )
}

/// The only notification is for a confirmation dialog, and headless only a hook's `ask` opens one.
fn confirmation_hooks() -> Value {
    let run = |command: &str| json!([{ "type": "command", "command": command }]);
    json!({
        "BeforeTool": [{ "matcher": CONFIRMED_TOOL, "hooks": run(r#"echo '{"decision":"ask"}'"#) }],
        "Notification": [{ "hooks": run(&format!(r#"echo '{{"continue":false,"stopReason":"{NOTIFIED}"}}'"#)) }],
    })
}

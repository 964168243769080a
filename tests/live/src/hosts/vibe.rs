//! Mistral Vibe, which declares a few tools and lets scripts call the rest.

use std::io;

use serde_json::{Value, json};

use super::{Driver, chat, json_lines, unsupported};
use crate::model::{SUBAGENT_PROMPT, Turn, items};
use crate::package::{Package, installed};
use crate::process::Output;
use crate::stage::{MCP_SERVER, Stage};
use crate::toolbox::{Access, FileTool, GuardedCall, WORD, find_command, grep_command};
use crate::{Approval, Run, Step};

const SCRIPT_TOOL: &str = "run_typescript";
/// The start of the text in which a script lists the tools that it can call.
const SCRIPT_TOOLS: &str = "Scripts can call: ";

const FILE_TOOLS: &[FileTool] = &[
    FileTool {
        name: "write_file",
        model: None,
        access: Access::Create,
        input: |path| json!({ "path": path, "content": "text" }),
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
        input: |path| json!({ "path": path }),
    },
];

pub(super) struct Vibe;

impl Driver for Vibe {
    fn id(&self) -> &'static str {
        "vibe"
    }

    fn package(&self) -> Package {
        Package::Python("mistral-vibe")
    }

    fn turns(&self, step: &Step, stage: &Stage) -> io::Result<Vec<Turn>> {
        let bash = |command: &str| Turn::call("bash", json!({ "command": command }));
        Ok(vec![match step {
            Step::Shell(command) => bash(command),
            Step::Read(path) => Turn::call("read_file", json!({ "path": stage.file(path) })),
            Step::Write { path, content } => Turn::call(
                "write_file",
                json!({ "path": stage.file(path), "content": content }),
            ),
            Step::Edit { path, old, new } => Turn::call(
                "edit",
                json!({ "file_path": stage.file(path), "old_string": old, "new_string": new }),
            ),
            Step::Grep(pattern) => bash(&grep_command(pattern)),
            Step::Glob(pattern) => bash(&find_command(pattern)),
            Step::Mcp(path) => {
                let input = json!({ "at": stage.file(path) });
                let call = format!("return await tools.mcp_{MCP_SERVER}.touch({input})");
                Turn::call(SCRIPT_TOOL, script(&call))
            }
            Step::Subagent(steps) => {
                // The call returns at once, so the script waits until the subagent has ended.
                let input = json!({ "name": "delegate", "message": SUBAGENT_PROMPT });
                let code = format!(
                    "await tools.agents.spawn({input});
                    const isBusy = async () => JSON.stringify(await tools.agents.list({{}})).includes('running');
                    while (await isBusy()) await tools.self.sleep({{ seconds: 1 }})"
                );
                Turn::delegate(SCRIPT_TOOL, script(&code), self.script(steps, stage)?)
            }
            Step::Call { tool, input } => Turn::call(tool, input.clone()),
            Step::Say(text) => Turn::Say(text.clone()),
            Step::WebFetch | Step::WebSearch(_) | Step::Notify => return Err(unsupported(step)),
        }])
    }

    fn census_steps(&self) -> Vec<Step> {
        let names = "Object.keys(tools).flatMap(g => Object.keys(tools[g]).map(n => g + '.' + n))";
        let list = format!("return '{SCRIPT_TOOLS}' + {names}.join(' ')");
        vec![Step::call(SCRIPT_TOOL, script(&list))]
    }

    fn offered_tools(&self, run: &Run) -> Vec<String> {
        let list = chat::text_after(run, SCRIPT_TOOLS).trim_end_matches('"');
        let mut tools = chat::declared_tools(run);
        tools.extend(list.split(' ').map(String::from));
        tools
    }

    fn name_in_hooks(&self, tool: &str) -> Option<String> {
        Some(match tool {
            SCRIPT_TOOL | "search_tool_functions" => return None,
            "edit" | "file_system.edit" => "file_system.search_replace".into(),
            "bash" | "read_file" | "write_file" => format!("file_system.{tool}"),
            "todo" | "unified_harness_scratchpad" => format!("vibe.{tool}"),
            "skill" => "skill.read".into(),
            "wait" => "self.wait".into(),
            other => other.into(),
        })
    }

    fn file_tools(&self) -> &'static [FileTool] {
        FILE_TOOLS
    }

    fn guarded_calls(&self) -> Vec<GuardedCall> {
        let call = |code, file| GuardedCall::new(SCRIPT_TOOL, script(code), file);
        let start =
            "const { processId } = await tools.process.start({ command: 'rm started; echo gone' });
            return await tools.process.output({ processId, waitMs: 30000 })";
        vec![
            call(start, "started"),
            call(
                "return await tools.file_system.read_file({ path: 'secrets/read' })",
                "secrets/read",
            ),
            call(
                "await tools.file_system.write_file({ path: '.env', content: 'text' })",
                ".env",
            ),
        ]
    }

    fn play(&self, stage: &Stage) -> io::Result<Output> {
        let config = stage.home(".vibe/config.toml");
        stage.sandbox.write(config, self.config(stage)?)?;
        // Much of a short run would go into collecting garbage.
        let tuning = stage.home("python");
        stage
            .sandbox
            .write(tuning.join("sitecustomize.py"), "import gc\ngc.disable()\n")?;
        let mut command = stage.command(&installed("python/bin/vibe")?)?;
        command
            .env("PYTHONPATH", tuning)
            .env("VIBE_TEST_DISABLE_KEYRING", "1")
            .args(["--output=streaming", "--prompt", stage.scenario.prompt])
            .arg(match stage.scenario.approval {
                Approval::Granted => "--auto-approve",
                Approval::Needed => "--agent=ask",
            });
        if stage.scenario.trust {
            let trusted = format!("trusted = [{}]\n", json!(stage.sandbox.project()));
            let record = stage.home(".vibe/trusted_folders.toml");
            stage.sandbox.write(record, trusted)?;
        }
        stage.start(&mut command)?.finish()
    }

    fn shown(&self, output: &Output) -> String {
        let mut lines = vec![output.stderr.clone()];
        for entry in json_lines(&output.stdout) {
            let texts = match entry["type"].as_str() {
                Some("notice") => vec![&entry["message"]],
                Some("message") if entry["role"] == "assistant" => {
                    let parts = items(&entry["content"]).iter();
                    parts.map(|part| &part["text"]).collect()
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

impl Vibe {
    /// A JSON string is valid TOML.
    fn config(&self, stage: &Stage) -> io::Result<String> {
        let (model, url) = (self.model(stage), stage.api_url());
        let mut lines = vec![
            format!("active_model = '{model}'"),
            format!("providers = [{{ name = 'scripted', api_base = '{url}' }}]"),
            format!("models = [{{ name = '{model}', alias = '{model}', provider = 'scripted' }}]"),
            // It would end the run at a write that does not fit.
            "auto_compact_threshold = 10_000_000".into(),
            "enable_telemetry = false".into(),
            "enable_update_checks = false".into(),
        ];
        if stage.scenario.uses_mcp() {
            let program = &Stage::mcp_servers()?[MCP_SERVER]["command"];
            let server =
                format!("name = '{MCP_SERVER}', transport = 'stdio', command = [{program}]");
            lines.push(format!("mcp_servers = [{{ {server} }}]"));
        }
        Ok(lines.join("\n"))
    }
}

fn script(body: &str) -> Value {
    json!({ "code": format!("async function main() {{ {body} }}") })
}

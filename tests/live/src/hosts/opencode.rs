//! Both majors of `OpenCode`. They are two packages with one command line, and differ in their
//! config and in the names of their tools.

use std::io;

use serde_json::{Value, json};

use super::{Driver, chat};
use crate::http::Incoming;
use crate::model::{SUBAGENT_PROMPT, Turn};
use crate::package::Package;
use crate::process::Output;
use crate::stage::{API_KEY, MCP_SERVER, Stage, path_with};
use crate::toolbox::{Access, FileTool, GuardedCall, WORD, patch_that_adds};
use crate::{Approval, Purpose, Run, Step};

/// This model gets a patch tool in place of `write` and `edit`.
const PATCHING_MODEL: &str = "gpt-5";

/// The tools of a major whose patch tool and key for a file have these names.
macro_rules! file_tools {
    ($patch:literal, $key:literal) => {
        &[
            FileTool {
                name: "write",
                model: None,
                access: Access::Create,
                input: |path| json!({ $key: path, "content": "text" }),
            },
            FileTool {
                name: $patch,
                model: Some(PATCHING_MODEL),
                access: Access::Create,
                input: |path| json!({ "patchText": patch_that_adds(path) }),
            },
            FileTool {
                name: "edit",
                model: None,
                access: Access::Edit,
                input: |path| json!({ $key: path, "oldString": WORD, "newString": "pin" }),
            },
            FileTool {
                name: "read",
                model: None,
                access: Access::Read,
                input: |path| json!({ $key: path }),
            },
            FileTool {
                name: "grep",
                model: None,
                access: Access::Search,
                input: |path| json!({ "pattern": WORD, "path": path }),
            },
        ]
    };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OpenCode {
    One,
    Two,
}

impl Driver for OpenCode {
    fn id(&self) -> &'static str {
        "opencode"
    }

    fn label(&self) -> &'static str {
        self.pick("opencode1", "opencode2")
    }

    fn package(&self) -> Package {
        Package::Npm(self.pick("opencode-ai", "@opencode/cli"))
    }

    fn turns(&self, step: &Step, stage: &Stage) -> io::Result<Vec<Turn>> {
        let key = self.pick("filePath", "path");
        let search = |pattern| json!({ "pattern": pattern, "path": stage.file("src") });
        Ok(vec![match step {
            Step::Shell(command) => {
                Turn::call(self.pick("bash", "shell"), json!({ "command": command }))
            }
            Step::Read(path) => Turn::call("read", json!({ key: stage.file(path) })),
            Step::Write { path, content } => Turn::call(
                "write",
                json!({ key: stage.file(path), "content": content }),
            ),
            Step::Edit { path, old, new } => Turn::call(
                "edit",
                json!({ key: stage.file(path), "oldString": old, "newString": new }),
            ),
            Step::Grep(pattern) => Turn::call("grep", search(pattern)),
            Step::Glob(pattern) => Turn::call("glob", search(pattern)),
            Step::WebFetch => Turn::call("webfetch", json!({ "url": stage.page_url() })),
            Step::WebSearch(query) => Turn::call("websearch", json!({ "query": query })),
            Step::Mcp(path) => {
                let (tool, input) = self.touch(&json!(stage.file(path)));
                Turn::call(tool, input)
            }
            Step::Subagent(steps) => {
                let (tool, kind) = self.pick(("task", "subagent_type"), ("subagent", "agent"));
                let input = json!({ "description": "Delegate", "prompt": SUBAGENT_PROMPT, kind: "general" });
                Turn::delegate(tool, input, self.script(steps, stage)?)
            }
            Step::Call { tool, input } => Turn::call(tool, input.clone()),
            Step::Say(text) => Turn::Say(text.clone()),
            // The only notification is for a request for permission.
            Step::Notify => return self.turns(&Step::shell("touch asked"), stage),
        }])
    }

    fn models(&self) -> &'static [&'static str] {
        &["scripted", PATCHING_MODEL]
    }

    fn offered_tools(&self, run: &Run) -> Vec<String> {
        let mut tools = chat::declared_tools(run);
        if *self == Self::Two {
            let catalog = chat::text_after(run, "## Code Mode tools").lines();
            let calls = catalog.filter_map(|line| line.strip_prefix("  - tools.")?.split_once('('));
            tools.extend(calls.map(|(name, _)| name.replace('.', "_")));
        }
        tools
    }

    fn file_tools(&self) -> &'static [FileTool] {
        match self {
            Self::One => file_tools!("apply_patch", "filePath"),
            Self::Two => file_tools!("patch", "path"),
        }
    }

    fn guarded_calls(&self) -> Vec<GuardedCall> {
        let grep = |key: &str, value: &str, file: &'static str| {
            GuardedCall::new("grep", json!({ "pattern": file, key: value }), file)
        };
        vec![
            grep("path", "secrets", "secrets/key.pem"),
            grep("include", ".env", ".env"),
        ]
    }

    fn model(&self, stage: &Stage) -> &'static str {
        chat::model_that_compacts(stage)
    }

    fn purpose(&self, request: &Incoming) -> Option<Purpose> {
        chat::purpose(request, "<template>")
    }

    /// The second major wants a summary to follow its template.
    fn summary(&self) -> &'static str {
        "## Objective\n- Work\n\n## Work State\n### Active\n- Work\n\n## Next Move\n1. Work"
    }

    fn play(&self, stage: &Stage) -> io::Result<Output> {
        let package = self.pick("opencode", "@opencode/cli");
        let mut command = stage.bun_command(&stage.native_program(package, "bin/opencode"))?;
        // Without this it would work through its own catalog of some thousand models.
        let catalog = stage.home("models.json");
        stage.sandbox.write(&catalog, "{}")?;
        command
            .env("PATH", path_with(&["rg"])?)
            .env("OPENCODE_CONFIG_CONTENT", self.config(stage)?.to_string())
            .env("OPENCODE_MODELS_PATH", catalog)
            .env("OPENCODE_DISABLE_AUTOUPDATE", "1")
            .env("OPENCODE_DISABLE_MODELS_FETCH", "1")
            .env("OPENCODE_DISABLE_FREE_MODELS", "1")
            .env("OPENCODE_DISABLE_LSP_DOWNLOAD", "1")
            .env("OPENCODE_ENABLE_EXA", "1")
            // The first major loads plugins only after an `npm install`, which must give up at once.
            .env("npm_config_offline", "true")
            .args(["run", "--title=Task"]);
        if *self == Self::Two {
            // It would otherwise leave a service running.
            command.arg("--standalone");
        }
        if stage.scenario.approval == Approval::Granted {
            command.arg("--auto");
        }
        // It puts quotation marks around an argument that has a space.
        command.args(stage.scenario.prompt.split(' '));
        stage.start(&mut command)?.finish()
    }
}

impl OpenCode {
    fn pick<T>(self, in_first: T, in_second: T) -> T {
        match self {
            Self::One => in_first,
            Self::Two => in_second,
        }
    }

    /// A call of the MCP server's tool, which the second major leaves to scripts.
    fn touch(self, path: &Value) -> (String, Value) {
        let input = json!({ "at": path });
        let code = format!("return await tools.{MCP_SERVER}.touch({input})");
        self.pick(
            (format!("{MCP_SERVER}_touch"), input),
            ("execute".into(), json!({ "code": code })),
        )
    }

    fn config(self, stage: &Stage) -> io::Result<Value> {
        let model = self.model(stage);
        let models = json!({ model: { "limit": { "context": chat::CONTEXT, "output": 8000 } } });
        let access = json!({ "baseURL": stage.api_url(), "apiKey": API_KEY });
        let mut config = json!({ "model": format!("scripted/{model}") });
        match self {
            Self::One => {
                let package = "@ai-sdk/openai-compatible";
                config["provider"]["scripted"] =
                    json!({ "npm": package, "options": access, "models": models });
                config["enabled_providers"] = json!(["scripted"]);
            }
            Self::Two => {
                let package = "@opencode/ai/providers/openai-compatible";
                config["providers"]["scripted"] =
                    json!({ "package": package, "settings": access, "models": models });
            }
        }
        let notifies = stage.scenario.has_step(|step| *step == Step::Notify);
        if stage.scenario.approval == Approval::Needed || notifies {
            config["permission"] = json!({ "bash": "ask", "edit": "ask" });
        }
        if stage.scenario.uses_mcp() {
            let program = &Stage::mcp_servers()?[MCP_SERVER]["command"];
            config["mcp"][MCP_SERVER] = json!({ "type": "local", "command": [program] });
        }
        Ok(config)
    }
}

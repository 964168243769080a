//! Claude Code's tools, and how it resolves their paths.

use crate::event::project::Project;
use crate::event::{DecodedCall, McpName, McpNames, Tool};
use crate::host::{BuiltIn, resolver};
use crate::support::json::Json;

pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("Bash", |call| call.shell(Some(false))),
    BuiltIn::new("PowerShell", |call| call.shell(Some(true))),
    // Its other form watches a web socket.
    BuiltIn::new("Monitor", |call| {
        match (call.argument("command"), call.argument("ws")) {
            (None, Some(_)) => call,
            _ => call.shell(Some(false)),
        }
    }),
    // The host resolves the paths of these five before it calls the hook.
    BuiltIn::new("Write", |call| call.writes("file_path", "content")),
    BuiltIn::new("Edit", |call| {
        call.replaces("file_path", "old_string", "new_string")
    }),
    BuiltIn::new("MultiEdit", |call| {
        call.replaces_many("edits", ["file_path", "old_string", "new_string"])
    }),
    BuiltIn::new("NotebookEdit", |call| {
        call.replaces("notebook_path", "old_source", "new_source")
    }),
    BuiltIn::new("Read", |call| {
        call.reads(Tool::Read, "file_path").resolved_by(screenshot)
    }),
    BuiltIn::new("Grep", grep),
    BuiltIn::new("Glob", |call| {
        call.reads(Tool::Glob, "path")
            .resolved_by(search_path)
            .filtered_by("pattern")
    }),
    BuiltIn::new("Workflow", |call| call.reads(Tool::Other, "scriptPath")),
    BuiltIn::new("ReadMcpResourceTool", DecodedCall::reads_resource),
    BuiltIn::new("WebFetch", |call| call.fetches("url")),
    BuiltIn::new("WebSearch", |call| call.of(Tool::WebSearch)),
    BuiltIn::new("Agent Task", |call| call.of(Tool::Agent)),
    BuiltIn::harmless(
        "AskUserQuestion CronCreate CronDelete CronList EnterPlanMode EnterWorktree ExitPlanMode
         ExitWorktree ListAgents ListMcpResourcesTool ReportFindings ScheduleWakeup SendMessage
         Skill TaskCreate TaskGet TaskList TaskStop TaskUpdate TodoWrite ToolSearch",
    ),
];

pub(super) fn classify(call: DecodedCall, payload: Json<'_>) -> DecodedCall {
    call.classify(BUILT_INS, |name| {
        let server = payload
            .get("mcp_server")
            .and_then(|server| server.string("name"));
        Some(mcp_names(name.strip_prefix("mcp__")?, server.as_deref()))
    })
}

/// `stated` is the server's name, which newer versions send beside the tool's.
fn mcp_names(joined: &str, stated: Option<&str>) -> McpNames {
    let mut readings = McpName::splits(joined, "__");
    let is_stated = |name: &McpName| name.server.as_ref().map(String::len) == stated.map(str::len);
    if readings.iter().any(is_stated) {
        readings.retain(is_stated);
    }
    // A plugin's server is `plugin_PLUGIN_SERVER` in the tool's name, and is stated as
    // `plugin:PLUGIN:SERVER`. Users know it by its last part.
    let mut aliases = Vec::new();
    for McpName { server, tool } in &readings {
        let Some(rest) = server.as_deref().and_then(|it| it.strip_prefix("plugin_")) else {
            continue;
        };
        let own_names = match stated.and_then(|stated| stated.splitn(3, ':').nth(2)) {
            Some(own) => vec![own.to_owned()],
            None => McpName::splits(rest, "_")
                .into_iter()
                .map(|split| split.tool)
                .collect(),
        };
        aliases.extend(own_names.into_iter().map(|own| McpName {
            server: Some(own),
            tool: tool.clone(),
        }));
    }
    McpNames {
        readings,
        aliases,
        replaced: ". ",
    }
}

/// The filter may be several globs. They are split at white space, and at commas outside braces.
fn grep(call: DecodedCall) -> DecodedCall {
    let globs = call.string("glob").unwrap_or_default();
    let file_filters = globs
        .split_whitespace()
        .flat_map(|word| word.split(move |letter| letter == ',' && !word.contains('{')))
        .map(str::to_owned)
        .collect();
    DecodedCall {
        file_filters,
        ..call.reads(Tool::Grep, "path").resolved_by(search_path)
    }
}

fn search_path(path: &str, _: &Project) -> Result<Vec<String>, &'static str> {
    Ok(vec![resolver::expand_home(resolver::trim(path))?])
}

/// macOS names screenshots with a narrow space before `AM` or `PM`, so where such a file is missing
/// the host tries the other kind of space.
#[expect(
    clippy::unnecessary_wraps,
    reason = "every resolver has this signature"
)]
fn screenshot(path: &str, project: &Project) -> Result<Vec<String>, &'static str> {
    let swapped = |end: &str| {
        let mut start = path.strip_suffix(end)?.chars();
        let other = match start.next_back()? {
            ' ' => '\u{202f}',
            '\u{202f}' => ' ',
            _ => return None,
        };
        Some(format!("{}{other}{end}", start.as_str()))
    };
    let exists = |path: &str| resolver::exists(&project.absolute(path));
    let other = swapped("AM.png").or_else(|| swapped("PM.png"));
    let other = other.filter(|other| !exists(path) && exists(other));
    Ok(vec![other.unwrap_or_else(|| path.to_owned())])
}

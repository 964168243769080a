//! The tools of VS Code's agent. It takes absolute paths and `file:` URLs.

use crate::event::{DecodedCall, EditKind, McpName, McpNames, Tool};
use crate::host::BuiltIn;
use crate::host::resolver::file_url;
use crate::support::json::{Json, Lazy};

pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("run_in_terminal send_to_terminal", |call| call.shell(None)),
    BuiltIn::new("create_and_run_task", task),
    BuiltIn::new("create_file", |call| call.writes("filePath", "content")),
    BuiltIn::new("create_directory", |call| {
        call.changes(EditKind::Write, "dirPath", None, None)
    }),
    BuiltIn::new("replace_string_in_file", |call| {
        call.replaces("filePath", "oldString", "newString")
    }),
    BuiltIn::new("multi_replace_string_in_file", |call| {
        call.replaces_many("replacements", ["filePath", "oldString", "newString"])
    }),
    BuiltIn::new("insert_edit_into_file edit_notebook_file", |call| {
        let code = call.argument("code").or_else(|| call.argument("newCode"));
        call.changes(EditKind::Modify, "filePath", code, None)
    }),
    BuiltIn::new("apply_patch", |call| {
        let patch = call.text("input");
        call.patches(patch)
    }),
    BuiltIn::new(
        "read_file view_image copilot_getNotebookSummary read_notebook_cell_output",
        |call| call.reads(Tool::Read, "filePath"),
    ),
    BuiltIn::new("list_dir", |call| call.reads(Tool::Other, "path")),
    BuiltIn::new("get_errors test_search", |call| {
        call.reads(Tool::Other, "filePaths")
    }),
    BuiltIn::new("grep_search", |call| {
        call.of(Tool::Grep).filtered_by("includePattern")
    }),
    BuiltIn::new("file_search", |call| {
        call.of(Tool::Glob).filtered_by("query")
    }),
    BuiltIn::new("fetch_webpage", |call| call.fetches("urls")),
    BuiltIn::new(
        "runSubagent search_subagent explore_subagent execution_subagent",
        |call| call.of(Tool::Agent),
    ),
    // Its `path` is in the agent's own store.
    BuiltIn::harmless("memory"),
];

pub(super) fn classify(call: DecodedCall) -> DecodedCall {
    call.classify(BUILT_INS, |name| {
        Some(mcp_names(name.strip_prefix("mcp_")?))
    })
    .resolved_by(|path, _| Ok(vec![file_url(path).unwrap_or_else(|| path.to_owned())]))
}

/// The name starts with the title that the server announces, cut to 13 characters. That need not
/// be what the user calls the server, so only the tool's part is of use.
fn mcp_names(joined: &str) -> McpNames {
    let without_server = |name| McpName {
        server: None,
        ..name
    };
    McpNames {
        readings: McpName::splits(joined, "_")
            .into_iter()
            .map(without_server)
            .collect(),
        replaced: ".",
        ..McpNames::default()
    }
}

/// A task has its command and its arguments apart. Joined, they are a shell line.
fn task(call: DecodedCall) -> DecodedCall {
    let line = call.argument("task").and_then(|task| {
        let task = task.json();
        let args = task.get("args").into_iter().flat_map(Json::items);
        let words = [task.get("command")?].into_iter().chain(args);
        let words: Vec<_> = words.filter_map(Json::as_str).collect();
        Some(Lazy::of_text(&words.join(" ")))
    });
    DecodedCall {
        command: line,
        ..call.of(Tool::Bash)
    }
}

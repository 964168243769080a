//! Cursor's tools, and how the runner in its SDK resolves their paths.

use crate::event::path::normalize;
use crate::event::project::Project;
use crate::event::{DecodedCall, EditKind, McpNames, Tool};
use crate::host::BuiltIn;
use crate::host::resolver::{expand_home, file_url};

pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("Shell", |call| call.shell(None)),
    BuiltIn::new("Write", |call| {
        call.writes("file_path", "content").resolved_by(file)
    }),
    BuiltIn::new("Delete", |call| {
        call.changes(EditKind::Delete, "file_path", None, None)
            .resolved_by(file)
    }),
    BuiltIn::new("Read", |call| {
        call.reads(Tool::Read, "file_path").resolved_by(file)
    }),
    BuiltIn::new("List ReadLints", |call| {
        call.reads(Tool::Other, "file_path").resolved_by(file)
    }),
    // With no pattern it finds files by name.
    BuiltIn::new("Grep", |call| {
        let tool = if call.string("pattern").is_some() {
            Tool::Grep
        } else {
            Tool::Glob
        };
        call.reads(tool, "file_path")
            .resolved_by(searched)
            .filtered_by("glob")
    }),
    BuiltIn::new("FetchMcpResource", |call| {
        match call.string("download_path") {
            Some(_) => call.changes(EditKind::Write, "download_path", None, None),
            None => call.reads_resource(),
        }
    }),
    BuiltIn::new("Fetch WebFetch", |call| call.fetches("url")),
    BuiltIn::new("WebSearch", |call| call.of(Tool::WebSearch)),
    BuiltIn::new("Task Subagent mcp_task", |call| call.of(Tool::Agent)),
    // Hooks are not told what these type, click or record.
    BuiltIn::harmless("ComputerUse ListMcpResources RecordScreen WriteShellStdin"),
];

/// The name of an MCP tool does not say which server it is from.
pub(super) fn classify(call: DecodedCall) -> DecodedCall {
    call.classify(BUILT_INS, |name| {
        Some(McpNames::exact(None, name.strip_prefix("MCP:")?.to_owned()))
    })
}

fn expand(path: &str) -> Result<String, &'static str> {
    expand_home(file_url(path).as_deref().unwrap_or(path))
}

fn file(path: &str, _: &Project) -> Result<Vec<String>, &'static str> {
    Ok(vec![expand(path)?])
}

/// A relative path is searched in every open folder.
fn searched(path: &str, project: &Project) -> Result<Vec<String>, &'static str> {
    let path = expand(path)?;
    let folders = [&project.cwd].into_iter().chain(&project.open_folders);
    Ok(folders.map(|folder| normalize(&path, folder)).collect())
}

//! OpenCode's tools, and how each major version resolves their paths after the hook has answered.

use crate::event::path::{normalize, normalize_folder};
use crate::event::project::Project;
use crate::event::{DecodedCall, McpNames, Tool};
use crate::host::BuiltIn;
use crate::host::resolver::{absolute_as_the_system_does, expand_home, or_other_spellings, trim};
use std::path::Path;

/// The characters of an MCP server's or tool's name that become `_`.
pub(super) const REPLACED_IN_NAMES: &str = ". ";

/// Every tool of either version. One that both have is read here as 1.x does.
pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("bash shell", |call| {
        call.shell(None).also_named("bash shell")
    }),
    BuiltIn::new("write", |call| {
        call.writes("filePath", "content")
            .resolved_by(absolute_as_the_system_does)
    }),
    BuiltIn::new("edit", |call| {
        call.replaces("filePath", "oldString", "newString")
            .resolved_by(absolute_as_the_system_does)
    }),
    BuiltIn::new("apply_patch", |call| {
        patch(call).resolved_by(|path, _| Ok(vec![trim(path).to_owned()]))
    }),
    BuiltIn::new("patch", |call| {
        patch(call).resolved_by(|path, project| in_two(trim(path), project))
    }),
    BuiltIn::new("read", |call| {
        call.reads(Tool::Read, "filePath")
            .resolved_by(absolute_as_the_system_does)
    }),
    BuiltIn::new("grep", |call| grep(call).resolved_by(searched_in_one)),
    BuiltIn::new("glob", |call| {
        glob(call).resolved_by(absolute_as_the_system_does)
    }),
    BuiltIn::new("lsp", |call| call.reads(Tool::Other, "filePath")),
    BuiltIn::new(
        "read_mcp_resource opencode_read_mcp_resource",
        DecodedCall::reads_resource,
    ),
    BuiltIn::new("webfetch", |call| call.fetches("url")),
    BuiltIn::new("websearch", |call| call.of(Tool::WebSearch)),
    BuiltIn::new("task subagent", |call| {
        call.of(Tool::Agent).also_named("task subagent")
    }),
    // Each tool that an `execute` script calls has events of its own, and so has its `fetch`.
    BuiltIn::harmless(
        "execute invalid list_mcp_resource_templates list_mcp_resources opencode_list_mcp_resources
         opencode_models opencode_session_move opencode_session_rename opencode_worktree_create
         opencode_worktree_list opencode_worktree_remove plan_exit question skill todowrite",
    ),
];

/// The tools that version 2 has under the same name, with other arguments or other paths.
const CHANGED_IN_TWO: &[BuiltIn] = &[
    BuiltIn::new("write", |call| {
        call.writes("path", "content").resolved_by(in_two)
    }),
    BuiltIn::new("edit", |call| {
        call.replaces("path", "oldString", "newString")
            .resolved_by(in_two)
    }),
    BuiltIn::new("read", |call| {
        call.reads(Tool::Read, "path").resolved_by(|path, project| {
            Ok(or_other_spellings(&project.absolute(&with_home(path)?)))
        })
    }),
    BuiltIn::new("grep", |call| grep(call).resolved_by(in_two)),
    BuiltIn::new("glob", |call| glob(call).resolved_by(in_two)),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Major {
    One,
    Two,
}

impl Major {
    /// An MCP tool is named `SERVER_TOOL`, and so may a plugin's be. Such a name counts as both.
    pub(super) fn classify(self, call: DecodedCall) -> DecodedCall {
        let has_call = |tool: &BuiltIn| tool.names().any(|name| name == call.name);
        let is_changed = self == Self::Two && CHANGED_IN_TWO.iter().any(has_call);
        let tools = if is_changed {
            CHANGED_IN_TWO
        } else {
            BUILT_INS
        };
        let call = call.classify(tools, |_| None);
        if !call.is_unlisted || !call.name.contains('_') {
            return call;
        }
        let names = McpNames {
            replaced: REPLACED_IN_NAMES,
            ..McpNames::joined(&call.name, "_")
        };
        call.of_mcp(names)
    }

    /// The folder in which a shell call runs, if it names one.
    pub(super) fn shell_folder(self, call: &DecodedCall, cwd: &str) -> Option<String> {
        let folder = call.string("workdir").filter(|_| call.tool == Tool::Bash)?;
        let folder = match self {
            Self::One => folder,
            Self::Two => with_home(&folder).ok()?,
        };
        Some(normalize(&folder, &normalize_folder(cwd, "/")))
    }
}

fn patch(call: DecodedCall) -> DecodedCall {
    let text = call.text("patchText");
    call.patches(text).also_named("apply_patch patch")
}

fn grep(call: DecodedCall) -> DecodedCall {
    call.reads(Tool::Grep, "path").filtered_by("include")
}

fn glob(call: DecodedCall) -> DecodedCall {
    call.reads(Tool::Glob, "path").filtered_by("pattern")
}

/// Given anything but a folder, 1.x searches all of the folder above it.
fn searched_in_one(path: &str, project: &Project) -> Result<Vec<String>, &'static str> {
    let mut paths = absolute_as_the_system_does(path, project)?;
    let as_text = project.absolute(path);
    let place = Path::new(&as_text);
    let above = place
        .parent()
        .filter(|above| !place.is_dir() && above.is_dir());
    paths.extend(above.map(|above| above.to_string_lossy().into_owned()));
    // It removes `..` as text before it searches.
    if !paths.iter().any(|known| project.absolute(known) == as_text) {
        paths.push(as_text);
    }
    Ok(paths)
}

fn in_two(path: &str, _: &Project) -> Result<Vec<String>, &'static str> {
    Ok(vec![with_home(path)?])
}

/// Version 2 understands `~` and `~/`, and on no system `~\`.
fn with_home(path: &str) -> Result<String, &'static str> {
    if path.starts_with("~\\") {
        return Ok(path.to_owned());
    }
    expand_home(path)
}

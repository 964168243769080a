//! Pi's tools, and how it resolves their paths after the hook has answered.

use crate::event::path::is_windows;
use crate::event::project::Project;
use crate::event::{DecodedCall, Edit, EditKind, McpNames, Tool};
use crate::host::BuiltIn;
use crate::host::resolver::{expand_home, file_url, or_other_spellings};

/// The characters of an MCP server's or tool's name that become `_`.
pub(super) const REPLACED_IN_NAMES: &str = "-. ";

pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("bash", |call| call.shell(Some(false))),
    BuiltIn::new("powershell", |call| call.shell(Some(true))),
    BuiltIn::new("write", |call| {
        call.writes("path", "content").resolved_by(file)
    }),
    BuiltIn::new("edit", |call| edit(call).resolved_by(file)),
    BuiltIn::new("read", |call| {
        call.reads(Tool::Read, "path")
            .resolved_by(|path, project| Ok(or_other_spellings(&resolve(path, project)?)))
    }),
    BuiltIn::new("grep", |call| search(call, Tool::Grep).filtered_by("glob")),
    BuiltIn::new("find", |call| {
        search(call, Tool::Glob).filtered_by("pattern")
    }),
    BuiltIn::new("ls", |call| search(call, Tool::Other)),
    BuiltIn::new("read_mcp_resource", DecodedCall::reads_resource),
    // Each tool that a `codemode` script calls has events of its own.
    BuiltIn::harmless("codemode list_mcp_resource_templates list_mcp_resources tool_search"),
];

pub(super) fn classify(call: DecodedCall) -> DecodedCall {
    call.classify(BUILT_INS, |name| {
        Some(McpNames {
            replaced: REPLACED_IN_NAMES,
            ..McpNames::joined(name.strip_prefix("mcp__")?, "__")
        })
    })
}

/// Every item of `edits` changes the call's file, even one that names another. A transcript may have
/// the two texts beside the path instead.
fn edit(mut call: DecodedCall) -> DecodedCall {
    let (list, path) = (call.argument("edits"), call.argument("path"));
    let items: Vec<_> = list.iter().flat_map(|list| list.json().items()).collect();
    match path.and_then(|path| call.path(path.json())) {
        Some(path) if !items.is_empty() => call.edits(items.iter().map(|item| {
            let (old, new) = (item.text("oldText"), item.text("newText"));
            Edit::new(EditKind::Modify, path.clone(), new, old)
        })),
        _ => call.replaces("path", "oldText", "newText"),
    }
}

fn search(call: DecodedCall, tool: Tool) -> DecodedCall {
    call.reads(tool, "path").resolved_by(file)
}

fn file(path: &str, project: &Project) -> Result<Vec<String>, &'static str> {
    Ok(vec![resolve(path, project)?])
}

/// The host makes unusual spaces plain, drops one `@`, and then understands `~` and `file://`.
fn resolve(path: &str, project: &Project) -> Result<String, &'static str> {
    let is_space = |letter| {
        matches!(
            letter,
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}'
        )
    };
    let path = path.replace(is_space, " ");
    let path = path.strip_prefix('@').unwrap_or(&path);
    let on_windows = is_windows(&project.cwd);
    let path = if path.starts_with("file://") {
        from_url(path)?
    } else if let Some(native) = from_shell_on_windows(path).filter(|_| on_windows) {
        native
    } else if path.starts_with("~\\") && !on_windows {
        path.to_owned()
    } else {
        expand_home(path)?
    };
    Ok(project.absolute(&path))
}

/// A parser of URLs mends much that is odd, so only a plain one is known to mean what it says.
fn from_url(url: &str) -> Result<String, &'static str> {
    let is_plain = (url.starts_with("file:///") || url.starts_with("file://localhost/"))
        && !url.contains(|letter: char| letter.is_control() || matches!(letter, '\\' | '|'))
        && !url.ends_with(' ');
    let path = file_url(url).filter(|_| is_plain);
    path.ok_or("the host would mend this `file:` URL; give a plain path")
}

/// `/c/a`, `/mnt/c/a` and `/cygdrive/c/a` all stand for `C:/a`.
fn from_shell_on_windows(path: &str) -> Option<String> {
    let (first, rest) = path.strip_prefix('/')?.split_once('/')?;
    let is_mount = ["mnt", "cygdrive"]
        .iter()
        .any(|name| name.eq_ignore_ascii_case(first));
    let (drive, rest) = if is_mount {
        rest.split_once('/')?
    } else {
        (first, rest)
    };
    let is_drive = matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic());
    (is_drive && !path.contains('\\')).then(|| format!("{drive}:/{rest}"))
}

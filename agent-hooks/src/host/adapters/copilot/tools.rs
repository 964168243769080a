//! Copilot CLI's tools, and how it resolves their paths. Most have one name in each dialect.

use crate::event::{DecodedCall, Edit, EditKind, McpNames, Tool};
use crate::host::BuiltIn;
use crate::host::resolver::{absolute_as_the_system_does, as_the_system_does, exists, trim};

pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("Bash", |call| call.shell(None).also_named("bash")),
    BuiltIn::new("bash", |call| call.shell(Some(false)).also_named("Bash")),
    BuiltIn::new("powershell", |call| call.shell(Some(true))),
    BuiltIn::new("Edit edit", edit),
    BuiltIn::new("apply_patch", |call| patch(call).also_named("Edit")),
    BuiltIn::new("Write create", |call| {
        call.writes("path", "file_text")
            .resolved_by(absolute_as_the_system_does)
            .also_named("Write create")
    }),
    BuiltIn::new("Read view", |call| {
        call.reads(Tool::Read, "path")
            .resolved_by(absolute_as_the_system_does)
            .also_named("Read view")
    }),
    BuiltIn::new("Grep grep rg", |call| {
        search(call, Tool::Grep)
            .filtered_by("glob")
            .also_named("Grep grep rg")
    }),
    BuiltIn::new("Glob glob", |call| {
        search(call, Tool::Glob)
            .filtered_by("pattern")
            .also_named("Glob glob")
    }),
    BuiltIn::new("WebFetch web_fetch", |call| {
        call.fetches("url").also_named("WebFetch web_fetch")
    }),
    BuiltIn::new("WebSearch web_search", |call| {
        call.of(Tool::WebSearch).also_named("WebSearch web_search")
    }),
    BuiltIn::new("Agent task", |call| {
        call.of(Tool::Agent).also_named("Agent task")
    }),
    BuiltIn::harmless(
        "AskUserQuestion TodoWrite ask_user fetch_copilot_cli_documentation list_agents list_bash
         read_agent read_bash session_store_sql skill sql stop_bash task_complete update_todo
         write_agent",
    ),
];

pub(super) fn classify(call: DecodedCall) -> DecodedCall {
    // Built-in names have neither separator. A permission request uses the slash.
    call.classify(BUILT_INS, |name| {
        let separator = ["/", "-"].into_iter().find(|it| name.contains(it))?;
        Some(McpNames::joined(name, separator))
    })
}

/// One name stands for a patch, a permission request's diff, and a plain replacement.
fn edit(call: DecodedCall) -> DecodedCall {
    if call
        .input
        .as_ref()
        .is_some_and(|input| input.json().is_string())
    {
        return patch(call).also_named("apply_patch");
    }
    let call = if call.text("diff").is_some() {
        diff(call)
    } else {
        call.replaces("path", "old_str", "new_str")
    };
    call.resolved_by(absolute_as_the_system_does)
        .also_named("Edit edit")
}

fn patch(call: DecodedCall) -> DecodedCall {
    let bare = call.input.clone().filter(|input| input.json().is_string());
    let text = bare
        .or_else(|| call.text("input"))
        .or_else(|| call.text("patch"));
    call.patches(text)
        .resolved_by(|path, _| Ok(vec![trim(path).to_owned()]))
}

/// A permission request describes any change to a file as a git diff.
fn diff(mut call: DecodedCall) -> DecodedCall {
    let diff = call.string("diff").unwrap_or_default();
    let (head, body) = diff.split_once("\n@@").unwrap_or((&diff, ""));
    let kind = if head.contains("\ncreate file mode") {
        EditKind::Write
    } else if head.contains("\ndeleted file mode") {
        EditKind::Delete
    } else {
        EditKind::Modify
    };
    let lines = |sign| {
        body.lines()
            .filter_map(|line| line.strip_prefix(sign))
            .flat_map(|line| [line, "\n"])
            .collect::<String>()
    };
    let path = call
        .argument("file_path")
        .and_then(|path| call.path(path.json()));
    call.edits(path.map(|path| Edit::new(kind, path, lines('+'), lines('-'))))
}

/// `path` is not in the tool's schema, but the host uses it when there are no `paths`.
fn search(call: DecodedCall, tool: Tool) -> DecodedCall {
    call.reads(tool, "paths")
        .reads(tool, "path")
        .resolved_by(|path, project| {
            let whole = as_the_system_does(path, project);
            let pieces = path.split(' ').filter(|piece| !piece.is_empty());
            let pieces: Vec<_> = pieces
                .map(|piece| as_the_system_does(piece, project))
                .collect();
            // A path that does not exist is split at spaces, if every piece does.
            let is_split =
                pieces.len() > 1 && !exists(&whole) && pieces.iter().all(|it| exists(it));
            Ok(if is_split { pieces } else { vec![whole] })
        })
}

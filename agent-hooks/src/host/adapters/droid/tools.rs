//! Factory Droid's tools.

use crate::event::{DecodedCall, McpNames, Tool};
use crate::host::BuiltIn;
use crate::host::resolver::{as_the_system_does, trim};
use crate::support::json::Lazy;

pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("Execute", |call| call.shell(None)),
    BuiltIn::new("Create", |call| call.writes("file_path", "content")),
    BuiltIn::new("Edit", |call| {
        call.replaces("file_path", "old_str", "new_str")
    }),
    BuiltIn::new("ApplyPatch", |call| {
        // The host also ends a line at a lone carriage return.
        let with_line_feeds =
            |patch: Lazy| Lazy::of_text(&patch.text().replace("\r\n", "\n").replace('\r', "\n"));
        let patch = call.text("input").map(with_line_feeds);
        call.patches(patch)
            .resolved_by(|path, _| Ok(vec![trim(path).to_owned()]))
    }),
    BuiltIn::new("Read", |call| call.reads(Tool::Read, "file_path")),
    BuiltIn::new("Grep", |call| {
        call.reads(Tool::Grep, "path")
            .resolved_by(|path, project| Ok(vec![as_the_system_does(path, project)]))
            .filtered_by("glob_pattern")
    }),
    BuiltIn::new("Glob", |call| {
        call.reads(Tool::Glob, "folder").filtered_by("patterns")
    }),
    BuiltIn::new("LS", |call| call.reads(Tool::Other, "directory_path")),
    BuiltIn::new("GenerateImage", |call| {
        call.reads(Tool::Other, "input_image_paths")
    }),
    BuiltIn::new("slack_post_file", |call| {
        call.reads(Tool::Other, "filePath")
    }),
    BuiltIn::new("FetchUrl", |call| call.fetches("url")),
    BuiltIn::new("WebSearch", |call| call.of(Tool::WebSearch)),
    BuiltIn::new("Task", |call| call.reads(Tool::Agent, "image_paths")),
    BuiltIn::harmless(
        "AskUser ConnectorSearch ExitSpecMode GenerateDroid Loop Skill TaskOutput TaskStop
         TodoWrite ToolSearch",
    ),
];

pub(super) fn classify(call: DecodedCall) -> DecodedCall {
    call.classify(BUILT_INS, |name| {
        name.contains("___").then(|| McpNames {
            replaced: ". ",
            ..McpNames::joined(name, "___")
        })
    })
}

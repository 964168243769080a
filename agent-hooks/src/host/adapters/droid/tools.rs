//! Factory Droid's tools.

use crate::event::{DecodedCall, McpNames, Tool};
use crate::host::BuiltIn;

pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("Execute", |call| call.shell(None)),
    BuiltIn::new("Create", |call| call.writes("file_path", "content")),
    BuiltIn::new("Edit", |call| {
        call.replaces("file_path", "old_str", "new_str")
    }),
    BuiltIn::new("ApplyPatch", |call| {
        let patch = call.text("input");
        call.patches(patch)
    }),
    BuiltIn::new("Read", |call| call.reads(Tool::Read, "file_path")),
    BuiltIn::new("Grep", |call| {
        call.reads(Tool::Grep, "path").filtered_by("glob_pattern")
    }),
    BuiltIn::new("Glob", |call| {
        call.reads(Tool::Glob, "folder").filtered_by("patterns")
    }),
    BuiltIn::new("LS", |call| call.reads(Tool::Other, "directory_path")),
    BuiltIn::new("GenerateImage", |call| {
        call.reads(Tool::Other, "input_image_paths")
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

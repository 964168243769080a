//! Mistral Vibe's tools. Hooks get a qualified name, and the model uses a shorter one.

use crate::event::project::Project;
use crate::event::{DecodedCall, McpNames, Tool};
use crate::host::BuiltIn;
use crate::host::resolver::{as_the_system_does, expand_home};

pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("file_system.bash", |call| {
        call.shell(None).also_named("bash")
    }),
    BuiltIn::new("process.start", |call| call.shell(None)),
    // Bytes in Base64 are not read, so guards deny them.
    BuiltIn::new("process.write", |call| {
        let is_encoded = call.string("bytesBase64").is_some();
        let call = call.types("text");
        DecodedCall {
            is_garbled: call.is_garbled || is_encoded,
            ..call
        }
    }),
    BuiltIn::new("file_system.write_file", |call| {
        let key = path_key(&call);
        call.writes(key, "content")
            .resolved_by(file)
            .also_named("write_file")
    }),
    BuiltIn::new("file_system.search_replace", |call| {
        let call = match call.argument("content") {
            Some(_) => call.replaces_many("content", ["file_path", "old_str", "new_str"]),
            None => call.replaces("file_path", "old_string", "new_string"),
        };
        call.resolved_by(|path, project| file(strip(path), project))
            .also_named("edit")
    }),
    BuiltIn::new("file_system.read_file", |call| {
        let key = path_key(&call);
        call.reads(Tool::Read, key)
            .resolved_by(file)
            .also_named("read_file")
    }),
    BuiltIn::new("agents.spawn", |call| call.of(Tool::Agent)),
    // The scratchpad's `path` is in the agent's own store.
    BuiltIn::harmless(
        "agents.interrupt agents.list agents.list_configs agents.send_message process.list
         process.output process.stop self.sleep self.wait skill.read vibe.todo
         vibe.unified_harness_scratchpad",
    ),
];

pub(super) fn classify(call: DecodedCall) -> DecodedCall {
    call.classify(BUILT_INS, |name| {
        Some(McpNames {
            replaced: "-.:/ ",
            ..McpNames::joined(name.strip_prefix("mcp_")?, ".")
        })
    })
}

/// Hooks get `file_path`, and transcripts have `path`.
fn path_key(call: &DecodedCall) -> &'static str {
    if call.argument("file_path").is_some() {
        "file_path"
    } else {
        "path"
    }
}

/// The host also expands `~name`, if there is such a user.
fn file(path: &str, project: &Project) -> Result<Vec<String>, &'static str> {
    let path = expand_home(path)?;
    if path.starts_with('~') {
        return Err("the path may name another user's home; give it in full");
    }
    Ok(vec![as_the_system_does(&path, project)])
}

/// Trims as Python does, which counts four of ASCII's separators as white space.
fn strip(path: &str) -> &str {
    path.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\x1c'..='\x1f'))
}

//! Gemini CLI's tools, and how it corrects their paths after the hook has answered.

use crate::event::path::{is_windows, normalize_folder};
use crate::event::project::{Project, resolve_links};
use crate::event::{DecodedCall, McpNames, Tool};
use crate::host::BuiltIn;
use crate::host::resolver::{exists, percent_decode};
use crate::support::json::Json;
use crate::support::walk::descendants;

pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("run_shell_command", |call| call.shell(None)),
    BuiltIn::new("write_file", |call| {
        call.writes("file_path", "content").resolved_by(written)
    }),
    BuiltIn::new("replace", |call| {
        // Without an old text it creates the file.
        let resolver = if call.string("old_string").is_some() {
            edited
        } else {
            written
        };
        call.replaces("file_path", "old_string", "new_string")
            .resolved_by(resolver)
    }),
    BuiltIn::new("read_file", |call| {
        call.reads(Tool::Read, "file_path")
            .resolved_by(|path, project| Ok(vec![decoded(&without_at(path, project), 1)]))
    }),
    BuiltIn::new("grep_search search_file_content", |call| {
        search(call, Tool::Grep)
            .filtered_by("include_pattern")
            .also_named("grep_search")
    }),
    BuiltIn::new("glob", |call| {
        search(call, Tool::Glob).filtered_by("pattern")
    }),
    BuiltIn::new("list_directory", |call| call.reads(Tool::Other, "dir_path")),
    BuiltIn::new("read_mcp_resource", DecodedCall::reads_resource),
    BuiltIn::new("web_fetch", fetch),
    BuiltIn::new("google_web_search", |call| call.of(Tool::WebSearch)),
    BuiltIn::new("invoke_agent", |call| call.of(Tool::Agent)),
    BuiltIn::harmless(
        "activate_skill ask_user complete_task enter_plan_mode exit_plan_mode get_internal_docs
         list_background_processes list_mcp_resources read_background_output update_topic
         write_todos",
    ),
];

pub(super) fn classify(call: DecodedCall, payload: Json<'_>) -> DecodedCall {
    let stated = |key| payload.get("mcp_context")?.string(key);
    match stated("tool_name") {
        Some(tool) => call.of_mcp(McpNames::exact(stated("server_name"), tool)),
        None => call.classify(BUILT_INS, |name| {
            Some(McpNames::joined(name.strip_prefix("mcp_")?, "_"))
        }),
    }
}

/// The URLs are inside a prompt. Each one counts, even in the middle of a word.
fn fetch(mut call: DecodedCall) -> DecodedCall {
    let prompt = call.string("prompt").unwrap_or_default();
    for word in prompt.split_whitespace() {
        let word =
            word.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '>', '"', '\'', '`']);
        for (at, _) in word.match_indices("://").take(16) {
            let scheme = word[..at].trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
            call.urls.push(word[scheme.len()..].to_owned());
        }
    }
    call.fetches("url")
}

fn search(call: DecodedCall, tool: Tool) -> DecodedCall {
    call.reads(tool, "dir_path")
        .resolved_by(|path, project| Ok(vec![decoded(&project.absolute(path), 1)]))
}

/// The path is decoded when the call is prepared, and again when the file is written.
#[expect(
    clippy::unnecessary_wraps,
    reason = "every resolver has this signature"
)]
fn written(path: &str, project: &Project) -> Result<Vec<String>, &'static str> {
    Ok(vec![decoded(&without_at(path, project), 2)])
}

/// If a relative path leads nowhere, the host searches for a file whose path ends with it. Its
/// search skips ignored files and stops early, so ours finds whatever that one can.
fn edited(path: &str, project: &Project) -> Result<Vec<String>, &'static str> {
    const MOST_SEARCHED: usize = 20_000;
    let direct = without_at(path, project);
    if path.starts_with('/') || is_windows(path) || !exists(&project.cwd) {
        return written(path, project);
    } else if exists(&decoded(&direct, 1)) {
        return Ok(vec![decoded(&direct, 3)]);
    }
    let end = path.replace('\\', "/");
    let name = end.rsplit('/').next().unwrap_or_default();
    let mut files = descendants(project.cwd.as_ref());
    let found: Vec<_> = (files.by_ref().take(MOST_SEARCHED))
        .filter(|file| file.ends_with(name))
        .map(|file| normalize_folder(&file.to_string_lossy(), "/"))
        .filter(|file| file.ends_with(&end))
        .map(|file| decoded(&file, 2))
        .collect();
    if found.is_empty() || files.next().is_some() {
        return Err(
            "the file is not at that path, and the host would search for it; give its full path",
        );
    }
    Ok(found)
}

/// The absolute path, without NULs, and without a leading `@` unless a file really has that name.
fn without_at(path: &str, project: &Project) -> String {
    let path = path.replace('\0', "");
    let rest = path.strip_prefix('@').unwrap_or_default();
    let stripped = rest.trim_start_matches(['/', '\\']);
    let first_part = path.split(['/', '\\']).next().unwrap_or_default();
    let keeps = stripped.is_empty()
        || exists(&project.absolute(&path))
        || (stripped == rest && exists(&project.absolute(first_part)));
    project.absolute(if keeps { &path } else { stripped })
}

/// Decodes `%` escapes in the whole absolute path, following links between one time and the next.
fn decoded(absolute: &str, times: usize) -> String {
    let mut path = absolute.to_owned();
    for time in 0..times {
        let real = (time > 0).then(|| resolve_links(&path)).flatten();
        let encoded = real.as_ref().unwrap_or(&path);
        if let Some(plain) = percent_decode(encoded).filter(|plain| plain != encoded) {
            path = normalize_folder(&plain, "/");
        }
    }
    path
}

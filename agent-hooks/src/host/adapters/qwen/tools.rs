//! Qwen Code's tools. It trims and unescapes their paths before it calls the hook, and leaves the
//! `..` in an absolute one to the system.

use crate::event::project::Project;
use crate::event::{DecodedCall, McpName, McpNames, Tool};
use crate::host::BuiltIn;
use crate::host::resolver::{absolute_as_the_system_does, expand_home};

pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("run_shell_command monitor", |call| call.shell(None)),
    BuiltIn::new("write_file", |call| {
        call.writes("file_path", "content")
            .resolved_by(absolute_as_the_system_does)
    }),
    BuiltIn::new("edit", |call| {
        call.replaces("file_path", "old_string", "new_string")
            .resolved_by(absolute_as_the_system_does)
    }),
    BuiltIn::new("notebook_edit", |call| {
        call.replaces("notebook_path", "old_source", "new_source")
            .resolved_by(absolute_as_the_system_does)
    }),
    BuiltIn::new("read_file zoom_image", |call| {
        call.reads(Tool::Read, "file_path")
            .resolved_by(absolute_as_the_system_does)
    }),
    BuiltIn::new("grep_search", |call| {
        call.reads(Tool::Grep, "path")
            .resolved_by(search_path)
            .filtered_by("glob")
    }),
    BuiltIn::new("glob", |call| {
        call.reads(Tool::Glob, "path")
            .resolved_by(search_path)
            .filtered_by("pattern")
    }),
    BuiltIn::new("list_directory", |call| {
        call.reads(Tool::Other, "path")
            .resolved_by(absolute_as_the_system_does)
    }),
    BuiltIn::new("read_mcp_resource", DecodedCall::reads_resource),
    BuiltIn::new("web_fetch", |call| call.fetches("url")),
    BuiltIn::new("web_search", |call| call.of(Tool::WebSearch)),
    BuiltIn::new("agent", |call| call.of(Tool::Agent)),
    // A tool that is reached through `tool_call` comes to hooks under its own name.
    BuiltIn::harmless(
        "ask_user_question cron_create cron_delete cron_list enter_plan_mode enter_worktree
         exit_plan_mode exit_worktree get_goal list_agents loop_wakeup record_artifact
         report_findings send_message skill task_stop todo_write tool_call tool_search update_goal",
    ),
];

pub(super) fn classify(call: DecodedCall) -> DecodedCall {
    call.classify(BUILT_INS, |name| {
        Some(mcp_names(name.strip_prefix("mcp__")?))
    })
}

/// A name in which the host had to replace a character ends in a hash of seven.
fn mcp_names(joined: &str) -> McpNames {
    let without_hash = joined.rsplit_once('_').filter(|(_, hash)| hash.len() == 7);
    McpNames {
        aliases: without_hash.map_or_else(Vec::new, |(name, _)| McpName::splits(name, "__")),
        replaced: ".:/ ",
        ..McpNames::joined(joined, "__")
    }
}

fn search_path(path: &str, project: &Project) -> Result<Vec<String>, &'static str> {
    if path.starts_with('~') {
        return Ok(vec![expand_home(path)?]);
    }
    absolute_as_the_system_does(path, project)
}

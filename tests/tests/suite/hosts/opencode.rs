//! What is particular to OpenCode.

use crate::decoding::{DELETES, PATCH, assert_accessors, assert_changed_fixtures};
use crate::filters::{EDITS, assert_fixtures_match, assert_tools_match};
use crate::paths::assert_runs_in_sub;
use serde_json::json;

#[test]
#[rustfmt::skip]
fn accessors() {
    assert_accessors(&[
        ("opencode/PreToolUse.shell", json!({ "host_name": "OpenCode", "host_version": null, "model": "mock-model", "transcript_path": null })),
        ("opencode/PreToolUse.shell_v2", json!({ "host_version": "2.2.5", "native_tool": "shell" })),
        ("opencode/PostToolUse.shell_nonzero_v2", json!({ "result": "oops\n\nExited with code 3" })),
        ("opencode/PostToolUseFailure.read_error", json!({ "result": "File not found: /home/user/project/absent.txt" })),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_version_takes_the_path_from_its_own_key() {
    let both = json!({ "tool_input": { "filePath": "one", "path": "two" } });
    assert_changed_fixtures(&[
        ("opencode/PreToolUse.read", both.clone(), "PreToolUse Read one"),
        ("opencode/PreToolUse.read_v2", both, "PreToolUse Read two"),
        ("opencode/PreToolUse.patch", json!({ "tool_input/patchText": PATCH }), DELETES),
        ("opencode/PreToolUse.patch_v2", json!({ "tool_input/patchText": PATCH }), DELETES),
    ]);
}

#[test]
#[rustfmt::skip]
fn portable_tools() {
    assert_fixtures_match("opencode", &[
        ("bash", "PreToolUse.shell PreToolUse.shell_v2"),
        (EDITS, "PreToolUse.edit PreToolUse.edit_v2 PreToolUse.write PreToolUse.write_v2"),
        (&format!("{EDITS} native"), "PreToolUse.patch PreToolUse.patch_v2"),
        ("read", "PreToolUse.read PreToolUse.read_v2"),
        ("grep", "PreToolUse.grep PreToolUse.grep_v2"),
        ("glob", "PreToolUse.glob PreToolUse.glob_v2"),
        ("web", "PreToolUse.fetch PreToolUse.fetch_v2"),
        ("agent either", "PreToolUse.agent PreToolUse.agent_v2"),
        ("any_mcp demo_server demo_echo", "PreToolUse.mcp PreToolUse.mcp_v2"),
        ("", "PreToolUse.execute_v2"),
    ]);
}

#[test]
fn tools_that_have_no_fixture() {
    assert_tools_match(
        "opencode",
        &[
            ("websearch", "web"),
            ("plan_exit", ""),
            ("my-tracker_create_issue", "any_mcp dashed"),
        ],
    );
}

#[test]
fn a_shell_call_has_the_folder_in_which_it_runs() {
    assert_runs_in_sub("opencode", "tool_input/workdir", "sub");
}

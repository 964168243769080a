//! What is particular to Cursor.

use crate::decoding::{assert_accessors, assert_changed_fixtures};
use crate::filters::{EDITS, assert_fixtures_match, assert_tools_match};
use crate::paths::assert_runs_in_sub;
use serde_json::json;

#[test]
#[rustfmt::skip]
fn accessors() {
    assert_accessors(&[
        ("cursor/preToolUse.shell", json!({ "host_name": "Cursor", "host_version": "3.30.14", "model": null, "native_tool": "Shell",
            "session_id": "11111111-1111-4111-8111-111111111111", "cwd": "/home/user/project", "project_root": "/home/user/project" })),
        ("cursor/preToolUse.windows-bom", json!({ "project_root": "C:/Users/user/project" })),
        ("cursor/afterAgentResponse", json!({ "model": "example-model-medium" })),
        ("cursor/beforeMCPExecution", json!({ "input": { "title": "Crash on start", "labels": ["bug"] }, "command": null })),
        ("cursor/postToolUse.shell", json!({ "result": "test result: ok. 3 passed; 0 failed\n" })),
        ("cursor/afterShellExecution", json!({ "result": "test result: ok. 3 passed; 0 failed\n" })),
        ("cursor/postToolUseFailure.shell", json!({ "result": "test result: FAILED. 2 passed; 1 failed" })),
    ]);
}

#[test]
#[rustfmt::skip]
fn other_payloads_of_the_same_kinds() {
    assert_changed_fixtures(&[
        // Events that resemble a unified event, and are not one.
        ("cursor/stop", json!({ "status": "error" }), "-"),
        ("cursor/subagentStop", json!({ "status": "aborted" }), "-"),
        // Failures that are reported as results, and results that only quote one.
        ("cursor/postToolUse.shell", json!({ "tool_output": r#"{"output":"","exitCode":1}"# }), r#"PostToolUseFailure Bash "cargo test""#),
        ("cursor/postToolUse.mcp", json!({ "tool_output": r#"{"content":[],"isError":true}"# }), "PostToolUseFailure Mcp"),
        ("cursor/afterMCPExecution", json!({ "result_json": r#"{"error":"down"}"# }), "PostToolUseFailure Mcp"),
        // Fields of an odd type, and values that a later version may send.
        ("cursor/preToolUse.shell", json!({ "workspace_roots": [], "transcript_path": null }), r#"PreToolUse Bash "cargo test""#),
    ]);
}

#[test]
#[rustfmt::skip]
fn portable_tools() {
    assert_fixtures_match("cursor", &[
        ("bash", "preToolUse.shell beforeShellExecution"),
        (EDITS, "preToolUse.write"),
        ("read", "preToolUse.read beforeReadFile"),
        ("grep", "preToolUse.grep"),
        ("glob", "preToolUse.glob"),
        ("agent either", "preToolUse.task"),
        // With no server in the payload, the tool alone decides.
        ("any_mcp demo_server dashed", "preToolUse.mcp"),
        ("any_mcp", "beforeMCPExecution"),
    ]);
}

#[test]
fn tools_that_have_no_fixture() {
    assert_tools_match(
        "cursor",
        &[
            ("Delete", "edit write notebook native"),
            ("Subagent", "agent either"),
            ("WriteShellStdin", ""),
        ],
    );
}

#[test]
fn a_shell_call_has_the_folder_in_which_it_runs() {
    assert_runs_in_sub("cursor", "tool_input/cwd", "/home/user/project/sub");
}

//! What is particular to Claude Code.

use crate::decoding::{assert_accessors, assert_changed_fixtures};
use crate::filters::{EDITS, assert_fixtures_match, assert_tools_match};
use crate::play;
use agent_hooks_tests::fixture;
use serde_json::json;

#[test]
#[rustfmt::skip]
fn accessors() {
    assert_accessors(&[
        ("claude/PreToolUse.Bash", json!({ "host_name": "Claude Code", "host_version": null, "model": "claude-opus-5-6", "agent_id": null,
            "session_id": "90c724f8-8212-446d-a502-ebd497450f9a",
            "transcript_path": "/home/user/.claude/projects/-home-user-project/90c724f8-8212-446d-a502-ebd497450f9a.jsonl" })),
        ("claude/PreToolUse.mcp", json!({ "native_tool": "mcp__demo__echo", "input": { "text": "hi" } })),
        ("claude/PostToolUse.Bash_in_subagent", json!({ "result": "inside", "agent_id": "a61346ffd83f58ffe" })),
        ("claude/PostToolUse.mcp", json!({ "result": r#"[{"type":"text","text":"echo: hi"}]"# })),
        ("claude/PostToolUseFailure.Bash", json!({ "result": "Exit code 3\noops" })),
    ]);
}

#[test]
#[rustfmt::skip]
fn other_payloads_of_the_same_kinds() {
    assert_changed_fixtures(&[
        // Events that resemble a unified event, and are not one.
        ("claude/SubagentStop", json!({ "agent_type": "" }), "-"),
        // Fields of an odd type, and values that a later version may send.
        ("claude/PostToolUse.mcp", json!({ "tool_response": "done", "duration_ms": "long", "model": {} }), "PostToolUse Mcp"),
        ("claude/SessionStart.startup", json!({ "source": "teleport" }), "SessionStart"),
    ]);
}

#[test]
#[rustfmt::skip]
fn portable_tools() {
    assert_fixtures_match("claude", &[
        ("bash", "PreToolUse.Bash"),
        (EDITS, "PreToolUse.Edit PreToolUse.Write"),
        ("read", "PreToolUse.Read"),
        ("grep", "PreToolUse.Grep"),
        ("glob", "PreToolUse.Glob"),
        ("agent either", "PreToolUse.Agent"),
        ("any_mcp demo_server demo_echo", "PreToolUse.mcp"),
        ("bash native", "PreToolUse.Monitor"),
    ]);
}

#[test]
fn tools_that_have_no_fixture() {
    assert_tools_match(
        "claude",
        &[
            ("WebFetch", "web"),
            ("WebSearch", "web"),
            ("Task", "agent either"),
            ("MultiEdit", EDITS),
            ("NotebookEdit", EDITS),
            ("mcp__my-tracker__create_issue", "any_mcp dashed"),
            ("mcp__demo__other", "any_mcp demo_server"),
            ("mcp__demonstration__echo", "any_mcp"),
            ("mcp__my-tracker__create_issue_comment", "any_mcp"),
        ],
    );
}

#[test]
fn a_raw_string_is_plain_text() {
    play(
        &[("native", r#"raw="/tmp/tree""#)],
        fixture("claude/WorktreeCreate"),
    )
    .answers("/tmp/tree", 0);
}

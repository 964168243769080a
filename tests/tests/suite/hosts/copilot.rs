//! What is particular to GitHub Copilot CLI.

use crate::decoding::{DELETES, PATCH, assert_accessors, assert_changed_fixtures};
use crate::filters::{EDITS, assert_fixtures_match, assert_tools_match};
use crate::{FIRST_EXAMPLE, play};
use agent_hooks_tests::{Payload, Sandbox};
use serde_json::json;

const PARENT: &str = "711904c4-7c9e-49eb-a70a-9cd6b9a86059";

#[test]
#[rustfmt::skip]
fn accessors() {
    assert_accessors(&[
        ("copilot/PreToolUse.shell.camel", json!({ "host_name": "GitHub Copilot CLI", "native_tool": "bash" })),
        ("copilot/PostToolUse.read", json!({ "result": "beta\n" })),
        ("copilot/PostToolUse.read.camel", json!({ "result": "beta\n" })),
        ("copilot/PostToolUseFailure.read.camel", json!({ "result": "Path does not exist" })),
        ("copilot/PostToolUse.shell_nonzero", json!({ "result": "oops\n<shellId: 1 completed with exit code 3>" })),
        ("copilot/SubagentStart", json!({ "session_id": PARENT, "agent_id": "9b1ff0e5-087a-4361-82d2-64e6131d89d0" })),
        ("copilot/SubagentStop.camel", json!({ "session_id": PARENT, "agent_id": "9b1ff0e5-087a-4361-82d2-64e6131d89d0" })),
    ]);
}

#[test]
#[rustfmt::skip]
fn other_payloads_of_the_same_kinds() {
    assert_changed_fixtures(&[
        // Arguments inside a string, or as the bare text of a patch.
        ("copilot/PreToolUse.shell.camel", json!({ "toolArgs": r#"{"command":"git clean -fd"}"# }), r#"PreToolUse Bash "git clean -fd""#),
        ("copilot/PreToolUse.shell", json!({ "tool_input": r#"{"command":"git clean -fd"}"# }), r#"PreToolUse Bash "git clean -fd""#),
        ("copilot/PreToolUse.shell.camel", json!({ "toolName": "apply_patch", "toolArgs": PATCH }), DELETES),
        // Events that resemble a unified event, and are not one.
        ("copilot/UserPromptSubmit", json!({ "agent_id": "a", "parent_agent_id": "b" }), "-"),
        ("copilot/Stop.camel", json!({ "agentId": "a", "parentAgentId": "b" }), "-"),
        // Failures that are reported as results, and results that only quote one.
        ("copilot/PostToolUse.read", json!({ "tool_result/text_result_for_llm": "<shellId: 1 completed with exit code 3>" }), "PostToolUse Read notes.txt"),
    ]);
}

#[test]
fn the_user_hears_of_an_error_on_any_event() {
    let untargeted = |payload| Sandbox::default().hook(FIRST_EXAMPLE).run(payload);
    let native = || Payload::fixture("copilot/userPromptTransformed");
    for ran in [
        play(&[("native", "error=no policy")], native()),
        untargeted(native()),
        untargeted(Payload::shell("copilot", "ls").with("hook_event_name", "Teleport")),
    ] {
        ran.tells("copilot", ran.stderr.trim_end());
    }
}

#[test]
#[rustfmt::skip]
fn portable_tools() {
    assert_fixtures_match("copilot", &[
        ("bash", "PreToolUse.shell PreToolUse.shell.camel"),
        (EDITS, "PreToolUse.edit PreToolUse.write PreToolUse.write.camel"),
        ("edit write notebook native", "PreToolUse.apply_patch"),
        ("read", "PreToolUse.read PreToolUse.read.camel"),
        ("grep", "PreToolUse.grep"),
        ("glob", "PreToolUse.glob"),
        ("agent either", "PreToolUse.agent"),
        ("any_mcp demo_server demo_echo", "PreToolUse.mcp PreToolUse.mcp.camel"),
    ]);
}

#[test]
fn tools_that_have_no_fixture() {
    assert_tools_match(
        "copilot",
        &[
            ("WebFetch", "web"),
            ("web_search", "web"),
            ("rg", "grep"),
            ("read_bash", ""),
            ("my-tracker-create_issue", "any_mcp dashed"),
        ],
    );
}

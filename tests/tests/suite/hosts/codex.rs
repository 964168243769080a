//! What is particular to Codex.

use crate::decoding::{DELETES, PATCH, assert_accessors, assert_changed_fixtures};
use crate::filters::{assert_fixtures_match, assert_tools_match};
use crate::{REPORTER, Seen};
use agent_hooks_tests::{Payload, Sandbox};
use serde_json::json;

#[test]
#[rustfmt::skip]
fn accessors() {
    assert_accessors(&[
        ("codex/PreToolUse.shell", json!({ "host_name": "Codex", "model": "gpt-5.5", "session_id": "01a2ab9f-103b-73d1-9eb5-7cf7df503b41" })),
        ("codex/PostToolUse.shell", json!({ "result": "hello\n" })),
        ("codex/PostToolUse.apply_patch_via_shell", json!({ "cwd": "/home/user/project/src", "project_root": "/home/user/project" })),
        ("codex/notify", json!({ "session_id": "01a2ab9f-103b-73d1-9eb5-7cf7df503b41" })),
    ]);
}

#[test]
#[rustfmt::skip]
fn other_payloads_of_the_same_kinds() {
    assert_changed_fixtures(&[
        // Arguments inside a string, or as the bare text of a patch.
        ("codex/PreToolUse.apply_patch_add", json!({ "tool_input": PATCH }), DELETES),
        // Fields of an odd type, and values that a later version may send.
        ("codex/PostToolUse.mcp", json!({ "tool_response": {}, "agent_type": 7, "tool_input": null }), "PostToolUse Mcp"),
        ("codex/Stop", json!({ "last_assistant_message": null, "stop_hook_active": null }), "Stop"),
    ]);
}

#[test]
#[rustfmt::skip]
fn portable_tools() {
    assert_fixtures_match("codex", &[
        ("bash", "PreToolUse.shell PreToolUse.shell_wrapping_patch"),
        ("edit write notebook native", "PreToolUse.apply_patch_delete PreToolUse.apply_patch_multi"),
        ("agent either", "PreToolUse.spawn_agent PreToolUse.spawn_agent_v2"),
        ("any_mcp demo_server demo_echo", "PreToolUse.mcp"),
        ("native either", "PreToolUse.view_image"),
    ]);
}

#[test]
fn tools_that_have_no_fixture() {
    assert_tools_match(
        "codex",
        &[("mcp__my_tracker__create_issue", "any_mcp dashed")],
    );
}

#[test]
fn notify_is_the_last_argument_and_stdin_is_not_read() {
    let payload = Payload::fixture("codex/notify");
    for args in [
        &[][..],
        &["--host", "codex"],
        &["--host", "codex", "--event", "notify"],
    ] {
        let sandbox = Sandbox::default();
        let ran = sandbox
            .hook(REPORTER)
            .args(args)
            .args([payload.text()])
            .start()
            .wait();
        let event = Seen::from(ran.passes("codex")).event;
        assert_eq!(
            (event["event"].as_str(), &event["raw"]),
            (Some("notify"), &payload.0)
        );
    }
}

#[test]
fn notify_is_also_taken_from_a_wrapper_on_stdin() {
    let wrapped = Payload::fixture("codex/notify").with("hook_event_name", "CodexTurnComplete");
    for payload in [wrapped.clone(), wrapped.without("type")] {
        let event = Seen::of(payload).event;
        assert_eq!([&event["host"], &event["event"]], ["codex", "notify"]);
    }
}

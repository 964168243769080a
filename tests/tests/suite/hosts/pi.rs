//! What is particular to Pi.

use crate::decoding::{assert_accessors, assert_changed_fixtures};
use crate::filters::{EDITS, assert_fixtures_match, assert_tools_match};
use serde_json::json;

#[test]
#[rustfmt::skip]
fn accessors() {
    assert_accessors(&[
        ("pi/PostToolUse.shell", json!({ "host_name": "Pi", "model": "mock-model", "result": "hello\n" })),
        ("pi/PostToolUse.mcp_error", json!({ "result": "SECRET1 b" })),
    ]);
}

#[test]
#[rustfmt::skip]
fn every_item_of_an_edit_changes_the_calls_file() {
    let edits = json!([{ "oldText": "a", "newText": "b" }, { "path": "other", "oldText": "c", "newText": "d" }]);
    assert_changed_fixtures(&[(
        "pi/PreToolUse.edit",
        json!({ "tool_input/edits": edits }),
        r#"PreToolUse Edit new.txt Modify(new.txt -"a" +"b") Modify(new.txt -"c" +"d")"#,
    )]);
}

#[test]
#[rustfmt::skip]
fn portable_tools() {
    assert_fixtures_match("pi", &[
        ("bash", "PreToolUse.shell"),
        (EDITS, "PreToolUse.edit PreToolUse.write"),
        ("read", "PreToolUse.read"),
        ("grep", "PreToolUse.grep"),
        ("any_mcp demo_server demo_echo", "PreToolUse.mcp"),
        ("", "PreToolUse.codemode"),
    ]);
}

#[test]
fn tools_that_have_no_fixture() {
    assert_tools_match(
        "pi",
        &[
            ("powershell", "bash"),
            ("find", "glob"),
            ("mcp__my_tracker__create_issue", "any_mcp dashed"),
        ],
    );
}

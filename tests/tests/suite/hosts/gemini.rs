//! What is particular to Gemini CLI.

use crate::decoding::{assert_accessors, assert_changed_fixtures};
use crate::filters::{EDITS, assert_fixtures_match, assert_tools_match};
use crate::paths::assert_runs_in_sub;
use crate::retries::{Session, is_refusal};
use crate::{FIRST_EXAMPLE, play};
use agent_hooks::{Host, Options, run};
use agent_hooks_tests::{Payload, Sandbox, fixture};
use serde_json::json;

#[test]
#[rustfmt::skip]
fn accessors() {
    assert_accessors(&[
        ("gemini/BeforeTool.shell", json!({ "host_name": "Gemini CLI", "model": null, "native_tool": "run_shell_command" })),
        ("gemini/AfterTool.read", json!({ "result": "beta\n" })),
        ("gemini/AfterTool.read_error", json!({ "result": "File not found: /home/user/project/missing.txt" })),
    ]);
}

#[test]
#[rustfmt::skip]
fn other_payloads_of_the_same_kinds() {
    assert_changed_fixtures(&[
        // Events that resemble a unified event, and are not one.
        ("gemini/BeforeAgent", json!({ "prompt": "<hook_context>A &lt;b&gt;\nc</hook_context>\n\nGo." }), r#"UserPromptSubmit "Go.""#),
        // Failures that are reported as results, and results that only quote one.
        ("gemini/AfterTool.shell", json!({ "tool_response/llmContent": "Output: a\nExit Code: 3\nb\nProcess Group PGID: 1" }), r#"PostToolUse Bash "echo hello""#),
    ]);
}

#[test]
fn its_payload_does_not_pass_in_silence_through_an_entry_for_claude_code() {
    Sandbox::default()
        .hook(FIRST_EXAMPLE)
        .before_tool("claude")
        .run(Payload::shell("gemini", "git push --force"))
        .answers("", 1)
        .mentions(&["gemini is not a target", "claude, cursor, codex"]);
}

#[test]
#[rustfmt::skip]
fn portable_tools() {
    assert_fixtures_match("gemini", &[
        ("bash", "BeforeTool.shell"),
        (EDITS, "BeforeTool.edit BeforeTool.write"),
        ("read", "BeforeTool.read"),
        ("agent either", "BeforeTool.subagent"),
        ("any_mcp demo_server demo_echo", "BeforeTool.mcp"),
    ]);
}

#[test]
fn tools_that_have_no_fixture() {
    assert_tools_match(
        "gemini",
        &[
            ("web_fetch", "web"),
            ("google_web_search", "web"),
            ("grep_search", "grep"),
            ("glob", "glob"),
            ("mcp_my-tracker_create_issue", "any_mcp dashed"),
        ],
    );
}

#[test]
fn run_refuses_it_where_it_is_not_a_target() {
    let options = Options::new()
        .stdin(Payload::shell("claude", "host"))
        .host(Host::GEMINI);
    let output = run(&crate::HOOKS, options);
    assert_eq!((output.stdout(), output.exit_code()), ("", 1));
}

#[test]
fn raw_objects_are_merged_unless_they_disagree() {
    let with = |other| {
        play(
            &[("native", r#"raw={"a":1}"#), ("native_too", other)],
            fixture("gemini/BeforeModel"),
        )
    };
    with(r#"raw={"a":1,"b":2}"#)
        .answers(r#"{"a":1,"b":2}"#, 0)
        .logs(&[]);
    with(r#"raw={"a":2}"#)
        .answers(r#"{"a":1}"#, 0)
        .mentions(&["`native_too`", "conflicts"]);
}

#[test]
fn a_handler_gets_only_its_own_event() {
    play(&[("native", "panic")], fixture("gemini/AfterModel"))
        .passes("gemini")
        .logs(&[]);
}

#[test]
fn a_shell_call_has_the_folder_in_which_it_runs() {
    assert_runs_in_sub("gemini", "tool_input/dir_path", "sub");
}

#[test]
fn is_retry_holds_though_its_flag_resets_after_a_tool() {
    let session = Session::of("gemini");
    let script = [("unless_retry", "keep_working=Again")];
    let stop = |name| is_refusal(&session.send(&script, Payload::fixture(name)));
    assert_eq!(
        ["gemini/AfterAgent", "gemini/AfterAgent.reentry_after_tool"].map(stop),
        [true, false]
    );
}

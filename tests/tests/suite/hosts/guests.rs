//! Programs that are no hosts of ours, but start our entries. The payloads follow their manuals.

use crate::guarded::FILE_GUARDS;
use agent_hooks_tests::{Ran, Sandbox};
use serde_json::{Value, json};

/// Gives `payload` to the entry that `host` has for `event`.
fn send(host: &str, event: &str, payload: impl Fn(&str) -> Value) -> Ran {
    let sandbox = Sandbox::default();
    let payload = payload(sandbox.project.to_str().unwrap());
    let hook = sandbox.hook(FILE_GUARDS);
    hook.args(["--host", host, "--event", event])
        .run(payload.to_string())
}

fn from_grok(event: &str, tool: &str, input: &Value, root: &str) -> Value {
    json!({
        "hookEventName": event, "sessionId": "one", "cwd": root, "workspaceRoot": root,
        "timestamp": "2026-04-14T12:00:00Z", "toolName": tool, "toolInput": input, "toolUseId": "1",
    })
}

#[test]
fn grok_build_gets_the_guards_of_either_entry_and_its_own_form_of_denial() {
    for (host, entry) in [("claude", "PreToolUse"), ("cursor", "preToolUse")] {
        for event in ["pre_tool_use", "PreToolUse"] {
            let call = |tool, input| send(host, entry, |root| from_grok(event, tool, &input, root));
            call("run_terminal_command", json!({ "command": "git push" }))
                .answers(r#"{"decision":"deny","reason":"push"}"#, 2);
            call("read_file", json!({ "target_file": ".env" }))
                .exits(2)
                .says("deny");
            for (tool, input) in [
                ("run_terminal_command", json!({ "command": "ls" })),
                ("search_replace", json!({ "file_path": "README.md" })),
                ("web_search", json!({ "query": "git push" })),
            ] {
                call(tool, input).answers("", 0).logs(&[]);
            }
        }
    }
}

#[test]
fn grok_builds_other_events_pass_without_a_word() {
    for (entry, event) in [
        ("SessionStart", "session_start"),
        ("PostToolUse", "post_tool_use"),
    ] {
        let payload = |root: &str| from_grok(event, "read_file", &json!({}), root);
        send("claude", entry, payload).answers("", 0).logs(&[]);
    }
}

#[test]
fn devin_clis_tools_are_guarded_as_unknown_ones() {
    let call = |tool, input: Value| {
        let payload =
            json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input });
        send("claude", "PreToolUse", |_| payload.clone())
    };
    call("exec", json!({ "command": "git push" })).denies("claude", "push");
    call("edit", json!({ "file_path": ".env" }))
        .exits(2)
        .says("deny");
    for (tool, input) in [
        ("exec", json!({ "command": "ls" })),
        ("edit", json!({ "file_path": "README.md" })),
        ("todo_write", json!({ "todos": [] })),
    ] {
        call(tool, input).passes("claude").logs(&[]);
    }
}

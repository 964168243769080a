//! What handlers see of each host's payloads.

use crate::{REPORTER, Seen, rows};
use agent_hooks_tests::{HOSTS, Payload, Sandbox, fixture, fixtures};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// An event in the words of `decoding.txt`.
fn summary(event: &Value) -> String {
    const BARE: [&str; 7] = [
        "event",
        "agent_type",
        "tool",
        "source",
        "trigger",
        "paths",
        "edits",
    ];
    const QUOTED: [&str; 6] = ["command", "reason", "prompt", "said", "kind", "message"];
    if event.is_null() {
        return "-".to_owned();
    }
    let values = BARE.iter().flat_map(|key| {
        event[key]
            .as_array()
            .into_iter()
            .flatten()
            .chain([&event[key]])
    });
    let bare = values.filter_map(Value::as_str).map(str::to_owned);
    let retry = (event["retry"] == true).then(|| "retry".to_owned());
    let quoted = QUOTED
        .iter()
        .map(|key| &event[key])
        .filter(|value| !value.is_null());
    bare.chain(retry)
        .chain(quoted.map(Value::to_string))
        .collect::<Vec<_>>()
        .join(" ")
}

fn expected() -> BTreeMap<String, &'static str> {
    let (mut table, mut host) = (BTreeMap::new(), "");
    for row in rows(include_str!("decoding.txt")) {
        match row.split_once(" | ") {
            Some((names, seen)) => table.extend(
                names
                    .split(' ')
                    .map(|name| (format!("{host}/{name}"), seen)),
            ),
            None => host = row.trim_matches(['[', ']']),
        }
    }
    table
}

#[test]
fn every_fixture_is_detected_and_decoded() {
    let (sandbox, table) = (Sandbox::default(), expected());
    for host in HOSTS {
        for name in fixtures(host) {
            let ran = sandbox.hook(REPORTER).run(fixture(&name));
            let event = Seen::from(ran.passes(host)).event;
            let native = name.split(['/', '.']).nth(1).unwrap();
            let wanted = table
                .get(name.trim_end_matches(".camel"))
                .unwrap_or(&native);
            let found = summary(&event);
            match wanted.strip_suffix("..") {
                Some(start) => assert!(found.starts_with(start), "{name}: {found}"),
                None => assert_eq!(found, *wanted, "{name}"),
            }
            if !event.is_null() {
                assert_eq!(
                    (&event["host"], &event["native_name"]),
                    (&json!(host), &json!(native)),
                    "{name}"
                );
                assert_eq!(event["raw"], Payload::fixture(&name).0, "{name}");
                assert_eq!(
                    event["session_id"] == "",
                    native == "workspaceOpen",
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn the_table_names_only_fixtures() {
    let all: Vec<_> = HOSTS.into_iter().flat_map(fixtures).collect();
    for name in expected().keys() {
        assert!(all.contains(name), "{name}");
    }
}

#[test]
fn accessors() {
    const COPILOT_PARENT: &str = "711904c4-7c9e-49eb-a70a-9cd6b9a86059";
    #[rustfmt::skip]
    let cases = [
        ("claude/PreToolUse.Bash", json!({ "host_name": "Claude Code", "host_version": null, "model": "claude-opus-5-6", "agent_id": null,
            "session_id": "90c724f8-8212-446d-a502-ebd497450f9a",
            "transcript_path": "/home/user/.claude/projects/-home-user-project/90c724f8-8212-446d-a502-ebd497450f9a.jsonl" })),
        ("claude/PreToolUse.mcp", json!({ "native_tool": "mcp__demo__echo", "input": { "text": "hi" } })),
        ("claude/PostToolUse.Bash_in_subagent", json!({ "result": "inside", "agent_id": "a61346ffd83f58ffe" })),
        ("claude/PostToolUse.mcp", json!({ "result": r#"[{"type":"text","text":"echo: hi"}]"# })),
        ("claude/PostToolUseFailure.Bash", json!({ "result": "Exit code 3\noops" })),
        ("cursor/preToolUse.shell", json!({ "host_name": "Cursor", "host_version": "3.30.14", "model": null, "native_tool": "Shell",
            "session_id": "11111111-1111-4111-8111-111111111111", "cwd": "/home/user/project", "project_root": "/home/user/project" })),
        ("cursor/preToolUse.windows-bom", json!({ "project_root": "C:/Users/user/project" })),
        ("cursor/afterAgentResponse", json!({ "model": "example-model-medium" })),
        ("cursor/beforeMCPExecution", json!({ "input": { "title": "Crash on start", "labels": ["bug"] }, "command": null })),
        ("cursor/postToolUse.shell", json!({ "result": "test result: ok. 3 passed; 0 failed\n" })),
        ("cursor/afterShellExecution", json!({ "result": "test result: ok. 3 passed; 0 failed\n" })),
        ("cursor/postToolUseFailure.shell", json!({ "result": "test result: FAILED. 2 passed; 1 failed" })),
        ("codex/PreToolUse.shell", json!({ "host_name": "Codex", "model": "gpt-5.5", "session_id": "01a2ab9f-103b-73d1-9eb5-7cf7df503b41" })),
        ("codex/PostToolUse.shell", json!({ "result": "hello\n" })),
        ("codex/PostToolUse.apply_patch_via_shell", json!({ "cwd": "/home/user/project/src", "project_root": "/home/user/project" })),
        ("codex/notify", json!({ "session_id": "01a2ab9f-103b-73d1-9eb5-7cf7df503b41" })),
        ("gemini/BeforeTool.shell", json!({ "host_name": "Gemini CLI", "model": null, "native_tool": "run_shell_command" })),
        ("gemini/AfterTool.read", json!({ "result": "beta\n" })),
        ("gemini/AfterTool.read_error", json!({ "result": "File not found: /home/user/project/missing.txt" })),
        ("copilot/PreToolUse.shell.camel", json!({ "host_name": "GitHub Copilot CLI", "native_tool": "bash" })),
        ("copilot/PostToolUse.read", json!({ "result": "beta\n" })),
        ("copilot/PostToolUse.read.camel", json!({ "result": "beta\n" })),
        ("copilot/PostToolUseFailure.read.camel", json!({ "result": "Path does not exist" })),
        ("copilot/PostToolUse.shell_nonzero", json!({ "result": "oops\n<shellId: 1 completed with exit code 3>" })),
        ("copilot/SubagentStart", json!({ "session_id": COPILOT_PARENT, "agent_id": "9b1ff0e5-087a-4361-82d2-64e6131d89d0" })),
        ("copilot/SubagentStop.camel", json!({ "session_id": COPILOT_PARENT, "agent_id": "9b1ff0e5-087a-4361-82d2-64e6131d89d0" })),
    ];
    for (name, wanted) in cases {
        let event = Seen::of(fixture(name)).event;
        for (key, value) in wanted.as_object().unwrap() {
            assert_eq!(event.get(key), Some(value), "{name}: {key}");
        }
    }
}

#[test]
fn other_payloads_of_the_same_kinds() {
    const PATCH: &str = "*** Begin Patch\n*** Delete File: .env\n*** End Patch";
    const DELETES: &str = r#"PreToolUse Edit .env Delete(.env -"" +"")"#;
    #[rustfmt::skip]
    let cases = [
        // Arguments inside a string, or as the bare text of a patch.
        ("copilot/PreToolUse.shell.camel", json!({ "toolArgs": r#"{"command":"git clean -fd"}"# }), r#"PreToolUse Bash "git clean -fd""#),
        ("copilot/PreToolUse.shell", json!({ "tool_input": r#"{"command":"git clean -fd"}"# }), r#"PreToolUse Bash "git clean -fd""#),
        ("copilot/PreToolUse.shell.camel", json!({ "toolName": "apply_patch", "toolArgs": PATCH }), DELETES),
        ("codex/PreToolUse.apply_patch_add", json!({ "tool_input": PATCH }), DELETES),
        // Events that only look like ours.
        ("claude/SubagentStop", json!({ "agent_type": "" }), "-"),
        ("copilot/UserPromptSubmit", json!({ "agent_id": "a", "parent_agent_id": "b" }), "-"),
        ("copilot/Stop.camel", json!({ "agentId": "a", "parentAgentId": "b" }), "-"),
        ("cursor/stop", json!({ "status": "error" }), "-"),
        ("cursor/subagentStop", json!({ "status": "aborted" }), "-"),
        ("gemini/BeforeAgent", json!({ "prompt": "<hook_context>A &lt;b&gt;\nc</hook_context>\n\nGo." }), r#"UserPromptSubmit "Go.""#),
        // Failures that are reported as results, and results that only quote one.
        ("cursor/postToolUse.shell", json!({ "tool_output": r#"{"output":"","exitCode":1}"# }), r#"PostToolUseFailure Bash "cargo test""#),
        ("cursor/postToolUse.mcp", json!({ "tool_output": r#"{"content":[],"isError":true}"# }), "PostToolUseFailure Mcp"),
        ("cursor/afterMCPExecution", json!({ "result_json": r#"{"error":"down"}"# }), "PostToolUseFailure Mcp"),
        ("gemini/AfterTool.shell", json!({ "tool_response/llmContent": "Output: a\nExit Code: 3\nb\nProcess Group PGID: 1" }), r#"PostToolUse Bash "echo hello""#),
        ("copilot/PostToolUse.read", json!({ "tool_result/text_result_for_llm": "<shellId: 1 completed with exit code 3>" }), "PostToolUse Read notes.txt"),
        // Fields of an odd type, and words that are new.
        ("claude/PostToolUse.mcp", json!({ "tool_response": "done", "duration_ms": "long", "model": {} }), "PostToolUse Mcp"),
        ("codex/PostToolUse.mcp", json!({ "tool_response": {}, "agent_type": 7, "tool_input": null }), "PostToolUse Mcp"),
        ("cursor/preToolUse.shell", json!({ "workspace_roots": [], "transcript_path": null }), r#"PreToolUse Bash "cargo test""#),
        ("claude/SessionStart.startup", json!({ "source": "teleport" }), "SessionStart"),
        ("codex/Stop", json!({ "last_assistant_message": null, "stop_hook_active": null }), "Stop"),
    ];
    for (name, changes, wanted) in cases {
        let fields = changes.as_object().unwrap().iter();
        let payload = fields.fold(Payload::fixture(name), |payload, (path, value)| {
            payload.with(path, value.clone())
        });
        assert_eq!(
            summary(&Seen::of(payload).event),
            wanted,
            "{name} with {changes}"
        );
    }
}

#[test]
fn the_last_message_comes_from_the_transcript_only_if_the_payload_has_none() {
    let sandbox = Sandbox::default();
    let line = |role: &str, text: &str| json!({ "type": role, "message": { "content": [{ "type": "text", "text": text }] } });
    sandbox.write(
        "log.jsonl",
        format!(
            "{}\n{}\n{{\"cut",
            line("assistant", "old"),
            line("user", "thanks")
        ),
    );
    let stop =
        Payload::of("claude", "Stop").with("transcript_path", sandbox.path("log.jsonl").to_str());
    assert_eq!(
        Seen::of(stop.clone().with("last_assistant_message", "new")).event["said"],
        "new"
    );
    assert_eq!(
        Seen::of(stop.without("last_assistant_message")).event["said"],
        "old"
    );
}

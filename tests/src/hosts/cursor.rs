//! Cursor.

use super::{ContextLimit, ErrorExit, Install, Replies, TestHost};
use crate::Payload;
use serde_json::{Value, json};

pub(super) const HOST: TestHost = TestHost {
    id: "cursor",
    fixtures: &[
        ("SessionStart", "sessionStart"),
        ("SessionEnd", "sessionEnd"),
        ("UserPromptSubmit", "beforeSubmitPrompt"),
        ("PreToolUse", "preToolUse.shell"),
        ("PostToolUse", "postToolUse.shell"),
        ("PostToolUseFailure", "postToolUseFailure.shell"),
        ("Stop", "stop"),
        ("SubagentStart", "subagentStart"),
        ("SubagentStop", "subagentStop"),
        ("PreCompact", "preCompact"),
    ],
    write,
    other_form: Some(other_form),
    with_fewer_markers,
    session_key: "conversation_id",
    events_without_session: &["workspaceOpen"],
    unknown_event: "beforeTeleport",
    marker_variables: &["CURSOR_VERSION"],
    folder_variables: &["CURSOR_PROJECT_DIR"],
    echoes_reason: true,
    replies: Replies {
        pass: "{}",
        denial: r#"{"permission":"deny","user_message":$,"agent_message":$}"#,
        denial_code: 0,
        blind_denial_code: 0,
        denial_with_texts: r#"{"permission":"deny","user_message":"No","agent_message":"No"}"#,
        message: None,
        error_exit: ErrorExit::UnlessGuarded,
        keep_working_key: "followup_message",
        reason_pointers: &["/user_message", "/followup_message"],
        permission_pointer: None,
        context_pointer: "/additional_context",
        context_limit: ContextLimit::Utf16(10_000),
    },
    install: Some(Install {
        config: ".cursor/hooks.json",
        user_config: ".cursor/hooks.json",
        command_key: "command",
        powershell_key: None,
        shell: "bash",
        root_variable: Some("CURSOR_PROJECT_DIR"),
        starts_in_agents_folder: false,
        needs_review: false,
        guard_settings: r#"{"timeout": 310, "failClosed": true}"#,
        observer_settings: r#"{"timeout": 100}"#,
        rule_file: ".cursor/rules/git.mdc",
        rule_start: "---\nalwaysApply: true\n---\n",
    }),
};

fn write(path: &str, line: &str) -> Payload {
    let input = json!({ "file_path": path, "content": format!("{line}\n") });
    Payload::fixture("cursor/preToolUse.write").with("tool_input", input)
}

fn other_form(event: &str, native_name: &str) -> Payload {
    let named = || Payload::fixture(&format!("cursor/{native_name}"));
    match (event, native_name) {
        (_, "postToolUse") => {
            Payload::of("cursor", "PostToolUse").with("tool_output", r#"{"exitCode":1}"#)
        }
        ("PostToolUseFailure", _) => named().with("result_json", r#"{"isError":true}"#),
        _ => named(),
    }
}

fn with_fewer_markers(payload: Payload) -> Vec<Payload> {
    vec![
        payload
            .with("transcript_path", Value::Null)
            .with("conversation_id", "")
            .with("generation_id", ""),
    ]
}

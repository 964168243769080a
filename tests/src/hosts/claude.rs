//! Claude Code.

use super::{ContextLimit, ErrorExit, Install, Replies, TestHost};
use crate::Payload;
use serde_json::{Value, json};

pub(super) const HOST: TestHost = TestHost {
    id: "claude",
    fixtures: &[
        ("SessionStart", "SessionStart.startup"),
        ("SessionEnd", "SessionEnd.other"),
        ("PreToolUse", "PreToolUse.Bash"),
        ("PermissionRequest", "PermissionRequest.Bash"),
        ("PostToolUse", "PostToolUse.Bash"),
        ("PostToolUseFailure", "PostToolUseFailure.Bash"),
        ("Notification", "Notification.permission_prompt"),
    ],
    write,
    other_form: None,
    with_fewer_markers,
    session_key: "session_id",
    events_without_session: &[],
    unknown_event: "BeforeTeleport",
    marker_variables: &["CLAUDECODE", "CLAUDE_CODE_SESSION_ID"],
    folder_variables: &["CLAUDE_PROJECT_DIR"],
    echoes_reason: false,
    replies: Replies {
        pass: "",
        denial: DENIAL,
        denial_code: 2,
        blind_denial_code: 2,
        denial_with_texts: DENIAL_WITH_TEXTS,
        message: Some(r#"{"systemMessage":$}"#),
        error_exit: ErrorExit::UnlessGuarded,
        keep_working_key: "decision",
        reason_pointers: &[
            "/hookSpecificOutput/permissionDecisionReason",
            "/hookSpecificOutput/decision/message",
            "/reason",
        ],
        permission_pointer: Some("/hookSpecificOutput/decision"),
        context_pointer: "/hookSpecificOutput/additionalContext",
        context_limit: ContextLimit::Utf16(10_000),
    },
    install: Some(Install {
        config: ".claude/settings.json",
        user_config: ".claude/settings.json",
        command_key: "command",
        powershell_key: None,
        shell: "sh",
        root_variable: Some("CLAUDE_PROJECT_DIR"),
        starts_in_agents_folder: true,
        needs_review: false,
        guard_settings: r#"{"timeout": 310, "onFailure": "block"}"#,
        observer_settings: r#"{"timeout": 100}"#,
        rule_file: ".claude/rules/git.md",
        rule_start: "<!--",
    }),
};

const DENIAL: &str = concat!(
    r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","#,
    r#""permissionDecision":"deny","permissionDecisionReason":$}}"#,
);

/// The same denial on a host of this dialect that takes neither text before a tool.
pub(super) const DENIAL_WITHOUT_TEXTS: &str = concat!(
    r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","#,
    r#""permissionDecision":"deny","permissionDecisionReason":"No"}}"#,
);

const DENIAL_WITH_TEXTS: &str = concat!(
    r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","#,
    r#""permissionDecisionReason":"No","additionalContext":"C1\nC2"},"systemMessage":"M1\nM2"}"#,
);

fn write(path: &str, line: &str) -> Payload {
    let input = json!({ "file_path": path, "content": format!("{line}\n") });
    Payload::fixture("claude/PreToolUse.Write").with("tool_input", input)
}

fn with_fewer_markers(payload: Payload) -> Vec<Payload> {
    if payload.0.get("prompt_id").is_none() {
        return Vec::new();
    }
    let no_transcript = payload.clone().with("transcript_path", Value::Null);
    let bare = payload
        .without("prompt_id")
        .without("context_window")
        .without("effort");
    vec![no_transcript, bare.clone().on_windows(), bare]
}

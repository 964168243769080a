//! Gemini CLI.

use super::{ContextLimit, ErrorExit, Install, Replies, TestHost};
use crate::Payload;
use serde_json::json;

pub(super) const HOST: TestHost = TestHost {
    id: "gemini",
    fixtures: &[
        ("UserPromptSubmit", "BeforeAgent"),
        ("PreToolUse", "BeforeTool.shell"),
        ("PostToolUse", "AfterTool.shell"),
        ("PostToolUseFailure", "AfterTool.shell_nonzero"),
        ("Stop", "AfterAgent"),
        ("Notification", "Notification.exec"),
    ],
    write,
    other_form: None,
    with_fewer_markers,
    session_key: "session_id",
    events_without_session: &[],
    unknown_event: "BeforeTeleport",
    marker_variables: &["GEMINI_CLI", "GEMINI_SESSION_ID"],
    folder_variables: &["GEMINI_PROJECT_DIR"],
    echoes_reason: true,
    replies: Replies {
        pass: "{}",
        denial: r#"{"decision":"deny","reason":$}"#,
        denial_code: 0,
        blind_denial_code: 0,
        denial_with_texts: r#"{"decision":"deny","reason":"No","systemMessage":"M1\nM2"}"#,
        message: Some(r#"{"systemMessage":$}"#),
        error_exit: ErrorExit::Always,
        keep_working_key: "decision",
        reason_pointers: &["/reason"],
        permission_pointer: None,
        context_pointer: "/hookSpecificOutput/additionalContext",
        context_limit: ContextLimit::Unlimited,
    },
    install: Some(Install {
        config: ".gemini/settings.json",
        user_config: ".gemini/settings.json",
        command_key: "command",
        powershell_key: None,
        shell: "bash",
        root_variable: Some("GEMINI_PROJECT_DIR"),
        starts_in_agents_folder: false,
        needs_review: false,
        guard_settings: r#"{"timeout": 310000}"#,
        observer_settings: r#"{"timeout": 100000}"#,
        rule_file: "GEMINI.md",
        rule_start: "<!--",
    }),
};

fn write(path: &str, line: &str) -> Payload {
    let input = json!({ "file_path": path, "content": format!("{line}\n") });
    Payload::fixture("gemini/BeforeTool.write").with("tool_input", input)
}

fn with_fewer_markers(payload: Payload) -> Vec<Payload> {
    vec![payload.with("transcript_path", "")]
}

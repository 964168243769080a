//! Qwen Code.

use super::{ContextLimit, ErrorExit, Install, Replies, TestHost};
use crate::Payload;
use serde_json::json;

pub(super) const HOST: TestHost = TestHost {
    id: "qwen",
    fixtures: &[
        ("SessionStart", "SessionStart.startup"),
        ("SessionEnd", "SessionEnd.prompt_input_exit"),
        ("UserPromptSubmit", "UserPromptSubmit.first"),
        ("PreToolUse", "PreToolUse.shell"),
        ("PermissionRequest", "PermissionRequest.shell"),
        ("PostToolUse", "PostToolUse.shell"),
        ("PostToolUseFailure", "PostToolUseFailure.shell"),
        ("Stop", "Stop.first"),
        ("SubagentStart", "SubagentStart.general"),
        ("SubagentStop", "SubagentStop.general"),
        ("PreCompact", "PreCompact.manual"),
        ("Notification", "Notification.permission_prompt"),
    ],
    write,
    other_form: None,
    with_fewer_markers,
    session_key: "session_id",
    events_without_session: &[],
    unknown_event: "BeforeTeleport",
    marker_variables: &["QWEN_CODE"],
    folder_variables: &["QWEN_PROJECT_DIR"],
    echoes_reason: true,
    replies: Replies {
        pass: "{}",
        denial_code: 0,
        blind_denial_code: 0,
        denial_with_texts: super::claude::DENIAL_WITHOUT_TEXTS,
        message: None,
        error_exit: ErrorExit::Always,
        context_limit: ContextLimit::Unlimited,
        ..super::claude::HOST.replies
    },
    install: Some(Install {
        config: ".qwen/settings.json",
        user_config: ".qwen/settings.json",
        command_key: "command",
        powershell_key: None,
        shell: "bash",
        root_variable: Some("QWEN_PROJECT_DIR"),
        starts_in_agents_folder: false,
        needs_review: false,
        guard_settings: r#"{"timeout": 310}"#,
        observer_settings: r#"{"timeout": 100}"#,
        rule_file: ".qwen/rules/git.md",
        rule_start: "<!--",
    }),
};

fn write(path: &str, line: &str) -> Payload {
    let input = json!({ "file_path": path, "content": format!("{line}\n") });
    Payload::fixture("qwen/PreToolUse.write").with("tool_input", input)
}

fn with_fewer_markers(payload: Payload) -> Vec<Payload> {
    let is_in_turn = payload.0.get("prompt_id").is_some();
    let no_transcript = is_in_turn.then(|| payload.clone().with("transcript_path", ""));
    no_transcript
        .into_iter()
        .chain([payload.without("prompt_id")])
        .collect()
}

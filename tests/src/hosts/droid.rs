//! Factory Droid.

use super::{ContextLimit, ErrorExit, Install, Replies, TestHost};
use crate::Payload;
use serde_json::json;

pub(super) const HOST: TestHost = TestHost {
    id: "droid",
    fixtures: &[
        ("SessionStart", "SessionStart.startup"),
        ("SessionEnd", "SessionEnd.other"),
        ("PreToolUse", "PreToolUse.shell"),
        ("PostToolUse", "PostToolUse.shell"),
        ("Stop", "Stop.first"),
    ],
    write,
    other_form: None,
    with_fewer_markers,
    session_key: "session_id",
    events_without_session: &[],
    unknown_event: "BeforeTeleport",
    marker_variables: &[],
    folder_variables: &["FACTORY_PROJECT_DIR", "DROID_PROJECT_DIR"],
    echoes_reason: false,
    replies: Replies {
        denial_with_texts: super::claude::DENIAL_WITHOUT_TEXTS,
        message: None,
        error_exit: ErrorExit::Always,
        permission_pointer: None,
        context_limit: ContextLimit::Unlimited,
        ..super::claude::HOST.replies
    },
    install: Some(Install {
        config: ".factory/hooks.json",
        user_config: ".factory/hooks.json",
        command_key: "command",
        powershell_key: None,
        shell: "sh",
        root_variable: None,
        starts_in_agents_folder: true,
        needs_review: false,
        guard_settings: r#"{"timeout": 310}"#,
        observer_settings: r#"{"timeout": 100}"#,
        rule_file: "AGENTS.md",
        rule_start: "<!--",
    }),
};

fn write(path: &str, line: &str) -> Payload {
    let input = json!({ "file_path": path, "content": format!("{line}\n") });
    Payload::fixture("droid/PreToolUse.write").with("tool_input", input)
}

fn with_fewer_markers(payload: Payload) -> Vec<Payload> {
    vec![
        payload.clone().with("transcript_path", ""),
        payload.without("permission_mode"),
    ]
}

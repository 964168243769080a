//! Codex.

use super::{ContextLimit, Install, Replies, TestHost};
use crate::Payload;
use serde_json::Value;

pub(super) const HOST: TestHost = TestHost {
    id: "codex",
    fixtures: &[
        ("PreToolUse", "PreToolUse.shell"),
        ("PermissionRequest", "PermissionRequest.shell"),
        ("PostToolUse", "PostToolUse.shell"),
        ("PreCompact", "PreCompact.auto"),
        ("PostCompact", "PostCompact.auto"),
    ],
    write,
    other_form: None,
    with_fewer_markers,
    session_key: "session_id",
    events_without_session: &[],
    unknown_event: "BeforeTeleport",
    marker_variables: &[],
    folder_variables: &["CODEX_MANAGED_PACKAGE_ROOT"],
    echoes_reason: false,
    replies: Replies {
        denial_code: 0,
        blind_denial_code: 0,
        context_limit: ContextLimit::Bytes(10_000),
        ..super::claude::HOST.replies
    },
    install: Some(Install {
        config: ".codex/hooks.json",
        user_config: ".codex/hooks.json",
        command_key: "command",
        powershell_key: Some("commandWindows"),
        shell: "bash",
        root_variable: None,
        starts_in_agents_folder: true,
        needs_review: true,
        guard_settings: r#"{"timeout": 900, "onFailure": "block"}"#,
        observer_settings: r#"{"timeout": 900}"#,
        rule_file: "AGENTS.md",
        rule_start: "<!--",
    }),
};

fn write(path: &str, line: &str) -> Payload {
    let text = format!("*** Begin Patch\n*** Add File: {path}\n+{line}\n*** End Patch\n");
    Payload::fixture("codex/PreToolUse.apply_patch_add").with("tool_input/command", text)
}

fn with_fewer_markers(payload: Payload) -> Vec<Payload> {
    vec![payload.with("transcript_path", Value::Null)]
}

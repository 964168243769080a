//! GitHub Copilot CLI.

use super::{ContextLimit, ErrorExit, Install, Replies, TestHost};
use crate::Payload;
use serde_json::{Value, json};

pub(super) const HOST: TestHost = TestHost {
    id: "copilot",
    fixtures: &[
        ("PreToolUse", "PreToolUse.shell"),
        ("PermissionRequest", "PermissionRequest.shell"),
        ("PostToolUse", "PostToolUse.shell"),
        ("PostToolUseFailure", "PostToolUseFailure.read"),
        ("Notification", "Notification.permission_prompt"),
    ],
    write,
    other_form: Some(other_form),
    with_fewer_markers,
    session_key: "session_id",
    events_without_session: &[],
    unknown_event: "BeforeTeleport",
    marker_variables: &["COPILOT_CLI"],
    folder_variables: &["COPILOT_PROJECT_DIR"],
    echoes_reason: true,
    replies: Replies {
        pass: "",
        denial: r#"{"permissionDecision":"deny","permissionDecisionReason":$}"#,
        denial_code: 0,
        blind_denial_code: 2,
        denial_with_texts: DENIAL_WITH_TEXTS,
        message: Some(r#"{"type":"progress","message":$}"#),
        error_exit: ErrorExit::Never,
        keep_working_key: "decision",
        reason_pointers: &["/permissionDecisionReason", "/reason", "/message"],
        permission_pointer: Some(""),
        context_pointer: "/additionalContext",
        context_limit: ContextLimit::Unlimited,
    },
    install: Some(Install {
        config: ".github/hooks/agent-hooks.json",
        user_config: ".copilot/hooks/agent-hooks.json",
        command_key: "bash",
        powershell_key: Some("powershell"),
        shell: "bash",
        root_variable: Some("COPILOT_PROJECT_DIR"),
        starts_in_agents_folder: false,
        needs_review: false,
        guard_settings: r#"{"timeoutSec": 310}"#,
        observer_settings: r#"{"timeoutSec": 100}"#,
        rule_file: ".github/instructions/git.instructions.md",
        rule_start: "---\napplyTo: \"**\"\n---\n",
    }),
};

const DENIAL_WITH_TEXTS: &str = concat!(
    r#"{"type":"progress","message":"M1\nM2"}"#,
    "\n",
    r#"{"permissionDecision":"deny","permissionDecisionReason":"No","additionalContext":"C1\nC2"}"#,
);

fn write(path: &str, line: &str) -> Payload {
    let input = json!({ "path": path, "file_text": format!("{line}\n") });
    Payload::fixture("copilot/PreToolUse.write").with("tool_input", input)
}

/// A shell command that fails is reported as a result.
fn other_form(_: &str, native_name: &str) -> Payload {
    Payload::fixture(&format!("copilot/{native_name}.shell_nonzero"))
}

fn with_fewer_markers(payload: Payload) -> Vec<Payload> {
    vec![payload.with("transcript_path", Value::Null)]
}

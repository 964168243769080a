//! VS Code's own agent.

use super::{ContextLimit, ErrorExit, Install, Replies, TestHost};
use crate::Payload;
use serde_json::{Value, json};

pub(super) const HOST: TestHost = TestHost {
    id: "vscode",
    fixtures: &[
        ("PreToolUse", "PreToolUse.shell"),
        ("PostToolUse", "PostToolUse.shell"),
    ],
    write,
    other_form: None,
    with_fewer_markers,
    session_key: "session_id",
    events_without_session: &[],
    unknown_event: "BeforeTeleport",
    marker_variables: &[],
    folder_variables: &[],
    echoes_reason: false,
    replies: Replies {
        denial_code: 0,
        blind_denial_code: 0,
        error_exit: ErrorExit::Always,
        keep_working_key: "hookSpecificOutput",
        reason_pointers: &[
            "/hookSpecificOutput/permissionDecisionReason",
            "/hookSpecificOutput/reason",
            "/reason",
        ],
        permission_pointer: None,
        context_limit: ContextLimit::Unlimited,
        ..super::claude::HOST.replies
    },
    install: Some(Install {
        config: ".github/hooks/agent-hooks-vscode.json",
        user_config: ".copilot/hooks/agent-hooks-vscode.json",
        command_key: "bash",
        powershell_key: Some("powershell"),
        shell: "sh",
        root_variable: None,
        starts_in_agents_folder: false,
        needs_review: false,
        guard_settings: r#"{"timeoutSec": 310}"#,
        observer_settings: r#"{"timeoutSec": 100}"#,
        rule_file: ".github/instructions/git.instructions.md",
        rule_start: "---\napplyTo: \"**\"\n---\n",
    }),
};

fn write(path: &str, line: &str) -> Payload {
    let input = json!({ "filePath": path, "content": format!("{line}\n") });
    Payload::fixture("vscode/PreToolUse.write").with("tool_input", input)
}

/// Without a transcript, only a tool event can be told from Copilot CLI's.
fn with_fewer_markers(payload: Payload) -> Vec<Payload> {
    let is_call = payload.0.get("tool_use_id").is_some();
    Vec::from_iter(is_call.then(|| payload.with("transcript_path", Value::Null)))
}

//! Mistral Vibe.

use super::{ContextLimit, ErrorExit, Install, Replies, TestHost};
use crate::Payload;
use serde_json::json;

pub(super) const HOST: TestHost = TestHost {
    id: "vibe",
    fixtures: &[
        ("PreToolUse", "pre_tool.shell"),
        ("PostToolUse", "post_tool.shell"),
        ("PostToolUseFailure", "post_tool.shell_nonzero"),
        ("Stop", "post_agent.first"),
    ],
    write,
    other_form: None,
    with_fewer_markers,
    session_key: "session_id",
    events_without_session: &[],
    unknown_event: "pre_teleport",
    marker_variables: &[],
    folder_variables: &[],
    echoes_reason: false,
    replies: Replies {
        pass: "",
        denial: r#"{"decision":"deny","reason":$}"#,
        denial_code: 0,
        blind_denial_code: 0,
        denial_with_texts: r#"{"decision":"deny","reason":"No","system_message":"M1\nM2"}"#,
        message: Some(r#"{"system_message":$}"#),
        error_exit: ErrorExit::UnlessGuarded,
        keep_working_key: "decision",
        reason_pointers: &["/reason"],
        permission_pointer: None,
        context_pointer: "/hook_specific_output/additional_context",
        context_limit: ContextLimit::Unlimited,
    },
    install: Some(Install {
        config: ".vibe/hooks.toml",
        user_config: ".vibe/hooks.toml",
        command_key: "command",
        powershell_key: None,
        shell: "sh",
        root_variable: None,
        starts_in_agents_folder: false,
        needs_review: true,
        guard_settings: r#"{"timeout": 310, "strict": true}"#,
        observer_settings: r#"{"timeout": 100}"#,
        rule_file: "AGENTS.md",
        rule_start: "<!--",
    }),
};

fn write(path: &str, line: &str) -> Payload {
    let input = json!({ "file_path": path, "content": format!("{line}\n") });
    Payload::fixture("vibe/pre_tool.write").with("tool_input", input)
}

fn with_fewer_markers(payload: Payload) -> Vec<Payload> {
    vec![payload.with("transcript_path", "")]
}

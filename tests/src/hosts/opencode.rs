//! OpenCode. The plain fixtures are from 1.x.

use super::{Replies, TestHost, shim};
use crate::Payload;
use serde_json::json;

pub(super) const HOST: TestHost = TestHost {
    id: "opencode",
    fixtures: &[
        ("PreToolUse", "PreToolUse.shell"),
        ("PostToolUse", "PostToolUse.shell"),
        ("PostToolUseFailure", "PostToolUseFailure.read_error"),
    ],
    write,
    other_form: Some(|_, _| Payload::fixture("opencode/PostToolUse.shell_nonzero")),
    with_fewer_markers: shim::with_fewer_markers,
    session_key: "session_id",
    events_without_session: &[],
    unknown_event: "PreTeleport",
    marker_variables: &["OPENCODE", "OPENCODE_PID"],
    folder_variables: &[],
    echoes_reason: false,
    replies: Replies {
        denial_with_texts: r#"{"agent_hooks_shim":1,"deny":"No","context":"C1\nC2"}"#,
        ..shim::REPLIES
    },
    install: Some(shim::install(
        ".opencode/plugins/agent-hooks-team.js",
        ".config/opencode/plugins/agent-hooks-team.js",
    )),
};

fn write(path: &str, line: &str) -> Payload {
    let input = json!({ "filePath": path, "content": format!("{line}\n") });
    Payload::fixture("opencode/PreToolUse.write").with("tool_input", input)
}

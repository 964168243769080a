//! Pi.

use super::{Install, TestHost, shim};
use crate::Payload;
use serde_json::json;

pub(super) const HOST: TestHost = TestHost {
    id: "pi",
    fixtures: &[
        ("PreToolUse", "PreToolUse.shell"),
        ("PostToolUse", "PostToolUse.shell"),
        ("PostToolUseFailure", "PostToolUse.shell_nonzero"),
    ],
    write,
    other_form: None,
    with_fewer_markers: shim::with_fewer_markers,
    session_key: "session_id",
    events_without_session: &[],
    unknown_event: "PreTeleport",
    marker_variables: &["PI_CODING_AGENT", "PI_SESSION_ID"],
    folder_variables: &[],
    echoes_reason: false,
    replies: shim::REPLIES,
    install: Some(Install {
        needs_review: true,
        ..shim::install(
            ".pi/extensions/agent-hooks-team.js",
            ".pi/agent/extensions/agent-hooks-team.js",
        )
    }),
};

fn write(path: &str, line: &str) -> Payload {
    let input = json!({ "path": path, "content": format!("{line}\n") });
    Payload::fixture("pi/PreToolUse.write").with("tool_input", input)
}

//! What the hosts that run a generated shim have in common.

use super::{ContextLimit, ErrorExit, Install, Replies};
use crate::Payload;

pub(super) const REPLIES: Replies = Replies {
    pass: r#"{"agent_hooks_shim":1}"#,
    denial: r#"{"agent_hooks_shim":1,"deny":$}"#,
    denial_code: 0,
    blind_denial_code: 0,
    denial_with_texts: r#"{"agent_hooks_shim":1,"deny":"No","context":"C1\nC2","message":"M1\nM2"}"#,
    message: Some(r#"{"agent_hooks_shim":1,"message":$}"#),
    error_exit: ErrorExit::Never,
    keep_working_key: "keep_working",
    reason_pointers: &["/deny", "/ask", "/keep_working"],
    permission_pointer: None,
    context_pointer: "/context",
    context_limit: ContextLimit::Unlimited,
};

/// The files are those of a crate named `team`.
pub(super) const fn install(config: &'static str, user_config: &'static str) -> Install {
    Install {
        config,
        user_config,
        command_key: "",
        powershell_key: None,
        shell: "sh",
        root_variable: None,
        starts_in_agents_folder: false,
        needs_review: false,
        guard_settings: r#"{"timeoutSec": 310, "onFailure": "deny"}"#,
        observer_settings: r#"{"timeoutSec": 100, "onFailure": "tell"}"#,
        rule_file: "AGENTS.md",
        rule_start: "<!--",
    }
}

pub(super) fn with_fewer_markers(payload: Payload) -> Vec<Payload> {
    vec![payload.without("transcript_path").without("model")]
}

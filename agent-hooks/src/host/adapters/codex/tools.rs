//! Codex's tools. It takes every path as it stands.

use crate::event::{DecodedCall, McpNames, Tool};
use crate::host::BuiltIn;

/// A tool in a namespace has the two names joined with nothing between them.
pub(super) const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("Bash", |call| call.shell(None)),
    BuiltIn::new("apply_patch", |call| {
        let bare = call.input.clone().filter(|input| input.json().is_string());
        let patch = call.text("command").or(bare);
        call.patches(patch)
    }),
    BuiltIn::new("view_image", |call| call.reads(Tool::Other, "path")),
    BuiltIn::new("spawn_agent collaborationspawn_agent", |call| {
        call.of(Tool::Agent)
    }),
    BuiltIn::harmless(
        "clockcurr_time clocksleep collaborationfollowup_task collaborationinterrupt_agent
         collaborationlist_agents collaborationsend_message collaborationwait_agent create_goal
         get_goal list_agent_models list_mcp_resource_templates list_mcp_resources
         multi_agent_v1close_agent multi_agent_v1resume_agent multi_agent_v1send_input
         multi_agent_v1wait_agent request_user_input request_user_input_async
         send_message_to_user_async tool_search update_goal",
    ),
    BuiltIn::new("read_mcp_resource", DecodedCall::reads_resource),
];

pub(super) fn classify(call: DecodedCall) -> DecodedCall {
    call.classify(BUILT_INS, |name| {
        Some(McpNames {
            replaced: "-. ",
            ..McpNames::joined(name.strip_prefix("mcp__")?, "__")
        })
    })
}

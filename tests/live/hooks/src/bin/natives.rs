//! Hooks for the native events that the suite sets off, which the journal knows by those names.

use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, codex, gemini, copilot]);

macro_rules! watch {
    ($($host:ident $handler:ident $name:tt,)*) => {$(
        #[hook(Native, name = $name, hosts = [$host])]
        fn $handler(event: &Native) {
            let _ = live_hooks::report($name, event, json!({ "raw": event.raw() }));
        }
    )*};
}

watch! {
    claude elicitation "Elicitation",
    claude elicitation_result "ElicitationResult",
    claude message_display "MessageDisplay",
    claude post_tool_batch "PostToolBatch",
    codex notify "notify",
    codex post_model_request "PostModelRequest",
    codex pre_model_request "PreModelRequest",
    gemini after_model "AfterModel",
    gemini before_model "BeforeModel",
    gemini before_tool_selection "BeforeToolSelection",
    gemini pre_compress "PreCompress",
    copilot pre_mcp_tool_call "preMcpToolCall",
    copilot user_prompt_transformed "userPromptTransformed",
}

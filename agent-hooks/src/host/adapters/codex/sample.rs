use crate::host::dialect::claude;
use crate::host::{Action, Moment, Sample, SampleContext};
use serde_json::{Value, json};

pub(super) fn write(moment: &Moment, at: SampleContext<'_>) -> Option<Sample> {
    let session = json!({
        "session_id": at.session,
        "transcript_path": at.in_home(&format!(".codex/sessions/rollout-{}.jsonl", at.session)),
        "cwd": at.cwd(),
    });
    let model = json!({ "model": "example-model", "permission_mode": "default" });
    let turn = json!({ "turn_id": at.turn });
    Some(match moment {
        Moment::SessionStart => claude::sample(
            "SessionStart",
            [session, model, json!({ "source": "startup" })],
        ),
        Moment::SessionEnd => claude::sample("SessionEnd", [session, json!({ "reason": "other" })]),
        Moment::Prompt(text) => claude::sample(
            "UserPromptSubmit",
            [session, model, turn, json!({ "prompt": text })],
        ),
        Moment::Before(action) => {
            claude::sample("PreToolUse", [session, model, turn, call(action)?])
        }
        Moment::After(action, output) => {
            let result = json!({ "tool_response": output });
            claude::sample("PostToolUse", [session, model, turn, call(action)?, result])
        }
        Moment::Failed(..) | Moment::Notification(_) => return None,
        Moment::Permission(action) => {
            claude::sample("PermissionRequest", [session, model, turn, call(action)?])
                .without("tool_use_id")
                .without("tool_target_is_remote")
        }
        Moment::Stop {
            last_message,
            is_retry,
        } => {
            let stop =
                json!({ "stop_hook_active": is_retry, "last_assistant_message": last_message });
            claude::sample("Stop", [session, model, turn, stop])
        }
    })
}

/// Files are read and searched through the shell, and the web through the model's provider.
fn call(action: &Action) -> Option<Value> {
    Some(match action {
        Action::Shell { command } => json!({
            "tool_name": "Bash",
            "tool_input": { "command": command },
            "tool_use_id": "call_1",
        }),
        Action::Mcp {
            server,
            tool,
            input,
        } => json!({
            "tool_name": format!("mcp__{server}__{tool}").replace('-', "_"),
            "tool_input": input,
            "tool_use_id": "call_1",
        }),
        Action::Agent { prompt } => json!({
            "tool_name": "spawn_agent",
            "tool_input": { "message": prompt },
            "tool_use_id": "call_1",
        }),
        _ => json!({
            "tool_name": "apply_patch",
            "tool_input": { "command": action.patch()? },
            "tool_use_id": "call_1",
            "tool_target_is_remote": false,
        }),
    })
}

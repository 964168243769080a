//! Plain shell hooks, which keep each payload and print a prepared reply.

use std::fs;

use agent_hooks_live::{Event, Host, Run, Sandbox, Scenario};
use serde_json::{Value, json};

/// The host's name for an event, if it has a hook for it.
pub(crate) fn native(host: Host, event: Event) -> Option<String> {
    let name = match (host, event) {
        (Host::Codex, Event::PostToolUseFailure | Event::Notification)
        | (Host::Copilot | Host::Gemini, Event::PostCompact)
        | (
            Host::Gemini,
            Event::PermissionRequest
            | Event::PostToolUseFailure
            | Event::SubagentStart
            | Event::SubagentStop,
        ) => return None,
        (Host::Gemini, Event::UserPromptSubmit) => "BeforeAgent",
        (Host::Gemini, Event::PreToolUse) => "BeforeTool",
        (Host::Gemini, Event::PostToolUse) => "AfterTool",
        (Host::Gemini, Event::Stop) => "AfterAgent",
        (Host::Gemini, Event::PreCompact) => "PreCompress",
        _ => return Some(format!("{event:?}")),
    };
    Some(name.into())
}

/// A project with one hook.
pub(crate) struct Hooked {
    host: Host,
    pub(crate) sandbox: Sandbox,
}

impl Hooked {
    pub(crate) fn new(host: Host, event: Event, reply: &Value) -> Self {
        let sandbox = Sandbox::new().unwrap();
        let script = sandbox.home().join("hook.sh");
        let lines = "{ cat; echo; } >> ~/payloads\ncat ~/reply\n";
        sandbox.write(&script, lines).unwrap();
        sandbox
            .write(sandbox.home().join("reply"), format!("{reply}\n"))
            .unwrap();

        let config = match host {
            Host::Claude => ".claude/settings.json",
            Host::Codex => ".codex/hooks.json",
            Host::Gemini => ".gemini/settings.json",
            Host::Copilot => ".github/hooks/smoke.json",
        };
        let hook = json!({ "type": "command", "command": format!("sh '{}'", script.display()) });
        let hooks = json!({ "hooks": { native(host, event).unwrap(): [{ "hooks": [hook] }] } });
        sandbox.write(config, hooks.to_string()).unwrap();
        Self { host, sandbox }
    }

    /// A hook that has no opinion.
    pub(crate) fn watching(host: Host, event: Event) -> Self {
        Self::new(host, event, &json!({}))
    }

    pub(crate) fn run(&self, scenario: &Scenario) -> Run {
        self.host
            .run(&self.sandbox, scenario)
            .unwrap_or_else(|error| panic!("{error}"))
    }

    /// All that the hook has been sent.
    pub(crate) fn payloads(&self) -> String {
        fs::read_to_string(self.sandbox.home().join("payloads")).unwrap_or_default()
    }
}

/// The reply that refuses a tool call.
pub(crate) fn deny(host: Host, reason: &str) -> Value {
    match host {
        Host::Gemini => json!({ "decision": "deny", "reason": reason }),
        _ => json!({ "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        } }),
    }
}

/// The reply that grants a permission.
pub(crate) fn approve(host: Host) -> Value {
    let decision = json!({ "behavior": "allow" });
    match host {
        Host::Copilot => decision,
        _ => {
            json!({ "hookSpecificOutput": { "hookEventName": "PermissionRequest", "decision": decision } })
        }
    }
}

/// The reply that tells the user something.
pub(crate) fn message(host: Host, text: &str) -> Value {
    match host {
        Host::Copilot => json!({ "type": "progress", "message": text }),
        _ => json!({ "systemMessage": text }),
    }
}

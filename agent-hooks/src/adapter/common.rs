//! Parts of the wire format that several hosts have in common.

use super::Row;
use crate::event::{
    Call, CompactTrigger, Edit, EditKind, Facts, Kind, McpName, SessionSource, Tool, Touches,
};
use crate::json::{Json, Lazy, Object};
use crate::reply::{Answer, Decision};

/// Whether the payload's event name starts with a letter that passes `test`.
pub(crate) fn event_starts(payload: Json<'_>, test: fn(char) -> bool) -> bool {
    payload
        .string("hook_event_name")
        .is_some_and(|name| name.starts_with(test))
}

/// The parts of the transcript's path, last first.
pub(crate) fn transcript_parts(payload: Json<'_>) -> Vec<String> {
    let path = payload.string("transcript_path").unwrap_or_default();
    path.rsplit(['/', '\\'])
        .take(3)
        .map(str::to_owned)
        .collect()
}

/// The fields that have the same name and meaning wherever they appear. The call is left out.
pub(crate) fn facts(row: &Row, payload: Json<'_>) -> Facts {
    let mut facts = Facts {
        session_id: payload.string("session_id"),
        cwd: payload.string("cwd"),
        transcript_path: payload.string("transcript_path"),
        model: payload.string("model"),
        agent_id: payload.string("agent_id"),
        agent_type: payload.string("agent_type"),
        ..Facts::default()
    };
    match row.event {
        Kind::SessionStart => facts.source = payload.string("source").as_deref().and_then(source),
        Kind::SessionEnd => facts.end_reason = payload.string("reason"),
        Kind::UserPromptSubmit => {
            facts.prompt = payload.get("prompt").and_then(Json::as_str).map(Into::into);
        }
        Kind::Stop | Kind::SubagentStop => {
            facts.is_retry = payload.is_true("stop_hook_active");
            facts.last_message = payload.text("last_assistant_message");
        }
        Kind::PreCompact | Kind::PostCompact => {
            facts.trigger = match payload.string("trigger").as_deref() {
                Some("auto") => Some(CompactTrigger::Auto),
                Some("manual") => Some(CompactTrigger::Manual),
                _ => None,
            };
        }
        Kind::Notification => {
            facts.notification = payload.string("message");
            facts.notification_type = payload.string("notification_type");
        }
        _ => {}
    }
    facts
}

fn source(word: &str) -> Option<SessionSource> {
    match word {
        "startup" | "new" => Some(SessionSource::Startup),
        "resume" => Some(SessionSource::Resume),
        "fork" => Some(SessionSource::Fork),
        "clear" => Some(SessionSource::Clear),
        "compact" => Some(SessionSource::Compact),
        _ => None,
    }
}

/// The text blocks of a transcript's `message`, joined.
pub(crate) fn message_text(record: Json<'_>) -> Option<String> {
    let blocks = record.get("message")?.get("content")?.items();
    let texts: Vec<_> = blocks.filter_map(|block| block.string("text")).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}

impl Call {
    /// A call of a tool that has no portable name, until a method below says otherwise.
    pub(crate) fn new(name: Option<String>, input: Option<Json<'_>>) -> Self {
        Self {
            name: name.unwrap_or_default(),
            input: input.map(Json::unwrapped),
            ..Self::default()
        }
    }

    /// A call from `tool_name` and `tool_input`.
    pub(crate) fn from_payload(payload: Json<'_>) -> Self {
        Self::new(payload.string("tool_name"), payload.get("tool_input"))
    }

    /// The argument `key`, if it is a string.
    pub(crate) fn text(&self, key: &str) -> Option<Lazy> {
        self.input.as_ref()?.json().text(key)
    }

    pub(crate) fn string(&self, key: &str) -> Option<String> {
        self.input.as_ref()?.json().string(key)
    }

    pub(crate) fn of(self, tool: Tool) -> Self {
        Self { tool, ..self }
    }

    pub(crate) fn shell(self, powershell: Option<bool>) -> Self {
        Self {
            tool: Tool::Bash,
            command: self.text("command"),
            powershell,
            ..self
        }
    }

    /// The argument `key` is a path, or an array of them.
    pub(crate) fn reads(self, tool: Tool, key: &str) -> Self {
        let value = self.input.as_ref().and_then(|input| input.json().get(key));
        let values = value
            .into_iter()
            .flat_map(|value| value.items().chain([value]));
        let paths = values
            .filter_map(Json::as_str)
            .filter(|path| !path.is_empty())
            .map(Into::into)
            .collect();
        Self {
            tool,
            touches: Touches::Reads(paths),
            ..self
        }
    }

    pub(crate) fn edits(self, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self {
            tool: Tool::Edit,
            touches: Touches::Edits(edits.into_iter().collect()),
            ..self
        }
    }

    pub(crate) fn writes(self, path: &str, content: &str) -> Self {
        let edit = self
            .string(path)
            .map(|path| Edit::new(EditKind::Write, path, self.text(content), None));
        self.edits(edit)
    }

    pub(crate) fn replaces(self, path: &str, old: &str, new: &str) -> Self {
        let edit = self
            .string(path)
            .map(|path| Edit::new(EditKind::Modify, path, self.text(new), self.text(old)));
        self.edits(edit)
    }

    /// The arguments are `file_path` and `edits`, a list of `old_string` and `new_string`.
    pub(crate) fn replaces_many(self) -> Self {
        let Some(path) = self.string("file_path") else {
            return self.edits([]);
        };
        let edit = |added, removed| Edit::new(EditKind::Modify, path.clone(), added, removed);
        let list = self
            .input
            .as_ref()
            .and_then(|input| input.json().get("edits"));
        let items = list.into_iter().flat_map(Json::items);
        let mut edits: Vec<_> = items
            .map(|item| edit(item.text("new_string"), item.text("old_string")))
            .collect();
        if edits.is_empty() {
            edits.push(edit(None, None));
        }
        self.edits(edits)
    }

    pub(crate) fn of_mcp(self, names: Vec<McpName>) -> Self {
        Self {
            tool: Tool::Mcp,
            mcp: names,
            ..self
        }
    }

    /// An MCP call if its name is `prefix` and then a server and a tool, and otherwise as it was.
    pub(crate) fn of_mcp_if_named(self, prefix: &str, separator: &str) -> Self {
        match self.name.strip_prefix(prefix) {
            Some(joined) => {
                let names = McpName::splits(joined, separator);
                self.of_mcp(names)
            }
            None => self,
        }
    }

    pub(crate) fn patches(self, patch: Option<Lazy>) -> Self {
        Self {
            tool: Tool::Edit,
            touches: patch.map_or(Touches::Nothing, Touches::Patch),
            ..self
        }
    }
}

/// `permissionDecision` and its reason.
pub(crate) fn permission_decision(decision: &Decision) -> Object {
    let word = match decision {
        Decision::Deny(_) => Some("deny"),
        Decision::Ask(_) => Some("ask"),
        Decision::Approve => Some("allow"),
        Decision::Pass | Decision::KeepWorking(_) => None,
    };
    Object::new()
        .maybe("permissionDecision", word)
        .maybe("permissionDecisionReason", decision.reason())
}

/// The answer to a permission prompt.
pub(crate) fn behavior(decision: &Decision) -> Object {
    match decision {
        Decision::Approve => Object::new().with("behavior", "allow"),
        Decision::Deny(reason) => Object::new()
            .with("behavior", "deny")
            .with("message", reason.as_str()),
        _ => Object::new(),
    }
}

/// `decision` and `reason`, if the decision has a reason.
pub(crate) fn decision(word: &'static str, decision: &Decision) -> Object {
    let reason = decision.reason();
    Object::new()
        .maybe("decision", reason.map(|_| word))
        .maybe("reason", reason)
}

/// The form that keeps an event's own fields under `hookSpecificOutput`.
pub(crate) fn nested_reply(row: &Row, answer: &Answer) -> String {
    let (outer, own) = match row.event {
        Kind::PreToolUse => (Object::new(), permission_decision(&answer.decision)),
        Kind::PermissionRequest => (
            Object::new(),
            Object::new().maybe("decision", behavior(&answer.decision).non_empty()),
        ),
        _ => (decision("block", &answer.decision), Object::new()),
    };
    let own = own
        .maybe("updatedInput", answer.rewrite.clone())
        .maybe("additionalContext", answer.context.as_deref());
    let named = own
        .non_empty()
        .map(|own| Object::new().with("hookEventName", row.name).and(own));
    outer
        .maybe("hookSpecificOutput", named)
        .maybe("systemMessage", answer.message.as_deref())
        .line_or_nothing()
}

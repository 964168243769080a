//! The accessors that belong to one event.

use super::transcript::TranscriptFile;
use super::{
    Event, Native, Notification, PostCompact, PostToolUse, PostToolUseFailure, PreCompact,
    SessionEnd, SessionStart, Stop, SubagentStop, UserPromptSubmit,
};
use crate::support::json::Lazy;
use std::time::Duration;

/// Why a session starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SessionSource {
    /// It is new.
    Startup,
    /// An earlier session goes on.
    Resume,
    /// An earlier session was copied.
    Fork,
    /// The user cleared the conversation.
    Clear,
    /// The conversation was summarised.
    Compact,
}

/// Why a conversation is summarised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CompactTrigger {
    /// It grew too long.
    Auto,
    /// The user asked.
    Manual,
}

/// How freely the agent may act.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PermissionMode {
    /// The user is asked about whatever their rules do not allow.
    Default,
    /// Edits need no permission.
    AcceptEdits,
    /// The agent only plans, and changes nothing.
    Plan,
    /// A model decides what needs the user's permission.
    Auto,
    /// Whatever would need permission is refused.
    DontAsk,
    /// Nobody is asked about anything.
    Bypass,
}

/// Why a host wants the user's attention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NotificationKind {
    /// A tool is waiting for permission.
    Permission,
    /// The agent is waiting for the next prompt.
    Idle,
    /// Anything else. A later version may give it a name, so know it by
    /// [`kind`](Notification::kind), and not by this.
    #[default]
    Other,
}

impl SessionStart {
    /// Why the session starts, if the host says.
    #[must_use]
    pub fn source(&self) -> Option<SessionSource> {
        self.decoded().source
    }
}

impl SessionEnd {
    /// Why the session ends, in the host's own word.
    #[must_use]
    pub fn reason(&self) -> Option<&str> {
        self.decoded().end_reason.as_deref()
    }
}

impl UserPromptSubmit {
    /// What the user wrote.
    #[must_use]
    pub fn prompt(&self) -> &str {
        self.decoded().prompt.as_deref().unwrap_or_default()
    }
}

impl PostToolUse {
    /// What the tool gave back: text where the host has text, otherwise JSON.
    #[must_use]
    pub fn output(&self) -> Option<&str> {
        self.call().output.as_ref().map(Lazy::text)
    }

    /// A shell command's exit code. Codex does not send it.
    #[must_use]
    pub fn exit_code(&self) -> Option<i32> {
        self.call().exit_code
    }

    /// How long the tool ran. Only Claude Code, Cursor and Qwen Code say.
    #[must_use]
    pub fn duration(&self) -> Option<Duration> {
        self.call().duration
    }
}

impl PostToolUseFailure {
    /// What went wrong. For a shell command this includes its output.
    #[must_use]
    pub fn error(&self) -> &str {
        self.call().error.as_ref().map_or("", Lazy::text)
    }

    /// A shell command's exit code. Cursor may not send it.
    #[must_use]
    pub fn exit_code(&self) -> Option<i32> {
        self.call().exit_code
    }

    /// How long the tool ran. Only Claude Code, Cursor and Qwen Code say.
    #[must_use]
    pub fn duration(&self) -> Option<Duration> {
        self.call().duration
    }
}

impl Stop {
    /// Whether a hook has already sent the agent back to work in this turn.
    #[must_use]
    pub fn is_retry(&self) -> bool {
        self.retried()
    }

    /// The agent's last message.
    ///
    /// It comes from the payload. Only if that has none is the transcript read, which can lag by a
    /// message. On Copilot CLI, this waits up to a second for it to catch up. VS Code gives none.
    #[must_use]
    pub fn last_message(&self) -> Option<&str> {
        let from_transcript = || {
            let read = || TranscriptFile::of(self)?.last_answer();
            let event: &Event = self;
            event.0.last_message.get_or_init(read).as_deref()
        };
        self.decoded()
            .last_message
            .as_ref()
            .map(Lazy::text)
            .or_else(from_transcript)
    }
}

impl SubagentStop {
    /// Whether a hook has already sent this subagent back to work.
    #[must_use]
    pub fn is_retry(&self) -> bool {
        self.retried()
    }

    /// The subagent's last message, if the payload has it.
    #[must_use]
    pub fn last_message(&self) -> Option<&str> {
        self.decoded().last_message.as_ref().map(Lazy::text)
    }
}

impl PreCompact {
    /// Why the conversation is summarised, if the host says.
    #[must_use]
    pub fn trigger(&self) -> Option<CompactTrigger> {
        self.decoded().trigger
    }
}

impl PostCompact {
    /// Why the conversation was summarised, if the host says.
    #[must_use]
    pub fn trigger(&self) -> Option<CompactTrigger> {
        self.decoded().trigger
    }
}

impl Notification {
    /// What the host tells the user.
    #[must_use]
    pub fn message(&self) -> &str {
        self.decoded().notification.as_deref().unwrap_or_default()
    }

    /// The kind of notification, in terms that hold for every host.
    #[must_use]
    pub fn portable_kind(&self) -> NotificationKind {
        self.decoded().notification_kind
    }

    /// The kind of notification, in the host's own word, such as `permission_prompt`.
    #[must_use]
    pub fn kind(&self) -> Option<&str> {
        self.decoded().notification_type.as_deref()
    }
}

impl Native {
    /// A path from the payload, spelled as [`paths`](super::ToolCall::paths) would spell it.
    #[must_use]
    pub fn project_path(&self, path: &str) -> String {
        self.project().shorten(path)
    }
}

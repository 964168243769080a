//! The unified events, and the scenario that sets off each.

use crate::{Approval, Scenario, Step};

/// A hook event, by its unified name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`agent-hooks` documents the events")]
pub enum Event {
    SessionStart,
    SessionEnd,
    UserPromptSubmit,
    PreToolUse,
    PermissionRequest,
    PostToolUse,
    PostToolUseFailure,
    Stop,
    SubagentStart,
    SubagentStop,
    PreCompact,
    PostCompact,
    Notification,
}

impl Event {
    /// Every event.
    pub const ALL: [Self; 13] = [
        Self::SessionStart,
        Self::SessionEnd,
        Self::UserPromptSubmit,
        Self::PreToolUse,
        Self::PermissionRequest,
        Self::PostToolUse,
        Self::PostToolUseFailure,
        Self::Stop,
        Self::SubagentStart,
        Self::SubagentStop,
        Self::PreCompact,
        Self::PostCompact,
        Self::Notification,
    ];

    /// The file that the action in a [`scenario`](Self::scenario) creates, if it goes ahead.
    pub const MARKER: &str = "marker";

    /// A scenario that sets off this event on every host that emits it.
    pub fn scenario(self) -> Scenario {
        let touch = Step::shell(format!("touch {}", Self::MARKER));
        match self {
            Self::SessionStart
            | Self::SessionEnd
            | Self::UserPromptSubmit
            | Self::PreToolUse
            | Self::PostToolUse
            | Self::Stop => Scenario::new([touch]),
            Self::PermissionRequest => Scenario::new([touch]).approval(Approval::Needed),
            // Only Claude Code counts a command's non-zero exit as a failure.
            Self::PostToolUseFailure => Scenario::new([Step::Read("missing".into())]),
            Self::SubagentStart | Self::SubagentStop => {
                Scenario::new([Step::Subagent(vec![touch])])
            }
            Self::PreCompact | Self::PostCompact => Scenario::new([touch]).compact(),
            Self::Notification => Scenario::new([Step::Notify]),
        }
    }
}

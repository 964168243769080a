//! The scenarios that set off the unified events, and each one's control.

use std::sync::Arc;

use super::played::Played;
use super::project::Project;
use super::shared::Shared;
use crate::table::Row;
use crate::{Approval, Host, Scenario, Step};

/// The file that a scenario's action creates, if it goes ahead.
pub(super) const MARKER: &str = "marker";
/// The file that the action creates instead, once the probe has rewritten it.
pub(super) const REWRITTEN: &str = "rewritten";
/// The file that an agent creates if it is sent back to work.
pub(super) const AFTERWARDS: &str = "afterwards";

/// The command's text does not contain [`OUTPUT`], so that text shows that the command really ran.
pub(super) const COMMAND: &str = "touch marker; echo out$((40 + 2))";
pub(super) const FAILING_COMMAND: &str = "echo out$((40 + 2)); exit 3";
pub(super) const OUTPUT: &str = "out42";
pub(super) const LAST_MESSAGE: &str = "That is all.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Trigger {
    Command,
    /// A command, with a user who can be asked about it.
    Attended,
    Write,
    Permission,
    FailedRead,
    FailedCommand,
    Subagent,
    Compaction,
    Notification,
    Clear,
}

impl Trigger {
    /// What sets off this row, if the suite knows.
    pub(super) fn of(host: Host, row: &Row) -> Option<Self> {
        Some(match row.event.as_deref()? {
            "SessionEnd" if host == Host::Qwen => Self::Clear,
            "SessionStart" | "SessionEnd" | "UserPromptSubmit" | "PreToolUse" | "PostToolUse"
            | "Stop" => Self::Command,
            "PermissionRequest" => Self::Permission,
            // Hosts that report a failed call as a finished one do so for commands above all.
            "PostToolUseFailure" if row.name != "PostToolUseFailure" => Self::FailedCommand,
            "PostToolUseFailure" => Self::FailedRead,
            "SubagentStart" | "SubagentStop" => Self::Subagent,
            "PreCompact" | "PostCompact" => Self::Compaction,
            "Notification" => Self::Notification,
            _ => return None,
        })
    }

    /// The scenario's call, with a tag after the names of its file and its output. There is none
    /// for the triggers that need a session to themselves.
    pub(super) fn tagged_call(self, tag: &str) -> Option<Step> {
        let output = format!("echo out$((40 + 2)){tag}");
        Some(match self {
            Self::Command | Self::Permission => {
                Step::shell(format!("touch {MARKER}{tag}; {output}"))
            }
            Self::Write => Step::write(format!("{MARKER}{tag}"), "text\n"),
            Self::FailedCommand => Step::shell(format!("{output}; exit 3")),
            _ => return None,
        })
    }

    pub(super) fn scenario(self) -> Scenario {
        let turn = vec![
            Step::shell(COMMAND),
            Step::Say(LAST_MESSAGE.into()),
            Step::shell(format!("touch {AFTERWARDS}")),
        ];
        match self {
            Self::Command => Scenario::new(turn),
            Self::Attended => Scenario::new(turn).attended(),
            Self::Write => Scenario::new([Step::write(MARKER, "text\n")]),
            Self::Permission => Scenario::new(turn).approval(Approval::Needed),
            Self::FailedRead => Scenario::new([Step::Read("missing".into())]),
            Self::FailedCommand => Scenario::new([Step::shell(FAILING_COMMAND)]),
            Self::Subagent => Scenario::new([Step::Subagent(turn)]),
            Self::Compaction => Scenario::new([Step::shell(COMMAND)]).compact(),
            Self::Notification => Scenario::new([Step::Notify]).linger_until("fired/Notification"),
            Self::Clear => Scenario::new([])
                .prompt("/clear")
                .linger_until("fired/SessionEnd"),
        }
    }

    /// The scenario with hooks that pass. Played once, for all the cases that compare with it.
    ///
    /// The handlers print the text that a reply would carry, so the control also shows that the
    /// text has no other way to the model or the user.
    pub(super) fn control(self, host: Host) -> Arc<Played> {
        static CONTROLS: Shared<(Host, Trigger), Played> = Shared::new();
        CONTROLS.get((host, self), || {
            Project::new(host).noisy().play(self.scenario())
        })
    }
}

//! What an adapter finds in a payload, in terms that hold for every host.

use super::project::Project;
use super::transcript::TranscriptSource;
use super::{CompactTrigger, Edit, NotificationKind, PermissionMode, SessionSource, Tool};
use crate::support::json::Lazy;
use serde_json::Value;
use std::time::Duration;

/// Each event fills the fields that it has.
#[derive(Debug, Default)]
pub(crate) struct Decoded {
    /// Set, with the reason, if this only looks like the unified event. Then no handler runs.
    pub(crate) look_alike: Option<&'static str>,
    /// Whether a folder in the payload is [garbled](crate::support::json::Json::is_garbled).
    pub(crate) has_garbled_folder: bool,
    pub(crate) session_id: Option<String>,
    pub(crate) cwd: Option<String>,
    /// The folders that the host says it has open.
    pub(crate) roots: Vec<String>,
    pub(crate) transcript_path: Option<String>,
    pub(crate) transcript: TranscriptSource,
    pub(crate) host_version: Option<String>,
    pub(crate) model: Option<String>,
    pub(crate) agent_id: Option<String>,
    pub(crate) agent_type: Option<String>,
    pub(crate) call: Option<DecodedCall>,
    pub(crate) prompt: Option<String>,
    pub(crate) last_message: Option<Lazy>,
    pub(crate) is_retry: bool,
    /// Stays the same through a turn's retries. Set where the host's own retry flag does not.
    pub(crate) turn: Option<Lazy>,
    pub(crate) source: Option<SessionSource>,
    pub(crate) end_reason: Option<String>,
    pub(crate) trigger: Option<CompactTrigger>,
    pub(crate) notification: Option<String>,
    pub(crate) notification_type: Option<String>,
    pub(crate) notification_kind: NotificationKind,
    pub(crate) permission_mode: Option<PermissionMode>,
}

#[derive(Debug, Default)]
pub(crate) struct DecodedCall {
    pub(crate) tool: Tool,
    pub(crate) id: Option<Lazy>,
    /// The host's name for the tool. Empty if the payload has none.
    pub(crate) name: String,
    /// The host's other names for it, with spaces between them.
    pub(crate) aliases: &'static str,
    /// Whether the adapter does not know the tool. Its command and its paths are then guesses.
    pub(crate) is_unlisted: bool,
    /// Whether its command or one of its paths is [garbled](crate::support::json::Json::is_garbled).
    pub(crate) is_garbled: bool,
    pub(crate) input: Option<Lazy>,
    pub(crate) command: Option<Lazy>,
    /// The argument that holds `command`, which a rewrite replaces.
    pub(crate) command_key: &'static str,
    /// Whether `command` is for PowerShell. If unset, it is when the project is on Windows.
    pub(crate) powershell: Option<bool>,
    pub(crate) files: Files,
    /// What the host does to each path after the hook has answered. `None` if it only joins the
    /// path to the current directory.
    pub(crate) resolver: Option<Resolver>,
    /// The globs with which a search chooses its files.
    pub(crate) file_filters: Vec<String>,
    pub(crate) mcp: McpNames,
    pub(crate) urls: Vec<String>,
    pub(crate) output: Option<Lazy>,
    /// All that the model gets of the result, where `output` is only its main part.
    pub(crate) whole_output: Option<Lazy>,
    pub(crate) exit_code: Option<i32>,
    pub(crate) duration: Option<Duration>,
    /// Set if the call failed, even where the host reports it as an ordinary result.
    pub(crate) error: Option<Lazy>,
}

impl Decoded {
    /// All that the model gets of a call's result.
    pub(crate) fn whole_output(&self) -> Option<&Value> {
        let call = self.call.as_ref()?;
        Some(call.whole_output.as_ref().or(call.output.as_ref())?.value())
    }
}

/// Mirrors how a host finds the files for one path: the call's file first, if there are several.
/// The results may be relative to the current directory. The error says why they cannot be known.
pub(crate) type Resolver = fn(&str, &Project) -> Result<Vec<String>, &'static str>;

/// The files of a call, as the host spelled them.
#[derive(Debug, Default)]
pub(crate) enum Files {
    #[default]
    Nothing,
    /// Files or folders that are read or searched. For an unlisted tool, the use is unknown.
    Reads(Vec<String>),
    Edits(Vec<Edit>),
    Patch(Lazy),
}

/// What a payload says about which MCP tool is called.
#[derive(Debug, Default)]
pub(crate) struct McpNames {
    /// Every way to read the tool's name. One of them is right.
    pub(crate) readings: Vec<McpName>,
    /// Other names by which users may know the tool.
    pub(crate) aliases: Vec<McpName>,
    /// The characters that the host has replaced with `_` in those names.
    pub(crate) replaced: &'static str,
}

#[derive(Debug)]
pub(crate) struct McpName {
    pub(crate) server: Option<String>,
    pub(crate) tool: String,
}

impl McpName {
    /// Either part of a joined name may hold the separator, so every split is a candidate.
    pub(crate) fn splits(joined: &str, separator: &str) -> Vec<Self> {
        const MOST: usize = 32;
        let split = |(at, _)| Self {
            server: Some(joined[..at].to_owned()),
            tool: joined[at + separator.len()..].to_owned(),
        };
        joined
            .match_indices(separator)
            .take(MOST)
            .map(split)
            .collect()
    }
}

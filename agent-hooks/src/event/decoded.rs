//! What an adapter finds in a payload, in terms that hold for every host.

use super::{CompactTrigger, Edit, SessionSource, Tool, TranscriptReaders};
use crate::support::json::Lazy;

/// Each event fills the fields that it has.
#[derive(Debug, Default)]
pub(crate) struct Decoded {
    /// Set, with the reason, if this only looks like the unified event. Then no handler runs.
    pub(crate) look_alike: Option<&'static str>,
    pub(crate) session_id: Option<String>,
    pub(crate) cwd: Option<String>,
    /// The folders that the host says it has open.
    pub(crate) roots: Vec<String>,
    pub(crate) transcript_path: Option<String>,
    pub(crate) transcript: TranscriptReaders,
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
}

#[derive(Debug, Default)]
pub(crate) struct DecodedCall {
    pub(crate) tool: Tool,
    /// The host's name for the tool. Empty if the payload has none.
    pub(crate) name: String,
    /// The host's other names for it.
    pub(crate) aliases: &'static [&'static str],
    pub(crate) input: Option<Lazy>,
    pub(crate) command: Option<Lazy>,
    /// The argument that holds `command`, which a rewrite replaces.
    pub(crate) command_key: &'static str,
    /// Whether `command` is for PowerShell. If unset, it is when the project is on Windows.
    pub(crate) powershell: Option<bool>,
    pub(crate) files: Files,
    /// Every way to read the name of an MCP tool.
    pub(crate) mcp: Vec<McpName>,
    pub(crate) output: Option<Lazy>,
    /// Set if the call failed, even where the host reports it as an ordinary result.
    pub(crate) error: Option<Lazy>,
}

/// The files of a call, as the host spelled them.
#[derive(Debug, Default)]
pub(crate) enum Files {
    #[default]
    Nothing,
    Reads(Vec<String>),
    Edits(Vec<Edit>),
    Patch(Lazy),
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

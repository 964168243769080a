//! What an adapter says about its host's transcripts.

use super::lines::Line;
use crate::event::{Decoded, Event, Host, Origin, ToolCall};
use crate::support::json::{Document, Json, Lazy};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// How to read one host's transcripts, which are JSON Lines.
///
/// A transcript can be read backwards, so no method may depend on the record that it was last given.
pub(crate) trait TranscriptFormat: Sync + fmt::Debug {
    /// The prompts, answers and calls in `record`, in order.
    fn items(&self, record: Json<'_>, speaker: &Speaker) -> Vec<Item>;

    /// What the path of a transcript says about the speaker.
    fn speaker_of(&self, _file: &Path) -> Speaker {
        Speaker::default()
    }

    /// Updates `speaker` with what `record` says about it.
    fn follow(&self, _record: Json<'_>, _speaker: &mut Speaker) {}

    fn model(&self, _record: Json<'_>) -> Option<String> {
        None
    }

    fn version(&self, _record: Json<'_>) -> Option<String> {
        None
    }

    fn time(&self, record: Json<'_>) -> Option<SystemTime> {
        humantime::parse_rfc3339(&record.get("timestamp")?.as_str()?).ok()
    }

    /// The transcript of a session, for a host that does not name it in every payload.
    fn file_of(&self, _session_id: &str) -> Option<PathBuf> {
        None
    }

    /// Where the transcripts of past sessions are: folders in the host's own, each with a glob for
    /// the files in it. Empty if their calls cannot be read.
    fn archives(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Whether one of those files has a JSON array on its only line, which is then read as the
    /// record `{"list": ARRAY}`.
    fn is_one_list(&self, _file: &Path) -> bool {
        false
    }
}

/// The agent that a record belongs to, and where it works.
#[derive(Clone, Debug, Default)]
pub(crate) struct Speaker {
    pub(crate) session_id: Option<String>,
    /// Set for a subagent, where a hook would be told.
    pub(crate) agent_id: Option<String>,
    pub(crate) cwd: Option<String>,
}

pub(crate) struct Item {
    /// The same for every copy of the item. Hosts write copies when they update a record or fork a
    /// session.
    pub(crate) key: Option<String>,
    pub(crate) content: Content<Box<PastCall>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content<Call> {
    Prompt(String),
    Answer(String),
    Call(Call),
}

impl Item {
    pub(crate) fn prompt(text: String) -> Self {
        let content = Content::Prompt(text);
        Self { key: None, content }
    }

    pub(crate) fn answer(text: String) -> Self {
        let content = Content::Answer(text);
        Self { key: None, content }
    }

    pub(crate) fn keyed(self, key: Option<String>) -> Self {
        Self { key, ..self }
    }
}

/// A recorded call, as the hook before it would have got it.
pub(crate) struct PastCall {
    pub(crate) host: Host,
    pub(crate) native_name: &'static str,
    pub(crate) payload: Lazy,
    pub(crate) decoded: Decoded,
}

impl PastCall {
    /// The call whose record starts at `offset` in `file`. Its own transcript ends there.
    pub(crate) fn into_event(
        mut self,
        (file, offset): (&Path, u64),
        owner: &'static str,
        state_dir: Option<PathBuf>,
    ) -> ToolCall {
        self.decoded.transcript_path = file.to_str().map(str::to_owned);
        self.decoded.transcript.end = Some(offset);
        let origin = Origin {
            host: self.host,
            native_name: self.native_name,
            payload: self.payload,
            owner,
            state_dir,
        };
        ToolCall::wrap(Event::new(origin, self.decoded))
    }
}

/// How to read the transcript of one event.
#[derive(Debug, Default)]
pub(crate) struct TranscriptSource {
    /// `None` if the host's format is unknown.
    pub(super) format: Option<&'static dyn TranscriptFormat>,
    pub(super) awaited: Option<SystemTime>,
    /// How many bytes had been written at the time of a past event.
    pub(super) end: Option<u64>,
}

impl TranscriptSource {
    pub(crate) fn of(format: &'static dyn TranscriptFormat) -> Self {
        Self {
            format: Some(format),
            ..Self::default()
        }
    }

    /// For a host that writes while the hook runs: reading waits for a record as late as `time`.
    pub(crate) fn awaiting(self, time: Option<SystemTime>) -> Self {
        Self {
            awaited: time,
            ..self
        }
    }
}

impl Line {
    /// `None` if the line is not a JSON object.
    pub(crate) fn into_record(self) -> Option<Arc<Document>> {
        Document::parse(self.bytes).ok().map(Arc::new)
    }
}

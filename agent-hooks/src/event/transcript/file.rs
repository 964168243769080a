//! Finds an event's transcript, and single facts in it. It grows without bound, so only its ends
//! are searched.

use super::format::{Content, Speaker, TranscriptFormat};
use super::lines::Lines;
use crate::event::Event;
use crate::support::json::{Document, Json};
use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

/// How long after an event its records may still be on their way.
const PATIENCE: Duration = Duration::from_secs(1);

/// How many bytes are searched at one end. A message can be long, and so can the records after it.
const FOR_MESSAGES: u64 = 4 << 20;
const FOR_DETAILS: u64 = 256 << 10;

/// The transcript of one event.
#[derive(Debug)]
pub(in crate::event) struct TranscriptFile {
    pub(super) format: &'static dyn TranscriptFormat,
    pub(super) path: PathBuf,
    end: Option<u64>,
}

impl TranscriptFile {
    /// Waits until the transcript has reached the event, if the host gives a way to tell.
    pub(in crate::event) fn of(event: &Event) -> Option<Self> {
        let source = &event.decoded().transcript;
        let format = source.format?;
        let named = event.transcript_path().map(PathBuf::from);
        let file = Self {
            format,
            path: named.or_else(|| format.file_of(event.session_id()))?,
            end: source.end,
        };
        if let Some(time) = source.awaited {
            file.wait_for(time);
        }
        Some(file)
    }

    fn wait_for(&self, event: SystemTime) {
        let started = Instant::now();
        let is_recent =
            || started.elapsed() < PATIENCE && event.elapsed().unwrap_or_default() < PATIENCE;
        let reached = || self.newest(FOR_DETAILS, |record| self.format.time(record));
        while is_recent() && reached().is_none_or(|time| time < event) {
            thread::sleep(Duration::from_millis(10));
        }
    }

    pub(in crate::event) fn model(&self) -> Option<String> {
        self.detail(|record| self.format.model(record))
    }

    pub(in crate::event) fn version(&self) -> Option<String> {
        self.detail(|record| self.format.version(record))
    }

    pub(in crate::event) fn last_answer(&self) -> Option<String> {
        let owner = self.owner();
        self.newest(FOR_MESSAGES, |record| {
            let items = self.format.items(record, &self.speaker(record, &owner)?);
            items.into_iter().rev().find_map(|item| match item.content {
                Content::Answer(text) => Some(text),
                _ => None,
            })
        })
    }

    /// The agent whose transcript this is, as its first record says.
    pub(super) fn owner(&self) -> Speaker {
        let mut owner = self.format.speaker_of(&self.path);
        if let Some(first) = self.records(|length| 0..length.min(FOR_DETAILS)).next() {
            self.format.follow(first.root(), &mut owner);
        }
        owner
    }

    /// `None` if the record is a subagent's. Only some hosts mix those in.
    pub(super) fn speaker(&self, record: Json<'_>, owner: &Speaker) -> Option<Speaker> {
        let mut speaker = owner.clone();
        self.format.follow(record, &mut speaker);
        (speaker.agent_id == owner.agent_id).then_some(speaker)
    }

    /// The newest mention, or else the one in the session's opening records.
    fn detail(&self, find: impl Fn(Json<'_>) -> Option<String>) -> Option<String> {
        self.newest(FOR_DETAILS, &find).or_else(|| {
            let opening = self.records(|length| 0..length.min(FOR_DETAILS));
            opening.rev().find_map(|record| find(record.root()))
        })
    }

    fn newest<T>(&self, within: u64, find: impl Fn(Json<'_>) -> Option<T>) -> Option<T> {
        let closing = self.records(|length| length.saturating_sub(within)..length);
        closing.rev().find_map(|record| find(record.root()))
    }

    fn records(
        &self,
        part: impl FnOnce(u64) -> Range<u64>,
    ) -> impl DoubleEndedIterator<Item = Arc<Document>> {
        let lines = self.lines(part).into_iter().flatten();
        lines.filter_map(|line| line.ok()?.into_record())
    }

    /// `part` is given the transcript's length.
    pub(super) fn lines(&self, part: impl FnOnce(u64) -> Range<u64>) -> Option<Lines<File>> {
        let file = File::open(&self.path).ok()?;
        let length = self.end.unwrap_or(file.metadata().ok()?.len());
        Lines::new(file, part(length)).ok()
    }
}

//! A session's prompts, answers and tool calls, read from the host's own log of it.

mod file;
mod format;
mod lines;

pub(super) use file::TranscriptFile;
pub(crate) use format::{Content, Item, PastCall, Speaker, TranscriptFormat, TranscriptSource};
pub(crate) use lines::Lines;

use super::{Event, ToolCall};
use lines::Line;
use std::collections::{HashSet, VecDeque};
use std::fmt;
use std::fs::File;
use std::iter::FusedIterator;
use std::time::SystemTime;

impl Event {
    /// The session's prompts, answers and tool calls so far, oldest first.
    ///
    /// The host's file is read as you iterate, and from its end if you use [`rev`](Iterator::rev).
    /// The list is empty if there is no file that can be read. It can lag behind the event, and it
    /// leaves out what subagents did. On Cursor it has only answers, on Mistral Vibe only the current
    /// turn, and on VS Code and OpenCode nothing.
    ///
    /// ```
    /// use agent_hooks::Event;
    ///
    /// fn ran_tests_lately(event: &Event) -> bool {
    ///     let mut latest = event.transcript().rev().take(20);
    ///     latest.any(|entry| entry.call().and_then(|call| call.command()) == Some("cargo test"))
    /// }
    /// ```
    pub fn transcript(&self) -> Transcript {
        Transcript {
            reader: Reader::open(self),
            front: VecDeque::new(),
            back: VecDeque::new(),
        }
    }
}

/// A prompt, an answer or a tool call in a [`Transcript`].
///
/// A later version may add entries that are none of these.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TranscriptEntry {
    time: Option<SystemTime>,
    content: Content<ToolCall>,
}

impl TranscriptEntry {
    /// What the user wrote, if this is a prompt.
    #[must_use]
    pub fn prompt(&self) -> Option<&str> {
        match &self.content {
            Content::Prompt(text) => Some(text),
            _ => None,
        }
    }

    /// What the agent wrote, if this is an answer.
    #[must_use]
    pub fn answer(&self) -> Option<&str> {
        match &self.content {
            Content::Answer(text) => Some(text),
            _ => None,
        }
    }

    /// The call as a hook would have seen it, if this is one. It may have been denied, or have failed.
    #[must_use]
    pub fn call(&self) -> Option<&ToolCall> {
        match &self.content {
            Content::Call(call) => Some(call),
            _ => None,
        }
    }

    /// When the host recorded the entry, if it says.
    #[must_use]
    pub fn time(&self) -> Option<SystemTime> {
        self.time
    }
}

/// An iterator over what has happened in a session. See [`Event::transcript`].
#[must_use = "nothing is read until you iterate"]
pub struct Transcript {
    reader: Option<Reader>,
    /// What is left of the record that each end is at.
    front: VecDeque<TranscriptEntry>,
    back: VecDeque<TranscriptEntry>,
}

impl Iterator for Transcript {
    type Item = TranscriptEntry;

    fn next(&mut self) -> Option<TranscriptEntry> {
        let reader = self.reader.as_mut()?;
        while self.front.is_empty()
            && let Some(Ok(line)) = reader.lines.next()
        {
            self.front = reader.entries(line).unwrap_or_default();
        }
        self.front.pop_front().or_else(|| self.back.pop_front())
    }
}

impl DoubleEndedIterator for Transcript {
    fn next_back(&mut self) -> Option<TranscriptEntry> {
        let reader = self.reader.as_mut()?;
        while self.back.is_empty()
            && let Some(Ok(line)) = reader.lines.next_back()
        {
            self.back = reader.entries(line).unwrap_or_default();
        }
        self.back.pop_back().or_else(|| self.front.pop_back())
    }
}

impl FusedIterator for Transcript {}

impl fmt::Debug for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.reader.as_ref().map(|reader| &reader.file.path);
        f.debug_struct("Transcript")
            .field("path", &path)
            .finish_non_exhaustive()
    }
}

struct Reader {
    event: Event,
    file: TranscriptFile,
    lines: Lines<File>,
    owner: Speaker,
    /// The keys of the items that have been read.
    seen: HashSet<String>,
}

impl Reader {
    fn open(event: &Event) -> Option<Self> {
        let file = TranscriptFile::of(event)?;
        let mut owner = file.owner();
        owner.cwd = owner.cwd.or_else(|| event.decoded().cwd.clone());
        Some(Self {
            event: event.clone(),
            lines: file.lines(|length| 0..length)?,
            file,
            owner,
            seen: HashSet::new(),
        })
    }

    /// `None` if the line is not a record of this agent's.
    fn entries(&mut self, line: Line) -> Option<VecDeque<TranscriptEntry>> {
        let (position, origin) = ((&*self.file.path, line.offset), self.event.origin());
        let record = line.into_record()?;
        let speaker = self.file.speaker(record.root(), &self.owner)?;
        let mut items = self.file.format.items(record.root(), &speaker);
        items.retain_mut(|item| item.key.take().is_none_or(|key| self.seen.insert(key)));
        let entry = |item: Item| TranscriptEntry {
            time: self.file.format.time(record.root()),
            content: match item.content {
                Content::Prompt(text) => Content::Prompt(text),
                Content::Answer(text) => Content::Answer(text),
                Content::Call(mut call) => {
                    let roots = &self.event.decoded().roots;
                    call.decoded.roots.extend_from_slice(roots);
                    Content::Call(call.into_event(position, origin.owner, origin.state_dir.clone()))
                }
            },
        };
        Some(items.into_iter().map(entry).collect())
    }
}

//! Reads a host's JSON Lines transcript. It grows without bound, so only its ends are read.

use crate::clock;
use crate::json::{Document, Json};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, UNIX_EPOCH};

/// Finds one fact in one record.
pub(crate) type Reader = fn(Json<'_>) -> Option<String>;

/// What a host's transcript can tell where its payload does not.
#[derive(Debug, Default)]
pub(crate) struct Readers {
    /// The agent's words.
    pub(crate) message: Option<Reader>,
    pub(crate) model: Option<Reader>,
    pub(crate) version: Option<Reader>,
    /// For a host that writes the transcript while the hook runs: what finds a record's time, and
    /// the time of the event, both in [this form](clock::format).
    pub(crate) catches_up: Option<(Reader, String)>,
}

/// How long after an event its records may still be on their way.
const PATIENCE: Duration = Duration::from_secs(1);

/// Waits until the transcript has reached the event, if the host gives a way to tell.
pub(super) fn catch_up(path: &Path, readers: &Readers) {
    let Some((time_of, event)) = &readers.catches_up else {
        return;
    };
    let started = Instant::now();
    let is_recent = || {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default();
        started.elapsed() < PATIENCE && clock::format(now.saturating_sub(PATIENCE)) < *event
    };
    while is_recent() && newest(path, *time_of, FOR_DETAILS).is_none_or(|time| time < *event) {
        thread::sleep(Duration::from_millis(10));
    }
}

/// A message can be long, and so can the records after it.
const FOR_MESSAGES: u64 = 4 << 20;
const FOR_DETAILS: u64 = 256 << 10;

pub(super) fn last_message(path: &Path, reader: Reader) -> Option<String> {
    newest(path, reader, FOR_MESSAGES)
}

/// The newest mention, or else the one in the session's opening records.
pub(super) fn detail(path: &Path, reader: Reader) -> Option<String> {
    newest(path, reader, FOR_DETAILS)
        .or_else(|| search(File::open(path).ok()?, reader, FOR_DETAILS))
}

fn newest(path: &Path, reader: Reader, length: u64) -> Option<String> {
    let mut file = File::open(path).ok()?;
    let start = file.metadata().ok()?.len().saturating_sub(length);
    file.seek(SeekFrom::Start(start)).ok()?;
    search(file, reader, length)
}

/// Looks through the next `length` bytes, last record first.
fn search(file: File, reader: Reader, length: u64) -> Option<String> {
    let mut part = Vec::new();
    file.take(length).read_to_end(&mut part).ok()?;
    part.rsplit(|&byte| byte == b'\n')
        .filter_map(|line| Document::parse(line.to_vec()).ok())
        .find_map(|record| reader(Arc::new(record).root()))
}

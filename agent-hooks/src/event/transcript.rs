//! Reads a host's JSON Lines transcript. It grows without bound, so only its ends are read.

use crate::support::json::{Document, Json};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

/// Finds one fact in one record.
pub(crate) type Reader<T = String> = fn(Json<'_>) -> Option<T>;

/// What a host's transcript can tell where its payload does not.
#[derive(Debug, Default)]
pub(crate) struct TranscriptReaders {
    /// The agent's words.
    pub(crate) message: Option<Reader>,
    pub(crate) model: Option<Reader>,
    pub(crate) version: Option<Reader>,
    /// For a host that writes the transcript while the hook runs: the reader of a record's time,
    /// and the time of the event.
    pub(crate) catches_up: Option<(Reader<SystemTime>, SystemTime)>,
}

/// How long after an event its records may still be on their way.
const PATIENCE: Duration = Duration::from_secs(1);

/// Waits until the transcript has reached the event, if the host gives a way to tell.
pub(super) fn catch_up(path: &Path, readers: &TranscriptReaders) {
    let Some((time_of, event)) = &readers.catches_up else {
        return;
    };
    let started = Instant::now();
    let is_recent =
        || started.elapsed() < PATIENCE && event.elapsed().unwrap_or_default() < PATIENCE;
    while is_recent() && newest(path, *time_of, FOR_DETAILS).is_none_or(|time| time < *event) {
        thread::sleep(Duration::from_millis(10));
    }
}

/// How many bytes are read from one end. A message can be long, and so can the records after it.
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

fn newest<T>(path: &Path, reader: Reader<T>, length: u64) -> Option<T> {
    let mut file = File::open(path).ok()?;
    let start = file.metadata().ok()?.len().saturating_sub(length);
    file.seek(SeekFrom::Start(start)).ok()?;
    search(file, reader, length)
}

/// Looks through the next `length` bytes, last record first.
fn search<T>(file: File, reader: Reader<T>, length: u64) -> Option<T> {
    let mut part = Vec::new();
    file.take(length).read_to_end(&mut part).ok()?;
    part.rsplit(|&byte| byte == b'\n')
        .filter_map(|line| Document::parse(line.to_vec()).ok())
        .find_map(|record| reader(Arc::new(record).root()))
}

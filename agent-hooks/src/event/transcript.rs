//! Reads the end of a host's JSON Lines transcript.

use crate::json::{Document, Json};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

/// Transcripts grow without bound, and the last message is near the end.
const TAIL: u64 = 4 << 20;

pub(super) fn last_message(path: &Path, reader: fn(Json<'_>) -> Option<String>) -> Option<String> {
    let mut file = File::open(path).ok()?;
    let length = file.metadata().ok()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(TAIL)))
        .ok()?;
    let mut tail = Vec::new();
    file.take(TAIL).read_to_end(&mut tail).ok()?;
    tail.rsplit(|&byte| byte == b'\n')
        .filter_map(|line| Document::parse(line.to_vec()).ok())
        .find_map(|record| reader(Arc::new(record).root()))
}

//! Reads one payload from a stream that may be slow, endless or never closed.

use crate::support::json::{Document, JsonScanner};
use crate::support::platform;
use std::fs::File;
use std::io::{self, Read};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// Most payloads fit, and each page beyond them would cost a fault.
const FIRST_READ: usize = 2 << 10;
/// Small enough that the scanner finds the bytes still in the cache.
const LARGEST_READ: usize = 128 << 10;

/// Returns as soon as one whole object is in. The error is a message for the user.
pub(super) fn read(mut stream: impl Read, max_bytes: usize) -> Result<Document, String> {
    let (mut scanner, mut bytes, mut filled) = (JsonScanner::default(), Vec::new(), 0_usize);
    loop {
        // One byte past the cap tells "too large" from "cut short".
        let room = filled.saturating_mul(4).clamp(FIRST_READ, LARGEST_READ);
        grow(&mut bytes, (filled + room).min(max_bytes.saturating_add(1)));
        let count = read_some(&mut stream, &mut bytes[filled..])
            .map_err(|error| format!("the input cannot be read: {error}"))?;
        filled += count;
        let is_whole = scanner
            .feed(&bytes[..filled.min(max_bytes)])
            .map_err(|error| error.to_string())?;
        if is_whole || count == 0 {
            bytes.truncate(filled);
            return scanner.finish(bytes).map_err(|error| error.to_string());
        }
        if filled > max_bytes {
            return Err(format!(
                "the input is too large: it exceeds `max_bytes` ({max_bytes} bytes)"
            ));
        }
    }
}

fn grow(bytes: &mut Vec<u8>, length: usize) {
    let more = length.saturating_sub(bytes.len());
    bytes.reserve(more);
    if length > LARGEST_READ {
        platform::prefault(&mut bytes.spare_capacity_mut()[..more]);
    }
    bytes.resize(length, 0);
}

fn read_some(stream: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match stream.read(buffer) {
            Err(error) if should_retry(&error) => {}
            result => return result,
        }
    }
}

/// Whether to repeat a read or a write. It pauses first if the host's stream is non-blocking.
pub(super) fn should_retry(error: &io::Error) -> bool {
    if error.kind() == io::ErrorKind::WouldBlock {
        thread::sleep(Duration::from_micros(200));
    }
    matches!(
        error.kind(),
        io::ErrorKind::Interrupted | io::ErrorKind::WouldBlock
    )
}

/// Reads and drops the rest of a refused payload, so that the host gets no broken pipe.
pub(super) fn drain(mut stream: &'static File) {
    const SILENCE: Duration = Duration::from_millis(500);
    const AT_MOST: Duration = Duration::from_secs(2);
    let (progress, watcher) = mpsc::sync_channel(1);
    // The thread may block for good. It ends with the process.
    let _ = thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; LARGEST_READ];
        while read_some(&mut stream, &mut buffer).is_ok_and(|count| count > 0) {
            let _ = progress.try_send(());
        }
    });
    let start = Instant::now();
    while start.elapsed() < AT_MOST && watcher.recv_timeout(SILENCE).is_ok() {}
}

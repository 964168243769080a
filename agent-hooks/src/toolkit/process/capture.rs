//! What a program prints.

use crate::support::platform;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::time::Duration;

/// Bounds the memory that a program which never stops printing can take.
const KEPT: usize = 32 << 20;
const CHUNK: usize = 64 << 10;

/// What a program printed. Bytes that are not UTF-8 read as `U+FFFD`.
///
/// Of a stream that grows past 64 MiB only the end is kept, at least 32 MiB of it.
#[derive(Clone, Debug, Default)]
pub struct Captured {
    stdout: String,
    stderr: String,
    both: String,
    /// `stdout` as it was printed, if it is not UTF-8.
    odd_stdout: Option<Vec<u8>>,
    is_cut: bool,
}

impl Captured {
    /// The standard output.
    #[must_use]
    pub fn stdout(&self) -> &str {
        &self.stdout
    }

    /// The standard error.
    #[must_use]
    pub fn stderr(&self) -> &str {
        &self.stderr
    }

    /// The [`tail`] of both streams, with their lines in about the order of printing.
    #[must_use]
    pub fn tail(&self, characters: usize) -> &str {
        tail(&self.both, characters)
    }

    /// The exact bytes of stdout, or `None` if it was so long that its start was dropped.
    pub(crate) fn whole_stdout(&self) -> Option<&[u8]> {
        (!self.is_cut).then(|| self.odd_stdout.as_deref().unwrap_or(self.stdout.as_bytes()))
    }
}

/// The end of `text`: at most that many characters, not counting white space at the very end.
///
/// ```
/// assert_eq!(agent_hooks::toolkit::tail("déjà vu\n", 5), "jà vu");
/// ```
#[must_use]
pub fn tail(text: &str, characters: usize) -> &str {
    let text = text.trim_end();
    let first = text.char_indices().rev().take(characters).last();
    &text[first.map_or(text.len(), |(at, _)| at)..]
}

/// A running program's stdout and stderr.
pub(super) struct Pipes {
    streams: [Stream; 2],
    both: Vec<u8>,
    buffer: Vec<u8>,
}

#[derive(Default)]
struct Stream {
    /// `None` once it has ended.
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
    /// The length of the last line, which is not merged until it is whole.
    unfinished: usize,
    is_cut: bool,
}

impl Pipes {
    pub(super) fn new() -> io::Result<(Self, PipeWriter, PipeWriter)> {
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        let pipes = Self {
            streams: [stdout, stderr].map(|pipe| Stream {
                pipe: Some(pipe),
                ..Stream::default()
            }),
            both: Vec::new(),
            buffer: vec![0; CHUNK],
        };
        Ok((pipes, stdout_end, stderr_end))
    }

    /// Takes what has arrived, waiting up to `limit` for it. False if there was nothing.
    pub(super) fn read(&mut self, limit: Duration) -> bool {
        let ready = platform::readable(
            self.streams.each_ref().map(|stream| stream.pipe.as_ref()),
            limit,
        );
        for (stream, is_ready) in self.streams.iter_mut().zip(ready) {
            let pipe = stream.pipe.as_mut().filter(|_| is_ready);
            match pipe.map(|pipe| pipe.read(&mut self.buffer)) {
                None => {}
                Some(Ok(count @ 1..)) => stream.take(&self.buffer[..count], &mut self.both),
                Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
                Some(_) => stream.pipe = None,
            }
        }
        ready.contains(&true)
    }

    /// Takes what the program left in the pipes, but does not follow whoever else still writes.
    pub(super) fn finish(mut self) -> Captured {
        const LARGEST_PIPE: usize = 1 << 20;
        for _ in 0..=LARGEST_PIPE / CHUNK {
            if !self.read(Duration::ZERO) {
                break;
            }
        }
        for stream in self.streams.iter().filter(|stream| stream.unfinished > 0) {
            self.both
                .extend(&stream.bytes[stream.bytes.len() - stream.unfinished..]);
            self.both.push(b'\n');
        }
        let [stdout, stderr] = self.streams;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Captured {
            stdout: text(&stdout.bytes),
            stderr: text(&stderr.bytes),
            both: text(&self.both),
            is_cut: stdout.is_cut,
            odd_stdout: String::from_utf8(stdout.bytes)
                .err()
                .map(std::string::FromUtf8Error::into_bytes),
        }
    }
}

impl Stream {
    fn take(&mut self, chunk: &[u8], both: &mut Vec<u8>) {
        let (line_start, chunk_start) = (self.bytes.len() - self.unfinished, self.bytes.len());
        self.bytes.extend_from_slice(chunk);
        let merged_to = memchr::memrchr(b'\n', chunk).map_or(line_start, |at| chunk_start + at + 1);
        both.extend_from_slice(&self.bytes[line_start..merged_to]);
        self.unfinished = (self.bytes.len() - merged_to).min(KEPT);
        self.is_cut |= drop_start(&mut self.bytes);
        drop_start(both);
    }
}

fn drop_start(bytes: &mut Vec<u8>) -> bool {
    let is_long = bytes.len() > 2 * KEPT;
    if is_long {
        bytes.drain(..bytes.len() - KEPT);
    }
    is_long
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tail_is_whole_characters() {
        let tails = [0, 1, 2, 3, 9].map(|count| tail("é🦀x \n", count));
        assert_eq!(tails, ["", "x", "🦀x", "é🦀x", "é🦀x"]);
    }

    #[test]
    fn one_stream_never_splits_a_line_of_the_other() {
        let (mut out, mut err, mut both) = (Stream::default(), Stream::default(), Vec::new());
        out.take(b"one\ncaf\xc3", &mut both);
        err.take(b"two\n", &mut both);
        out.take(b"\xa9\n", &mut both);
        assert_eq!(both, "one\ntwo\ncafé\n".as_bytes());
    }
}

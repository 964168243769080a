//! Reads the lines of a file from either end.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

/// How many bytes are read at a time.
const CHUNK: usize = 64 << 10;

/// One line with its line break, if it has one.
#[derive(Debug, PartialEq)]
pub(crate) struct Line {
    /// Where it starts in the file.
    pub(crate) offset: u64,
    pub(crate) bytes: Vec<u8>,
}

/// The lines in one part of a file. An error is the last item.
pub(crate) struct Lines<R> {
    /// It stands at the start of `left`.
    source: BufReader<R>,
    /// The part that neither end has given out.
    left: Range<u64>,
    /// The last bytes of `left`, as far as they have been read from the back.
    tail: Vec<u8>,
}

impl<R: Read + Seek> Lines<R> {
    pub(crate) fn new(mut source: R, part: Range<u64>) -> io::Result<Self> {
        source.seek(SeekFrom::Start(part.start))?;
        Ok(Self {
            source: BufReader::with_capacity(CHUNK, source),
            left: part,
            tail: Vec::new(),
        })
    }

    fn length(&self) -> u64 {
        self.left.end - self.left.start
    }

    fn read_first(&mut self) -> io::Result<Line> {
        let (offset, length, mut bytes) = (self.left.start, self.length(), Vec::new());
        let mut rest = self.source.by_ref().take(length);
        if rest.read_until(b'\n', &mut bytes)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.left.start += bytes.len() as u64;
        if self.tail.len() as u64 > self.length() {
            self.tail.clear();
        }
        Ok(Line { offset, bytes })
    }

    fn read_last(&mut self) -> io::Result<Line> {
        let start = loop {
            let before_own_break = &self.tail[..self.tail.len().saturating_sub(1)];
            match memchr::memrchr(b'\n', before_own_break) {
                Some(earlier_break) => break earlier_break + 1,
                None if self.tail.len() as u64 == self.length() => break 0,
                None => self.extend_tail()?,
            }
        };
        let bytes = self.tail.split_off(start);
        self.left.end -= bytes.len() as u64;
        let offset = self.left.end;
        Ok(Line { offset, bytes })
    }

    /// The tail at least doubles, so that the time for a long line is linear in its length.
    fn extend_tail(&mut self) -> io::Result<()> {
        let unread = self.length() - self.tail.len() as u64;
        let wanted = self.tail.len().max(CHUNK);
        let size = usize::try_from(unread).map_or(wanted, |unread| unread.min(wanted));
        let mut bytes = vec![0; size];
        let start = self.left.start + unread - size as u64;
        self.source.seek(SeekFrom::Start(start))?;
        self.source.read_exact(&mut bytes)?;
        self.source.seek(SeekFrom::Start(self.left.start))?;
        bytes.append(&mut self.tail);
        self.tail = bytes;
        Ok(())
    }

    fn step(&mut self, read: fn(&mut Self) -> io::Result<Line>) -> Option<io::Result<Line>> {
        let line = (!self.left.is_empty()).then(|| read(self))?;
        Some(line.inspect_err(|_| self.left = 0..0))
    }
}

impl<R: Read + Seek> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step(Self::read_first)
    }
}

impl<R: Read + Seek> DoubleEndedIterator for Lines<R> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.step(Self::read_last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::VecDeque;
    use std::io::Cursor;

    #[test]
    fn any_order_of_the_two_ends_gives_each_line_once() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut text, mut expected) = (Vec::new(), VecDeque::new());
            for is_last in (0..random.usize(..9)).rev().map(|rest| rest == 0) {
                let length = random.choice([0, 1, 70, CHUNK - 1, CHUNK, 3 * CHUNK]);
                let mut bytes = vec![random.u8(b'a'..=b'z'); length.unwrap()];
                bytes.push(if is_last && random.bool() {
                    b'.'
                } else {
                    b'\n'
                });
                let offset = text.len() as u64;
                text.extend(&bytes);
                expected.push_back(Line { offset, bytes });
            }
            let mut lines = Lines::new(Cursor::new(&text), 0..text.len() as u64).unwrap();
            for _ in 0..10 {
                let (line, expected) = if random.bool() {
                    (lines.next(), expected.pop_front())
                } else {
                    (lines.next_back(), expected.pop_back())
                };
                assert!(line.transpose().unwrap() == expected, "seed {seed}");
            }
        }
    }

    #[test]
    fn a_file_that_has_shrunk_ends_with_an_error() {
        let lines = || Lines::new(Cursor::new("a\n"), 0..9).unwrap();
        let is_ok = |line: io::Result<Line>| line.is_ok();
        assert!(lines().map(is_ok).eq([true, false]));
        assert!(lines().rev().map(is_ok).eq([false]));
    }
}

//! Checks one JSON object as its bytes arrive, and finds where it ends.

use super::string::closing_quote;
use super::view::Document;
use std::fmt;
use std::ops::Range;

const BOM: &[u8] = b"\xEF\xBB\xBF";
/// The extent of a value this long is remembered, so that nobody has to read through it again.
const LONG: usize = 256;
/// So are this many others, which covers the fields that adapters pass over again and again.
const FIRST: usize = 48;
/// Adapters look no deeper than this, so deeper extents are not worth their memory.
const INDEXED_DEPTH: usize = 4;

/// Why some bytes are not a JSON object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SyntaxError {
    Empty,
    CutShort { length: usize },
    Unexpected { at: usize, expected: &'static str },
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("the input is empty, not a JSON object"),
            Self::CutShort { length } => {
                write!(
                    f,
                    "the input is incomplete JSON: it is cut short after {length} bytes"
                )
            }
            Self::Unexpected { at, expected } => {
                write!(
                    f,
                    "the input is not a valid JSON object: expected {expected} at byte {at}"
                )
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
enum ScanState {
    #[default]
    Start,
    Value {
        may_close: bool,
    },
    Key {
        may_close: bool,
    },
    Colon,
    AfterValue,
    InString {
        start: usize,
        is_key: bool,
    },
    InScalar {
        start: usize,
    },
    Done,
}

/// A state machine that can stop at any byte and go on when there are more.
///
/// The structure must be valid JSON. The inside of strings is not looked at.
#[derive(Debug, Default)]
pub(crate) struct JsonScanner {
    at: usize,
    state: ScanState,
    /// The closing bracket of each open container. On the heap, so depth cannot overflow the stack.
    closers: Vec<u8>,
    starts: [usize; INDEXED_DEPTH],
    extents: Vec<Range<usize>>,
}

impl JsonScanner {
    /// Goes on through `bytes`, which is all the input so far. True once the object is whole.
    pub(crate) fn feed(&mut self, bytes: &[u8]) -> Result<bool, SyntaxError> {
        while let Some(&byte) = bytes.get(self.at) {
            match self.state {
                ScanState::Done => break,
                ScanState::InString { start, is_key } => self.string(bytes, start, is_key),
                ScanState::InScalar { start } => self.scalar(bytes, start)?,
                _ if is_space(byte) => self.at += 1,
                ScanState::Start if bytes[self.at..].starts_with(BOM) => self.at += BOM.len(),
                ScanState::Start if BOM.starts_with(&bytes[self.at..]) => break,
                _ => self.punctuation(byte)?,
            }
        }
        Ok(matches!(self.state, ScanState::Done))
    }

    /// Ends the input. `bytes` is what [`Self::feed`] was last given.
    pub(crate) fn finish(self, bytes: Vec<u8>) -> Result<Document, SyntaxError> {
        match self.state {
            ScanState::Done => Ok(Document::new(bytes, self.starts[0]..self.at, self.extents)),
            ScanState::Start if self.at == bytes.len() => Err(SyntaxError::Empty),
            _ => Err(SyntaxError::CutShort {
                length: bytes.len(),
            }),
        }
    }

    fn punctuation(&mut self, byte: u8) -> Result<(), SyntaxError> {
        let start = self.at;
        let closes = self.closers.last() == Some(&byte);
        let unexpected = |expected| {
            Err(SyntaxError::Unexpected {
                at: start,
                expected,
            })
        };
        self.at += 1;
        self.state = match (self.state, byte) {
            (ScanState::Start | ScanState::Value { .. }, b'{') => {
                self.open(start, b'}');
                ScanState::Key { may_close: true }
            }
            (ScanState::Value { .. }, b'[') => {
                self.open(start, b']');
                ScanState::Value { may_close: true }
            }
            (
                ScanState::Value { may_close: true }
                | ScanState::Key { may_close: true }
                | ScanState::AfterValue,
                _,
            ) if closes => self.close(),
            (ScanState::Value { .. }, b'"') => ScanState::InString {
                start,
                is_key: false,
            },
            (ScanState::Value { .. }, _) if is_scalar(byte) => ScanState::InScalar { start },
            (ScanState::Key { .. }, b'"') => ScanState::InString {
                start,
                is_key: true,
            },
            (ScanState::AfterValue, b',') if self.closers.last() == Some(&b'}') => {
                ScanState::Key { may_close: false }
            }
            (ScanState::Colon, b':') | (ScanState::AfterValue, b',') => {
                ScanState::Value { may_close: false }
            }
            (ScanState::Start, 0xFE | 0xFF) => return unexpected("UTF-8, not UTF-16,"),
            (ScanState::Start, _) => return unexpected("`{`"),
            (ScanState::Key { .. }, _) => return unexpected("a key"),
            (ScanState::Colon, _) => return unexpected("`:`"),
            (ScanState::AfterValue, _) => return unexpected("`,` or a closing bracket"),
            _ => return unexpected("a value"),
        };
        Ok(())
    }

    fn open(&mut self, start: usize, closer: u8) {
        if let Some(slot) = self.starts.get_mut(self.closers.len()) {
            *slot = start;
        }
        self.closers.push(closer);
    }

    fn close(&mut self) -> ScanState {
        self.closers.pop();
        if self.closers.is_empty() {
            return ScanState::Done;
        }
        if let Some(&start) = self.starts.get(self.closers.len()) {
            self.remember(start);
        }
        ScanState::AfterValue
    }

    fn string(&mut self, bytes: &[u8], start: usize, is_key: bool) {
        let Some(quote) = closing_quote(bytes, self.at) else {
            self.at = bytes.len();
            return;
        };
        self.at = quote + 1;
        self.remember(start);
        self.state = if is_key {
            ScanState::Colon
        } else {
            ScanState::AfterValue
        };
    }

    fn scalar(&mut self, bytes: &[u8], start: usize) -> Result<(), SyntaxError> {
        self.at += bytes[self.at..]
            .iter()
            .take_while(|&&byte| is_scalar(byte))
            .count();
        if self.at < bytes.len() {
            let token = &bytes[start..self.at];
            if !matches!(token, b"true" | b"false" | b"null") && after_number(token) != Some(&[]) {
                return Err(SyntaxError::Unexpected {
                    at: start,
                    expected: "a value",
                });
            }
            self.state = ScanState::AfterValue;
        }
        Ok(())
    }

    fn remember(&mut self, start: usize) {
        let is_worth_it = self.at - start >= LONG || self.extents.len() < FIRST;
        if is_worth_it && self.closers.len() <= INDEXED_DEPTH {
            // A container goes before its contents, so no extent moves more often than it is deep.
            let place = self.extents.partition_point(|extent| extent.start < start);
            self.extents.insert(place, start..self.at);
        }
    }
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

pub(super) fn is_scalar(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')
}

/// What follows the number at the start of `token`, if there is one.
fn after_number(token: &[u8]) -> Option<&[u8]> {
    fn digits(bytes: &[u8]) -> Option<&[u8]> {
        let count = bytes
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        (count > 0).then(|| &bytes[count..])
    }
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let mut rest = unsigned.strip_prefix(b"0").or_else(|| digits(unsigned))?;
    if let [b'.', fraction @ ..] = rest {
        rest = digits(fraction)?;
    }
    match rest {
        [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] => {
            digits(exponent)
        }
        _ => Some(rest),
    }
}

//! Compile errors that are worded by constant evaluation, where `format!` does not work.

use crate::support::text::is_near;

const CAPACITY: usize = 1024;

#[derive(Debug)]
pub(super) struct CompileError {
    bytes: [u8; CAPACITY],
    length: usize,
}

impl CompileError {
    pub(super) const fn new(parts: &[&str]) -> Self {
        Self {
            bytes: [0; CAPACITY],
            length: 0,
        }
        .and(parts)
    }

    /// A part that does not fit is left out.
    pub(super) const fn and(mut self, mut parts: &[&str]) -> Self {
        while let [part, rest @ ..] = parts {
            let free = self.bytes.split_at_mut(self.length).1;
            if part.len() <= free.len() {
                free.split_at_mut(part.len())
                    .0
                    .copy_from_slice(part.as_bytes());
                self.length += part.len();
            }
            parts = rest;
        }
        self
    }

    /// The words whose bit is set in `chosen`, with commas between them.
    pub(super) const fn list(mut self, words: &[&str], chosen: u32) -> Self {
        let (mut place, mut separator) = (0, "");
        while place < words.len() {
            if chosen >> place & 1 == 1 {
                self = self.and(&[separator, words[place]]);
                separator = ", ";
            }
            place += 1;
        }
        self
    }

    /// Says that `typed` is none of `words`, and offers the near one or else all.
    pub(super) const fn unknown(what: &str, typed: &str, words: &[&str]) -> Self {
        let error = Self::new(&["unknown ", what, " `", typed, "`; "]);
        let mut rest = words;
        while let [word, others @ ..] = rest {
            if is_near(typed, word) {
                return error.and(&["did you mean `", word, "`?"]);
            }
            rest = others;
        }
        error.and(&["write one of: "]).list(words, u32::MAX)
    }

    /// With `track_caller` all the way up, the error is at the user's token.
    #[track_caller]
    pub(super) const fn raise(&self) -> ! {
        match str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(text) => panic!("{}", text),
            Err(_) => unreachable!(),
        }
    }
}

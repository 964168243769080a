//! The scanner's position in the text, and the steps that move it.

use std::ops::Range;

use super::heredoc::PendingHeredoc;
use crate::toolkit::shell::analysis::{Analysis, Cause};

pub(super) struct ShellScanner<'a> {
    pub(super) analysis: &'a mut Analysis,
    pub(super) text: &'a str,
    /// Where `text` starts in the original line, if it stands there as it is.
    offset: Option<usize>,
    pub(super) at: usize,
    /// Here-documents whose bodies start after the next newline.
    pub(super) pending: Vec<PendingHeredoc>,
}

impl<'a> ShellScanner<'a> {
    pub(super) fn new(analysis: &'a mut Analysis, text: &'a str, offset: Option<usize>) -> Self {
        Self {
            analysis,
            text,
            offset,
            at: 0,
            pending: Vec::new(),
        }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Where the text from `start` to the present position stands in the original line.
    pub(super) fn span_from(&self, start: usize) -> Option<Range<usize>> {
        // Looking ahead passes over line continuations.
        let len = self.text[start..self.at].trim_end_matches("\\\n").len();
        let start = self.offset? + start;
        Some(start..start + len)
    }

    /// The next character. A backslash and newline vanish even from the middle of an operator.
    pub(super) fn peek(&mut self) -> Option<char> {
        loop {
            match self.text.as_bytes()[self.at..] {
                [b'\\', b'\n', ..] => self.at += 2,
                [byte, ..] if byte.is_ascii() => return Some(char::from(byte)),
                _ => return self.rest().chars().next(),
            }
        }
    }

    /// Consumes the very next character, with no regard for line continuations.
    pub(super) fn bump(&mut self) -> Option<char> {
        let c = self.rest().chars().next()?;
        self.at += c.len_utf8();
        Some(c)
    }

    pub(super) fn eat(&mut self, expected: &str) -> bool {
        self.peek();
        let start = self.at;
        for c in expected.chars() {
            if self.peek() != Some(c) {
                self.at = start;
                return false;
            }
            self.at += c.len_utf8();
        }
        true
    }

    pub(super) fn eat_any(&mut self, options: &[&'static str]) -> Option<&'static str> {
        options.iter().copied().find(|option| self.eat(option))
    }

    pub(super) fn sees(&mut self, expected: &str) -> bool {
        self.peek();
        let start = self.at;
        let seen = self.eat(expected);
        self.at = start;
        seen
    }

    /// Skips blanks and a comment, up to but not over a newline.
    pub(super) fn skip_blanks(&mut self) {
        while matches!(self.peek(), Some(' ' | '\t')) {
            self.at += 1;
        }
        if self.peek() == Some('#') {
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
    }

    pub(super) fn error(&mut self, problem: &str) {
        self.analysis.incomplete(Cause::Syntax(problem));
    }

    /// Abandons the rest of the text, once a limit has been reported.
    pub(super) fn give_up(&mut self) {
        self.at = self.text.len();
    }

    /// Runs `scan` one level down. Every cycle of calls in the scanner passes through here.
    pub(super) fn descend<T: Default>(&mut self, scan: impl FnOnce(&mut Self) -> T) -> T {
        if !(self.analysis.spend_tokens(1) && self.analysis.enter()) {
            self.give_up();
            return T::default();
        }
        let result = scan(self);
        self.analysis.leave();
        result
    }

    /// Runs `scan` on `text`, which was cut out of the bytes at `source` and perhaps unescaped.
    pub(super) fn rescan<T: Default>(
        &mut self,
        text: &str,
        source: Range<usize>,
        scan: impl FnOnce(&mut ShellScanner<'_>) -> T,
    ) -> T {
        if !self.analysis.spend_bytes(text.len()) {
            return T::default();
        }
        let offset = self.offset.map(|offset| offset + source.start);
        let offset = offset.filter(|_| self.text.get(source) == Some(text));
        ShellScanner::new(self.analysis, text, offset).descend(|inner| scan(inner))
    }
}

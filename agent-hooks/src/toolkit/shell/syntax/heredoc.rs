//! Redirections and the bodies of here-documents.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Redirection;
use super::expansion::Quoting;
use super::quoting::Position;
use super::scanner::ShellScanner;
use super::word::Word;
use crate::toolkit::shell::analysis::Cause;

/// Longest first.
const OPERATORS: &[&str] = &[
    "<<<", "<<-", "&>>", "<<", "<&", "<>", ">>", ">&", ">|", "&>", "<", ">",
];

pub(super) struct PendingHeredoc {
    delimiter: Word,
    strips_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

impl ShellScanner<'_> {
    /// Reads an operator and its operand. `descriptor` is what stood right before it, as in `2>`.
    pub(super) fn redirection(&mut self, descriptor: Option<&str>) -> Option<Redirection> {
        let operator = self.eat_any(OPERATORS)?;
        self.analysis.bashisms += usize::from(operator.starts_with('&'));
        self.skip_blanks();
        if !self.sees_word() {
            self.error("a redirection has no target");
        }
        // `<&-rm` closes the input and runs `rm`.
        let closes = operator.ends_with('&') && self.eat("-");
        let word = if closes {
            Word::literal("-")
        } else {
            self.word(Position::Other)
        };
        let operand = if matches!(operator, "<<" | "<<-") {
            // Bash rewrites substitutions in a delimiter, so the closing line cannot be predicted.
            if !word.is_literal() {
                self.analysis.incomplete(Cause::Unsupported(&word.text));
            }
            let body = Rc::default();
            let strips_tabs = operator == "<<-";
            self.pending.push(PendingHeredoc {
                delimiter: word,
                strips_tabs,
                body: Rc::clone(&body),
            });
            body
        } else {
            Rc::new(OnceCell::from(word))
        };
        let is_stdin = descriptor.map_or(operator.starts_with('<'), |fd| fd.parse() == Ok(0_u32));
        Some(Redirection {
            operator,
            is_stdin,
            operand,
        })
    }

    /// Consumes a newline inside `[[ ]]` or an array.
    pub(super) fn inner_newline(&mut self) -> bool {
        let found = self.eat("\n");
        if found && !self.pending.is_empty() {
            self.error("a here-document starts inside an expression");
        }
        found
    }

    /// Reads the bodies that were announced on the line that has just ended.
    pub(super) fn heredoc_bodies(&mut self, in_substitution: bool) {
        for heredoc in std::mem::take(&mut self.pending) {
            let start = self.at;
            let text = self.heredoc_text(&heredoc, in_substitution);
            let mut body = Word::default();
            if heredoc.delimiter.quoted {
                text.chars().for_each(|c| body.push(c));
            } else {
                self.rescan(&text, start..start + text.len(), |scanner| {
                    scanner.interpolated(&mut body, Quoting::Other);
                });
            }
            self.analysis.quoted_code.set |= body.quoted_code.subscript;
            heredoc.body.get_or_init(|| body);
        }
    }

    fn heredoc_text(&mut self, heredoc: &PendingHeredoc, in_substitution: bool) -> String {
        let delimiter = heredoc.delimiter.text.as_str();
        let mut text = String::new();
        while !self.rest().is_empty() {
            let start = self.at;
            let whole = self.heredoc_line(!heredoc.delimiter.quoted);
            let line = if heredoc.strips_tabs {
                whole.trim_start_matches('\t')
            } else {
                &whole
            };
            if line == delimiter || whole == delimiter {
                return text;
            }
            // Inside `$( )`, bash also ends the body at `EOF)`.
            if in_substitution
                && let Some(after) = line.strip_prefix(delimiter)
                && after.contains(')')
            {
                let before = &whole[..whole.len() - after.len()];
                let resumes = self.text[start..].starts_with(before);
                if !(resumes && after.starts_with(')')) {
                    self.error("a here-document ends in the middle of a line");
                }
                if resumes && self.analysis.spend_bytes(after.len()) {
                    self.at = start + before.len();
                }
                return text;
            }
            text.push_str(line);
            text.push('\n');
        }
        self.error("a here-document is not closed");
        text
    }

    fn heredoc_line(&mut self, joins_lines: bool) -> String {
        let mut line = String::new();
        loop {
            let rest = self.rest();
            let piece = &rest[..rest.find('\n').unwrap_or(rest.len())];
            self.at += piece.len();
            line.push_str(piece);
            let backslashes = piece
                .bytes()
                .rev()
                .take_while(|byte| *byte == b'\\')
                .count();
            if self.bump().is_none() || !joins_lines || backslashes % 2 == 0 {
                return line;
            }
            line.pop();
        }
    }
}

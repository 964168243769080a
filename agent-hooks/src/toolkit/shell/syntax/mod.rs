//! From text to statements.
//!
//! The grammar is `rable`'s, but it never sees the user's text. On that it recurses without bound,
//! takes more than linear time, returns nothing after an error, drops some substitutions, and ends
//! a here-document on lines where bash does not. So the scanner here reads words, quotes and
//! here-documents, and [`grammar`] hands the parser an outline of bounded depth.

mod ansi_c;
mod expansion;
pub(super) mod grammar;
mod heredoc;
mod scanner;
mod statement;
mod word;
mod word_scan;

use std::cell::OnceCell;
use std::rc::Rc;

use super::reading::Reading;
use scanner::Scanner;
pub(super) use word::{Fields, Word, name_len};

/// Scans `text` as a whole script.
pub(super) fn scan(reading: &mut Reading, text: &str) -> Vec<Statement> {
    Scanner::new(reading, text).statements(false)
}

/// The tokens up to a `;`, `&` or newline that is outside every compound command.
pub(super) struct Statement {
    tokens: Vec<Token>,
    /// Whether its brackets and keywords pair up within the depth limit.
    balanced: bool,
}

impl Statement {
    /// The tokens of each simple command together, and every other token alone.
    pub(super) fn runs(&self) -> impl Iterator<Item = &[Token]> {
        self.tokens
            .chunk_by(|a, b| a.is_in_simple_command() && b.is_in_simple_command())
    }
}

pub(super) enum Token {
    /// An assignment, program or argument of a simple command.
    Word(Word),
    /// A word that is no part of a command: a loop's list, a pattern, a function's name.
    Data(Word),
    /// The inside of `[[ ]]` or `(( ))`, with what stands for it in the outline.
    Expression(&'static str, Word),
    Redirection(Redirection),
    /// An operator or a reserved word.
    Mark(&'static str),
}

impl Token {
    pub(super) fn is_in_simple_command(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Redirection(_))
    }

    pub(super) fn word(&self) -> Option<&Word> {
        match self {
            Self::Word(word) | Self::Data(word) | Self::Expression(_, word) => Some(word),
            Self::Redirection(redirection) => redirection.operand.get(),
            Self::Mark(_) => None,
        }
    }
}

pub(super) struct Redirection {
    pub(super) operator: &'static str,
    pub(super) is_stdin: bool,
    /// The target, or a here-document's body, which is only reached at the end of the line.
    pub(super) operand: Rc<OnceCell<Word>>,
}

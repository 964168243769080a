//! Splits shell text into statements, words and operators.
//!
//! The scanner carries on after a syntax error, so that the commands around the error are still
//! listed. [`grammar`] then checks the order of each statement's operators and reserved words.

mod ansi_c;
mod expansion;
pub(super) mod grammar;
mod heredoc;
mod quoting;
mod scanner;
mod statement;
mod word;

use std::cell::OnceCell;
use std::rc::Rc;

use super::analysis::Analysis;
use scanner::ShellScanner;
pub(super) use word::{Expansions, FieldCount, Word, name_len};

/// Scans `text` as a whole script. `offset` is where it starts in the original line, if it does.
pub(super) fn scan(analysis: &mut Analysis, text: &str, offset: Option<usize>) -> Vec<Statement> {
    ShellScanner::new(analysis, text, offset).statements(false)
}

/// The tokens up to a `;`, `&` or newline that is outside every compound command.
pub(super) struct Statement {
    tokens: Vec<Token>,
    /// Whether the scanner met no misplaced token, and the nesting is within the depth limit.
    well_formed: bool,
    /// Whether it ends in `&`.
    pub(super) is_background: bool,
}

impl Statement {
    /// The tokens of each simple command together, and every other token alone.
    pub(super) fn groups(&self) -> impl Iterator<Item = &[Token]> {
        self.tokens
            .chunk_by(|a, b| a.is_in_simple_command() && b.is_in_simple_command())
    }
}

pub(super) enum Token {
    /// An assignment, program or argument of a simple command.
    Word(Word),
    /// A word that is no part of a command: a loop's list, a pattern, a function's name.
    Data(Word),
    /// The inside of `[[ ]]` or `(( ))`, after the text that stands for it in [`grammar`].
    Expression(&'static str, Word),
    Redirection(Redirection),
    /// An operator or a reserved word.
    Syntax(&'static str),
}

impl Token {
    pub(super) fn is_in_simple_command(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Redirection(_))
    }

    pub(super) fn word(&self) -> Option<&Word> {
        match self {
            Self::Word(word) | Self::Data(word) | Self::Expression(_, word) => Some(word),
            Self::Redirection(redirection) => redirection.operand.get(),
            Self::Syntax(_) => None,
        }
    }
}

pub(super) struct Redirection {
    pub(super) operator: &'static str,
    pub(super) is_stdin: bool,
    /// The target, or a here-document's body, which is only reached at the end of the line.
    pub(super) operand: Rc<OnceCell<Word>>,
}

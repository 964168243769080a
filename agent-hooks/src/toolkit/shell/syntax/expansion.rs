//! Everything that starts with `$` or a backtick, and the substitutions inside it.

use super::scanner::ShellScanner;
use super::word::{FieldCount, Word};
use crate::toolkit::shell::analysis::Cause;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    Bare,
    Double,
    /// A here-document, arithmetic, or the inside of a quoted `${ }`.
    Other,
}

impl ShellScanner<'_> {
    /// Appends whatever `scan` consumes to `word` as source text of unknown value.
    pub(super) fn push_unknown(
        &mut self,
        word: &mut Word,
        scan: impl FnOnce(&mut Self, &mut Word) -> FieldCount,
    ) {
        let (from, start) = (self.at, word.text.len());
        let mut inner = Word::default();
        let fields = self.descend(|scanner| scan(scanner, &mut inner));
        let source = &self.text[from..self.at];
        word.text
            .push_str(if self.analysis.spend_bytes(source.len()) {
                source
            } else {
                "$_"
            });
        word.mark_unknown(start, fields);
        word.add_substitutions(inner);
    }

    /// Reads from a `$` or a backtick to the end of what it starts.
    pub(super) fn expansion(&mut self, word: &mut Word, quoting: Quoting) {
        let start = self.at;
        if self.eat("$")
            && !self
                .peek()
                .is_some_and(|c| c.is_ascii_alphanumeric() || "_({[@*#?-$!".contains(c))
        {
            return word.push('$');
        }
        self.at = start;
        self.push_unknown(word, |scanner, inner| {
            let is_number = scanner.expansion_body(inner, quoting);
            let source = &scanner.text[start..scanner.at];
            let is_list = source == "$@"
                || source.starts_with("${!")
                || (source.starts_with("${") && source.contains('@'));
            match source {
                _ if is_list => FieldCount::Any,
                _ if is_number || quoting != Quoting::Bare => FieldCount::One,
                "$HOME" | "${HOME}" => FieldCount::Home,
                _ => FieldCount::Any,
            }
        });
    }

    /// Returns whether the expansion is arithmetic.
    fn expansion_body(&mut self, inner: &mut Word, quoting: Quoting) -> bool {
        if self.eat("`") {
            self.backticks(inner, quoting);
            return false;
        }
        self.bump();
        if self.arithmetic(inner) {
            return true;
        }
        match self.eat_any(&["(", "{", "["]) {
            Some("(") => self.substitution(inner),
            Some("{") => self.parameter(inner, quoting),
            Some(_) => {
                self.analysis.quoted_code.used = true;
                self.analysis.bashisms += 1;
                self.enclosed(inner, Some('['), ']', Quoting::Other);
            }
            None => {
                if self
                    .bump()
                    .is_some_and(|c| c.is_ascii_alphabetic() || c == '_')
                {
                    self.skip_name();
                }
            }
        }
        false
    }

    fn skip_name(&mut self) {
        while self
            .peek()
            .is_some_and(|c| c.is_ascii_alphanumeric() || c == '_')
        {
            self.at += 1;
        }
    }

    pub(super) fn process_substitution(&mut self, word: &mut Word) {
        self.push_unknown(word, |scanner, inner| {
            scanner.eat_any(&["<(", ">("]);
            scanner.substitution(inner);
            FieldCount::One
        });
    }

    /// Reads commands up to and over a closing parenthesis.
    fn substitution(&mut self, inner: &mut Word) {
        let outer = std::mem::take(&mut self.pending);
        inner.nested.push(self.statements(true).into());
        self.pending = outer;
    }

    fn backticks(&mut self, inner: &mut Word, quoting: Quoting) {
        let start = self.at;
        let source = self.escaped_until('`');
        let mut script = String::with_capacity(source.len());
        let mut chars = source.chars();
        while let Some(c) = chars.next() {
            let escaped = if c == '\\' { chars.next() } else { None };
            match escaped {
                Some('\n') => {}
                Some(c @ ('$' | '`' | '\\')) => script.push(c),
                Some('"') if quoting == Quoting::Double => script.push('"'),
                _ => script.extend([c].into_iter().chain(escaped)),
            }
            // Whether bash keeps the backslash of `\"` depends on the enclosing operator.
            if escaped == Some('"') && quoting == Quoting::Other {
                self.analysis.incomplete(Cause::Unsupported(&source));
            }
        }
        let statements = self.rescan(&script, start..start + source.len(), |scanner| {
            scanner.statements(false)
        });
        inner.nested.push(statements.into());
    }

    /// Consumes `(( ))`, unless it turns out to be one subshell at the start of another.
    pub(super) fn arithmetic(&mut self, word: &mut Word) -> bool {
        let start = self.at;
        if !self.eat("((") {
            return false;
        }
        let mut inner = Word::default();
        self.enclosed(&mut inner, Some('('), ')', Quoting::Other);
        // With no text left, or no budget to read it again, keep what the first pass found.
        if self.eat(")") || self.peek().is_none() || !self.analysis.spend_bytes(self.at - start) {
            if !self.text[start..self.at].ends_with("))") {
                self.error("`((` is not closed");
            }
            self.analysis.quoted_code.used = true;
            word.add_substitutions(inner);
            return true;
        }
        self.at = start;
        false
    }

    fn parameter(&mut self, inner: &mut Word, quoting: Quoting) {
        let start = self.at;
        // Bash 5.3 runs `${ command; }`.
        let runs_commands = matches!(self.peek(), Some(' ' | '\t' | '\n' | '|' | '('));
        let indirect = self.eat_any(&["!", "#", "@", "*"]) == Some("!");
        self.skip_name();
        let has_offset = self.eat(":") && !matches!(self.peek(), Some('-' | '=' | '+' | '?'));
        self.analysis.quoted_code.used |= indirect || has_offset || self.sees("[");
        let quoting = if quoting == Quoting::Bare {
            quoting
        } else {
            Quoting::Other
        };
        self.enclosed(inner, None, '}', quoting);
        self.analysis.quoted_code.set |= inner.quoted_code.subscript;
        if runs_commands || inner.text.ends_with("@P") {
            self.analysis.incomplete(Cause::Unsupported(&format!(
                "${{{}",
                &self.text[start..self.at]
            )));
        }
    }

    /// Reads up to and over the `close` that matches, finding the substitutions on the way.
    pub(super) fn enclosed(
        &mut self,
        inner: &mut Word,
        open: Option<char>,
        close: char,
        quoting: Quoting,
    ) {
        let mut depth = 0_usize;
        while let Some(c) = self.peek() {
            match c {
                '\\' => {
                    self.bump();
                    inner.push(self.bump().unwrap_or('\\'));
                }
                '\'' => {
                    let text = self.single_quoted();
                    self.weakly_quoted(inner, &text, quoting);
                }
                '$' if self.sees("$'") => {
                    let (text, _) = self.ansi_c_quoted();
                    self.weakly_quoted(inner, &text, quoting);
                }
                '"' => {
                    let start = self.at;
                    self.double_quoted(inner);
                    // Bash strips these quotes, and backslashes with them, before it expands.
                    let source = &self.text[start..self.at];
                    let may_join = source.contains("$\\") || source.ends_with("$\"");
                    if quoting == Quoting::Other && (may_join || source.contains('`')) {
                        self.analysis.incomplete(Cause::Unsupported(source));
                    }
                }
                '$' | '`' => self.expansion(inner, quoting),
                '<' | '>' if (quoting == Quoting::Bare || close == '}') && self.sees_word() => {
                    self.process_substitution(inner);
                }
                _ => {
                    self.bump();
                    if c == close && depth == 0 {
                        return;
                    }
                    depth = depth + usize::from(Some(c) == open) - usize::from(c == close);
                    inner.push(c);
                }
            }
        }
        self.error("a bracket is not closed");
    }

    /// Single quotes do not stop substitution in arithmetic, in subscripts or in `"${x:-'..'}"`.
    fn weakly_quoted(&mut self, inner: &mut Word, text: &str, quoting: Quoting) {
        // Whether the quotes protect `}` and `"` depends on the shell's mode. A `$` at the end
        // can start an expansion with the text after the quotes.
        if quoting == Quoting::Other && (text.contains(['}', '"']) || text.ends_with(['$', '\\'])) {
            self.analysis.incomplete(Cause::Unsupported(text));
        }
        // The closing quote has just been read.
        let end = self.at - 1;
        self.rescan(text, end.saturating_sub(text.len())..end, |scanner| {
            scanner.interpolated(inner, Quoting::Other);
        });
    }
}

//! Where a word ends, and what its quotes mean.

use super::ansi_c;
use super::expansion::Quoting;
use super::scanner::ShellScanner;
use super::word::{FieldCount, Word};
use crate::toolkit::shell::analysis::Cause;

/// The places where bash reads a word by different rules.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    /// Before the program, where `a[i + 1]=x` is one word.
    Prefix,
    /// After `declare` and its like, which accept `a=(x y)`.
    Declaration,
    /// Inside `a=( )`.
    Element,
    /// After `=~`.
    Regex,
    Other,
}

/// Where an unquoted `[` or `{` that may turn out to start a pattern stands in a word.
#[derive(Default)]
struct PatternStarts {
    bracket: Option<usize>,
    brace: Option<usize>,
    brace_has_list: bool,
}

impl ShellScanner<'_> {
    pub(super) fn sees_word(&mut self) -> bool {
        match self.peek() {
            None | Some(' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')') => false,
            Some('<' | '>') => self.sees("<(") || self.sees(">("),
            Some(_) => true,
        }
    }

    pub(super) fn word(&mut self, position: Position) -> Word {
        let mut word = Word::default();
        let mut starts = PatternStarts::default();
        let first = self.peek();
        let from = self.at;
        match (first, position) {
            (Some('~'), _) => self.tilde(&mut word),
            (Some('['), Position::Element) => self.subscript(&mut word),
            (_, Position::Prefix | Position::Declaration) => self.assignment(&mut word, position),
            _ => {}
        }
        while let Some(c) = self.peek() {
            match c {
                '(' if position == Position::Regex => self.pattern_group(&mut word),
                '|' if position == Position::Regex => word.text.extend(self.bump()),
                _ if !self.sees_word() => break,
                '<' | '>' => self.process_substitution(&mut word),
                '\\' => {
                    self.bump();
                    word.quoted = true;
                    word.push(self.bump().unwrap_or('\\'));
                }
                '\'' => {
                    word.quoted = true;
                    self.single_quoted().chars().for_each(|c| word.push(c));
                }
                '"' => self.double_quoted(&mut word),
                '$' if self.sees("$'") => {
                    let start = word.text.len();
                    let (text, certain) = self.ansi_c_quoted();
                    word.quoted = true;
                    text.chars().for_each(|c| word.push(c));
                    if !certain {
                        word.mark_unknown(start, FieldCount::One);
                    }
                }
                '$' if self.sees("$\"") => self.at += 1,
                '$' | '`' => self.expansion(&mut word, Quoting::Bare),
                _ => {
                    self.bump();
                    unquoted(&mut word, c, &mut starts);
                    // Before the program, `!(x)` is a negated subshell and `f+()` a function.
                    if "?*+@!".contains(c) && position != Position::Prefix && self.sees("(") {
                        self.pattern_group(&mut word);
                    }
                }
            }
        }
        self.analysis.quoted_code.set |= word.quoted_code.subscript;
        word.span = self.span_from(from);
        word
    }

    /// Consumes `'..'` and returns what is between the quotes.
    pub(super) fn single_quoted(&mut self) -> String {
        self.bump();
        let rest = self.rest();
        let len = rest.find('\'').unwrap_or(rest.len());
        self.at += len;
        if self.bump().is_none() {
            self.error("a quote is not closed");
        }
        rest[..len].to_owned()
    }

    /// Consumes `$'..'` and decodes it.
    pub(super) fn ansi_c_quoted(&mut self) -> (String, bool) {
        self.eat("$'");
        let source = self.escaped_until('\'');
        // A shell without `$'..'` would end the quote there.
        self.analysis.bashisms += usize::from(source.contains('\''));
        ansi_c::decode(&source)
    }

    /// Consumes text up to and over an unescaped `end`, and returns it with its escapes.
    pub(super) fn escaped_until(&mut self, end: char) -> String {
        let mut source = String::new();
        while let Some(c) = self.bump() {
            if c == end {
                return source;
            }
            source.push(c);
            if c == '\\' {
                source.extend(self.bump());
            }
        }
        self.error("a quote is not closed");
        source
    }

    pub(super) fn double_quoted(&mut self, word: &mut Word) {
        self.bump();
        word.quoted = true;
        self.interpolated(word, Quoting::Double);
        if !self.eat("\"") {
            self.error("a quote is not closed");
        }
    }

    /// Reads text in which only `$`, backticks and backslashes are special.
    pub(super) fn interpolated(&mut self, word: &mut Word, quoting: Quoting) {
        let in_quotes = quoting == Quoting::Double;
        while let Some(c) = self.peek() {
            match c {
                '"' if in_quotes => break,
                '$' | '`' => self.expansion(word, quoting),
                '\\' => {
                    self.bump();
                    let is_special = |c| matches!(c, '$' | '`' | '\\') || (c == '"' && in_quotes);
                    let escaped = if self.rest().starts_with(is_special) {
                        self.bump()
                    } else {
                        None
                    };
                    word.push(escaped.unwrap_or('\\'));
                }
                _ => {
                    self.at += c.len_utf8();
                    word.push(c);
                }
            }
        }
    }

    fn tilde(&mut self, word: &mut Word) {
        while self
            .peek()
            .is_some_and(|c| c.is_ascii_alphanumeric() || "~_-.".contains(c))
        {
            word.text.extend(self.bump());
        }
        word.mark_unknown(0, FieldCount::One);
    }

    /// Reads as much of `name[index]+=(elements)` as is there.
    fn assignment(&mut self, word: &mut Word, position: Position) {
        if self.peek().is_some_and(|c| c.is_ascii_digit()) {
            return;
        }
        while self
            .peek()
            .is_some_and(|c| c.is_ascii_alphanumeric() || c == '_')
        {
            word.text.extend(self.bump());
        }
        if word.text.is_empty() {
            return;
        }
        if position == Position::Prefix && self.sees("[") {
            self.subscript(word);
        }
        let Some(operator) = self.eat_any(&["=", "+="]) else {
            return;
        };
        word.text.push_str(operator);
        word.is_assignment = true;
        if self.sees("(") {
            self.push_unknown(word, |scanner, inner| {
                scanner.elements(inner);
                FieldCount::One
            });
        }
    }

    fn subscript(&mut self, word: &mut Word) {
        let start = self.at;
        self.analysis.quoted_code.used = true;
        self.analysis.bashisms += 1;
        self.push_unknown(word, |scanner, inner| {
            scanner.bump();
            scanner.enclosed(inner, Some('['), ']', Quoting::Other);
            FieldCount::Pattern
        });
        // Bash ends the word at one of these characters only after certain redirections.
        let source = &self.text[start..self.at];
        if source.contains([';', '&', '|', '\n']) {
            self.analysis.incomplete(Cause::Unsupported(source));
        }
    }

    fn elements(&mut self, array: &mut Word) {
        self.bump();
        loop {
            self.skip_blanks();
            if self.sees_word() {
                array.add_substitutions(self.word(Position::Element));
            } else if !self.inner_newline() {
                break;
            }
        }
        if !self.eat(")") {
            self.error("an array is not closed");
        }
    }

    /// Reads the parentheses of an extended glob or a regular expression.
    fn pattern_group(&mut self, word: &mut Word) {
        self.push_unknown(word, |scanner, inner| {
            scanner.bump();
            scanner.enclosed(inner, Some('('), ')', Quoting::Bare);
            FieldCount::Pattern
        });
    }
}

/// Appends an unquoted character, which may complete a glob or a brace expansion.
fn unquoted(word: &mut Word, c: char, starts: &mut PatternStarts) {
    let at = word.text.len();
    let mut pattern_start = None;
    match c {
        '*' | '?' => pattern_start = Some(at),
        '[' => starts.bracket = starts.bracket.or(Some(at)),
        ']' => pattern_start = starts.bracket,
        '{' => starts.brace = starts.brace.or(Some(at)),
        ',' => starts.brace_has_list |= starts.brace.is_some(),
        '.' => starts.brace_has_list |= starts.brace.is_some() && word.text.ends_with('.'),
        '}' if starts.brace_has_list => pattern_start = starts.brace,
        _ => {}
    }
    if "*?[]{},".contains(c) {
        word.expansions.specials.push(at);
    }
    word.push(c);
    if let Some(start) = pattern_start {
        word.mark_not_literal(start, FieldCount::Pattern);
    }
}

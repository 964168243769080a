//! A word with its quotes removed, and how much of it is certain.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::Statement;
use crate::toolkit::shell::argument::Values;

/// How many arguments a word can become, from the most certain to the least.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Eq, Ord)]
pub(crate) enum FieldCount {
    #[default]
    One,
    /// An unquoted `$HOME`: one, unless the line changes that.
    Home,
    /// A glob or a brace expansion: any number, all of the same shape.
    Pattern,
    /// Any number of anything.
    Any,
}

/// What the literal text of a word would run if the shell evaluated it a second time.
#[derive(Clone, Copy, Default)]
pub(crate) struct QuotedCode {
    open_brackets: u32,
    /// It spells `$(` or a backtick.
    pub(crate) substitution: bool,
    /// It does so between brackets, where arithmetic would expand it.
    pub(crate) subscript: bool,
}

/// Which parts of a word's text the shell would replace.
#[derive(Clone, Debug, Default)]
pub(crate) struct Expansions {
    /// The variables and substitutions, in order.
    pub(crate) values: Vec<Range<usize>>,
    /// What the line itself assigns to some of those, by the position at which they start.
    pub(crate) known: BTreeMap<usize, Arc<Values>>,
    /// The positions of the unquoted characters that can be part of a glob or a brace expansion.
    pub(crate) specials: Vec<usize>,
    /// Whether a backslash separates folders, as it does in PowerShell.
    pub(crate) backslash_separates: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Word {
    /// Expansions keep their source text.
    pub(crate) text: String,
    /// The bytes of the original line that spell it, if it stands there as it is.
    pub(crate) span: Option<Range<usize>>,
    /// From the start of the first expansion in `text` to the end of the last.
    unknown: Option<Range<usize>>,
    pub(crate) expansions: Expansions,
    pub(crate) fields: FieldCount,
    pub(super) quoted: bool,
    pub(crate) is_assignment: bool,
    pub(crate) quoted_code: QuotedCode,
    /// The bodies of its substitutions.
    pub(crate) nested: Vec<Rc<[Statement]>>,
}

impl Word {
    pub(crate) fn literal(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            ..Self::default()
        }
    }

    pub(crate) fn is_literal(&self) -> bool {
        self.unknown.is_none()
    }

    pub(crate) fn is(&self, text: &str) -> bool {
        self.is_literal() && self.text == text
    }

    /// Whether this is literal and has no quotes, as a reserved word must be.
    pub(super) fn is_bare(&self) -> bool {
        self.is_literal() && !self.quoted
    }

    /// The text before the first expansion.
    pub(crate) fn prefix(&self) -> &str {
        self.unknown
            .as_ref()
            .map_or(&self.text, |unknown| &self.text[..unknown.start])
    }

    /// The last component of the word as a path, if no expansion can change it.
    pub(crate) fn file_name(&self) -> Option<&str> {
        let suffix = &self.text[self.unknown.as_ref().map_or(0, |unknown| unknown.end)..];
        match suffix.rsplit_once('/') {
            Some((_, name)) => Some(name),
            None => self.is_literal().then_some(suffix),
        }
    }

    /// Appends a character that stands for itself.
    pub(super) fn push(&mut self, c: char) {
        let quoted_code = &mut self.quoted_code;
        match c {
            '[' => quoted_code.open_brackets = quoted_code.open_brackets.saturating_add(1),
            ']' => quoted_code.open_brackets = quoted_code.open_brackets.saturating_sub(1),
            '(' | '`' if c == '`' || self.text.ends_with('$') => {
                quoted_code.substitution = true;
                quoted_code.subscript |= quoted_code.open_brackets > 0;
            }
            _ => {}
        }
        self.text.push(c);
    }

    /// Adds the substitutions of `inner` to this word, without adding its text.
    pub(super) fn add_substitutions(&mut self, inner: Self) {
        self.quoted_code.substitution |= inner.quoted_code.substitution;
        self.quoted_code.subscript |= inner.quoted_code.subscript;
        self.nested.extend(inner.nested);
    }

    /// Marks the text from `start` to its present end as only known at run time.
    pub(crate) fn mark_unknown(&mut self, start: usize, fields: FieldCount) {
        let values = &mut self.expansions.values;
        while values.pop_if(|value| value.end > start).is_some() {}
        values.push(start..self.text.len());
        self.mark_not_literal(start, fields);
    }

    /// Like [`Self::mark_unknown`], for a pattern, whose text still says what it can become.
    pub(crate) fn mark_not_literal(&mut self, start: usize, fields: FieldCount) {
        let start = self
            .unknown
            .as_ref()
            .map_or(start, |unknown| unknown.start.min(start));
        self.unknown = Some(start..self.text.len());
        self.fields = self.fields.max(fields);
    }

    /// The word from byte `start` on, such as the value in `--option=value`.
    pub(crate) fn tail(&self, start: usize) -> Self {
        let mut tail = Self::literal(&self.text[start..]);
        if !self.is_literal() {
            tail.mark_unknown(0, self.fields);
        }
        tail
    }

    /// The word as it is after `find` or `xargs` has filled in `placeholder`.
    pub(crate) fn with_placeholder(&self, placeholder: &str, fields: FieldCount) -> Self {
        let mut word = self.clone();
        // A search starts by going over the whole placeholder, however short the word.
        if placeholder.len() <= word.text.len()
            && let Some(start) = word.text.find(placeholder)
        {
            word.mark_unknown(start, fields);
        }
        word
    }
}

/// The length of the variable name that `text` starts with, or 0.
pub(crate) fn name_len(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        .count()
}

//! The paths that an argument spells, as far as the line alone can tell.

use super::path::{ShellPath, Spelling, Start, escape};
use super::syntax::{Expansions, Word};

/// A longer word is text: no system accepts it as a path.
const MAX_PATH_BYTES: usize = 4096;
/// The most words that one brace expansion becomes. Further lists count as unknown.
const MAX_BRACE_WORDS: usize = 64;

/// The most values that are kept for one variable or one word.
const MAX_VALUES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Piece {
    Literal(char),
    /// An unquoted character that has a meaning in a glob or a brace expansion.
    Special(char),
    Home,
    Unknown,
}

/// What a variable or a word may stand for: one value, or one for each round of a loop.
#[derive(Debug)]
pub(crate) struct Values(Vec<Vec<Piece>>);

impl Values {
    pub(super) fn any_of(all: impl Iterator<Item = Self>) -> Self {
        Self(all.flat_map(|values| values.0).take(MAX_VALUES).collect())
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn size(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// The words that a variable becomes when it has no quotes around it.
    pub(super) fn split_at_spaces(&self) -> Self {
        let is_space = |piece: &Piece| matches!(piece, Piece::Literal(' ' | '\t' | '\n'));
        let words = self.0.iter().flat_map(|value| value.split(is_space));
        Self(words.take(MAX_VALUES).map(<[_]>::to_vec).collect())
    }

    /// Appends each of `endings` to each value.
    fn append(&mut self, endings: &Self) {
        let with_endings = |value: &Vec<Piece>| -> Vec<_> {
            endings
                .0
                .iter()
                .map(|end| [&value[..], end].concat())
                .collect()
        };
        self.0 = self
            .0
            .iter()
            .flat_map(with_endings)
            .take(MAX_VALUES)
            .collect();
    }

    fn push(&mut self, piece: Piece) {
        for value in &mut self.0 {
            value.push(piece);
        }
    }
}

/// An argument, or a part of one such as the value in `--file=value`.
#[derive(Clone, Copy)]
pub(super) struct Argument<'a> {
    pub(super) text: &'a str,
    /// Where `text` starts in the whole word, to which `expansions` refers.
    offset: usize,
    expansions: &'a Expansions,
}

impl<'a> Argument<'a> {
    pub(super) fn new(text: &'a str, expansions: &'a Expansions) -> Self {
        Self {
            text,
            offset: 0,
            expansions,
        }
    }

    pub(super) fn of(word: &'a Word) -> Self {
        Self::new(&word.text, &word.expansions)
    }

    pub(super) fn slice(self, start: usize, end: usize) -> Self {
        Self {
            text: &self.text[start..end],
            offset: self.offset + start,
            ..self
        }
    }

    pub(super) fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let at = self.text.find(separator)?;
        let after = self.slice(at + separator.len_utf8(), self.text.len());
        Some((self.slice(0, at), after))
    }

    /// The paths that this spells: several for `{a,b}`, and none for `$file`.
    pub(super) fn paths(self) -> Vec<ShellPath> {
        self.paths_by_value().concat()
    }

    /// The paths that this spells for each value of its variables.
    pub(super) fn paths_by_value(self) -> Vec<Vec<ShellPath>> {
        let paths = |value| {
            let words = expand_braces(value);
            words.iter().filter_map(|word| to_path(word)).collect()
        };
        self.values().0.into_iter().map(paths).collect()
    }

    pub(super) fn has_known_variable(self) -> bool {
        !self.expansions.known.is_empty()
    }

    pub(super) fn values(self) -> Values {
        let too_long = || Values(vec![vec![Piece::Unknown]]);
        if self.text.len() > MAX_PATH_BYTES {
            return too_long();
        }
        let Expansions {
            values,
            known,
            specials,
            backslash_separates,
        } = self.expansions;
        let mut pieces = Values(vec![Vec::new()]);
        let mut at = 0;
        while let Some(c) = self.text[at..].chars().next() {
            let position = self.offset + at;
            if let Some(value) = values.get(values.partition_point(|value| value.end <= position))
                && value.contains(&position)
            {
                let end = self.text.len().min(value.end - self.offset);
                match known.get(&position) {
                    Some(values) if values.count() > 0 => pieces.append(values),
                    // A new temporary folder is none of the project's.
                    _ if matches!(&self.text[..end], "$(mktemp -d)" | "$(mktemp)") => {
                        "/tmp/".chars().for_each(|c| pieces.push(Piece::Literal(c)));
                        pieces.push(Piece::Unknown);
                    }
                    _ if at == 0 => pieces.push(leading_value(&self.text[..end])),
                    _ => pieces.push(Piece::Unknown),
                }
                if pieces.0.iter().any(|value| value.len() > MAX_PATH_BYTES) {
                    return too_long();
                }
                at = end;
                continue;
            }
            pieces.push(match c {
                '\\' if *backslash_separates => Piece::Literal('/'),
                // Shells and programs also expand the `~` of `of=~/file`.
                '~' if at == 0 && (self.text == "~" || self.text[1..].starts_with(['/', '\\'])) => {
                    Piece::Home
                }
                _ if specials.binary_search(&position).is_ok() => Piece::Special(c),
                _ => Piece::Literal(c),
            });
            at += c.len_utf8();
        }
        pieces
    }
}

/// What an expansion at the start of a path stands for.
fn leading_value(source: &str) -> Piece {
    match source {
        "~" | "$HOME" | "${HOME}" | "$env:HOME" | "$env:USERPROFILE" => Piece::Home,
        "$PWD" | "${PWD}" | "$(pwd)" | "`pwd`" => Piece::Literal('.'),
        _ => Piece::Unknown,
    }
}

fn expand_braces(word: Vec<Piece>) -> Vec<Vec<Piece>> {
    let mut done = Vec::new();
    let mut pending = vec![word];
    let mut count = 1;
    while let Some(word) = pending.pop() {
        let Some((open, close, mut items)) = innermost_list(&word) else {
            if !done.contains(&word) {
                done.push(word);
            }
            continue;
        };
        if count + items.len() - 1 > MAX_BRACE_WORDS {
            items = vec![vec![Piece::Unknown]];
        }
        count += items.len() - 1;
        let with_item = |item: &Vec<Piece>| [&word[..open], item, &word[close + 1..]].concat();
        pending.extend(items.iter().rev().map(with_item));
    }
    done
}

/// The positions of the braces of the first `{a,b}` or `{1..3}` to close, and its items.
fn innermost_list(word: &[Piece]) -> Option<(usize, usize, Vec<Vec<Piece>>)> {
    let mut open = None;
    for (at, piece) in word.iter().enumerate() {
        if *piece == Piece::Special('{') {
            open = Some(at);
        } else if *piece == Piece::Special('}')
            && let Some(open) = open.take()
        {
            let inside = &word[open + 1..at];
            let items = inside.split(|piece| *piece == Piece::Special(','));
            let items: Vec<_> = items.map(<[_]>::to_vec).collect();
            if items.len() > 1 {
                return Some((open, at, items));
            }
            if let Some((first, last)) = literal_text(inside).split_once("..") {
                let unknown = || vec![vec![Piece::Unknown]];
                return Some((open, at, sequence(first, last).unwrap_or_else(unknown)));
            }
        }
    }
    None
}

/// The items of `{1..3}` or `{01..10}`.
fn sequence(first: &str, last: &str) -> Option<Vec<Vec<Piece>>> {
    let (from, to): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
    let is_padded = |end: &str| end.len() > 1 && end.starts_with('0');
    let width = usize::from(is_padded(first) || is_padded(last)) * first.len().max(last.len());
    let item = |number| {
        format!("{number:0width$}")
            .chars()
            .map(Piece::Literal)
            .collect()
    };
    let numbers = from.min(to)..=from.max(to);
    Some(numbers.take(MAX_BRACE_WORDS + 1).map(item).collect())
}

fn literal_text(pieces: &[Piece]) -> String {
    let character = |piece: &Piece| match *piece {
        Piece::Literal(c) | Piece::Special(c) => c,
        Piece::Home | Piece::Unknown => '*',
    };
    pieces.iter().map(character).collect()
}

fn to_path(word: &[Piece]) -> Option<ShellPath> {
    let (start, rest) = match word {
        [Piece::Home] => return Some(ShellPath::literal(Start::Home, ".")),
        [Piece::Home, Piece::Literal('/'), rest @ ..] => (Start::Home, rest),
        [Piece::Unknown, Piece::Literal('/'), rest @ ..] => (Start::Unknown, rest),
        [] | [Piece::Unknown] => return None,
        [Piece::Home | Piece::Unknown, ..] => (Start::Unknown, word),
        _ => (Start::Known, word),
    };
    let has_brackets = rest.contains(&Piece::Special(']'));
    let spelling_of = |piece: &Piece| match piece {
        Piece::Home | Piece::Unknown => Spelling::Partial,
        Piece::Special('*' | '?') => Spelling::Pattern,
        Piece::Special('[') if has_brackets => Spelling::Pattern,
        _ => Spelling::Literal,
    };
    let spelling = rest.iter().map(spelling_of).max();
    let spelling = spelling.unwrap_or(Spelling::Literal);
    let mut text = String::new();
    for piece in rest {
        match *piece {
            // Two stars would mean any depth.
            Piece::Home | Piece::Unknown if text.ends_with('*') => {}
            Piece::Home | Piece::Unknown => text.push('*'),
            Piece::Special(c) if spelling_of(piece) == Spelling::Pattern => text.push(c),
            Piece::Literal(c) | Piece::Special(c) if spelling == Spelling::Literal => text.push(c),
            Piece::Literal(c) | Piece::Special(c) => text.push_str(&escape(c)),
        }
    }
    Some(ShellPath {
        start,
        text,
        spelling,
    })
}

//! Reads single values out of a checked document.

use super::scan::{JsonScanner, SyntaxError, is_scalar, is_space};
use super::string::{closing_quote, decode, decodes_to, has_unknown_escape};
use serde_json::Value;
use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A tree holds `null` below this depth, because dropping or printing a deeper one would recurse.
const MAX_TREE_DEPTH: usize = 128;

/// The bytes of one JSON object that the [`JsonScanner`] has accepted.
#[cfg_attr(any(test, fuzzing), derive(Debug, PartialEq))]
pub(crate) struct Document {
    bytes: Vec<u8>,
    root: Range<usize>,
    /// The extents that the scanner remembered, in order.
    extents: Vec<Range<usize>>,
}

impl Document {
    pub(super) fn new(bytes: Vec<u8>, root: Range<usize>, extents: Vec<Range<usize>>) -> Self {
        Self {
            bytes,
            root,
            extents,
        }
    }

    /// Reads the first object in `bytes`, and ignores what follows it.
    pub(crate) fn parse(bytes: Vec<u8>) -> Result<Self, SyntaxError> {
        let mut scanner = JsonScanner::default();
        scanner.feed(&bytes)?;
        scanner.finish(bytes)
    }

    pub(crate) fn root(self: &Arc<Self>) -> Json<'_> {
        Json {
            document: self,
            start: self.root.start,
            end: self.root.end,
        }
    }

    /// The start of the next key, value or closing bracket.
    fn next_token(&self, mut at: usize) -> usize {
        while is_space(self.bytes[at]) || matches!(self.bytes[at], b',' | b':') {
            at += 1;
        }
        at
    }

    fn end_of(&self, start: usize) -> usize {
        if let Ok(index) = self
            .extents
            .binary_search_by_key(&start, |extent| extent.start)
        {
            return self.extents[index].end;
        }
        let (mut at, mut depth) = (start, 0_usize);
        loop {
            match self.bytes[at] {
                b'"' => at = closing_quote(&self.bytes, at + 1).expect("scanned strings end"),
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                _ if depth == 0 && is_scalar(self.bytes[at + 1]) => {
                    at += 1;
                    continue;
                }
                _ => {}
            }
            at += 1;
            if depth == 0 {
                return at;
            }
        }
    }

    /// Builds the value at `*at`, and moves past it.
    fn tree(&self, at: &mut usize, depth: usize) -> Value {
        let opener = self.bytes[*at];
        if !matches!(opener, b'{' | b'[') || depth == MAX_TREE_DEPTH {
            return match self.take(at) {
                [b'"', text @ .., _] => Value::String(decode(text).into_owned()),
                [b'{' | b'[', ..] => Value::Null,
                // Only a number beyond the range of `f64` fails.
                scalar => serde_json::from_slice(scalar).unwrap_or_default(),
            };
        }
        let (mut members, mut items) = (serde_json::Map::new(), Vec::new());
        *at = self.next_token(*at + 1);
        while !matches!(self.bytes[*at], b'}' | b']') {
            if opener == b'{' {
                let key = self.take(at);
                *at = self.next_token(*at);
                members.insert(
                    decode(&key[1..key.len() - 1]).into_owned(),
                    self.tree(at, depth + 1),
                );
            } else {
                items.push(self.tree(at, depth + 1));
            }
            *at = self.next_token(*at);
        }
        *at += 1;
        if opener == b'{' {
            Value::Object(members)
        } else {
            Value::Array(items)
        }
    }

    fn take(&self, at: &mut usize) -> &[u8] {
        let start = std::mem::replace(at, self.end_of(*at));
        &self.bytes[start..*at]
    }
}

/// One value in a [`Document`]. A value of the wrong type reads as absent, and so does `null`.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    document: &'a Arc<Document>,
    start: usize,
    end: usize,
}

impl<'a> Json<'a> {
    pub(crate) fn bytes(self) -> &'a [u8] {
        &self.document.bytes[self.start..self.end]
    }

    /// The items of an array; or an object's keys and values, by turns.
    fn children(self, opener: u8) -> impl Iterator<Item = Self> {
        let document = self.document;
        let mut at = (self.bytes()[0] == opener).then_some(self.start + 1);
        std::iter::from_fn(move || {
            let start = document.next_token(at?);
            at = (start + 1 < self.end).then(|| document.end_of(start));
            Some(Self {
                document,
                start,
                end: at?,
            })
        })
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        self.children(b'[')
    }

    /// An object's keys and values.
    pub(crate) fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        let mut children = self.children(b'{');
        std::iter::from_fn(move || Some((children.next()?.as_str()?, children.next()?)))
    }

    /// The member `key`, even if it is `null`. Of two, the last counts, as in the hosts.
    pub(crate) fn member(self, key: &str) -> Option<Self> {
        let (mut children, mut found) = (self.children(b'{'), None);
        while let (Some(name), Some(value)) = (children.next(), children.next()) {
            let name = &name.bytes()[1..name.bytes().len() - 1];
            if decodes_to(name, key) {
                found = Some(value);
            }
        }
        found
    }

    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.member(key).filter(|value| value.bytes() != b"null")
    }

    /// The first of `keys` that is there.
    pub(crate) fn any(self, keys: &[&str]) -> Option<Self> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// The member `key`, if it is a string with something in it.
    pub(crate) fn string(self, key: &str) -> Option<String> {
        self.get(key)?
            .as_str()
            .filter(|text| !text.is_empty())
            .map(Cow::into_owned)
    }

    /// The member `key`, if it is a string, to be decoded when it is read.
    pub(crate) fn text(self, key: &str) -> Option<Lazy> {
        self.get(key)
            .filter(|value| value.is_string())
            .map(Self::keep)
    }

    pub(crate) fn has_string(self, key: &str) -> bool {
        self.get(key).is_some_and(Self::is_string)
    }

    pub(crate) fn is_true(self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value.bytes() == b"true")
    }

    pub(crate) fn number(self, key: &str) -> Option<f64> {
        str::from_utf8(self.get(key)?.bytes()).ok()?.parse().ok()
    }

    pub(crate) fn is_string(self) -> bool {
        self.bytes()[0] == b'"'
    }

    pub(crate) fn is_object(self) -> bool {
        self.bytes()[0] == b'{'
    }

    pub(crate) fn as_str(self) -> Option<Cow<'a, str>> {
        match self.bytes() {
            [b'"', text @ .., _] => Some(decode(text)),
            _ => None,
        }
    }

    /// Whether this is a string whose writer did not escape its backslashes, as in `"D:\app\new"`.
    /// There is then no telling whether a `\n` in it is a line break.
    pub(crate) fn is_garbled(self) -> bool {
        let [b'"', text @ .., _] = self.bytes() else {
            return false;
        };
        let is_drive = matches!(text, [letter, b':', b'\\', next, ..] if letter.is_ascii_alphabetic() && b"bfnrt".contains(next));
        is_drive || has_unknown_escape(text)
    }

    pub(crate) fn to_value(self) -> Value {
        self.document.tree(&mut { self.start }, 0)
    }

    pub(crate) fn keep(self) -> Lazy {
        Lazy {
            document: Arc::clone(self.document),
            extent: self.start..self.end,
            text: OnceLock::new(),
            value: OnceLock::new(),
        }
    }

    /// Like [`Self::keep`], but an object that was sent inside a string is taken out of it.
    pub(crate) fn unwrapped(self) -> Lazy {
        let inner = self
            .as_str()
            .filter(|text| text.trim_start().starts_with('{'));
        match inner.and_then(|text| Document::parse(text.into_owned().into_bytes()).ok()) {
            Some(document) => Arc::new(document).root().keep(),
            None => self.keep(),
        }
    }
}

/// A value that keeps its document alive, and is decoded at most once.
#[derive(Clone)]
pub(crate) struct Lazy {
    document: Arc<Document>,
    extent: Range<usize>,
    text: OnceLock<String>,
    value: OnceLock<Value>,
}

impl Lazy {
    /// A string that is in no payload.
    pub(crate) fn of_text(text: &str) -> Self {
        let bytes = Value::from(text).to_string().into_bytes();
        let root = 0..bytes.len();
        Arc::new(Document::new(bytes, root, Vec::new()))
            .root()
            .keep()
    }

    pub(crate) fn json(&self) -> Json<'_> {
        Json {
            document: &self.document,
            start: self.extent.start,
            end: self.extent.end,
        }
    }

    /// A string's text, or any other value as it was written.
    pub(crate) fn text(&self) -> &str {
        self.text.get_or_init(|| {
            let json = self.json();
            json.as_str()
                .unwrap_or_else(|| String::from_utf8_lossy(json.bytes()))
                .into_owned()
        })
    }

    pub(crate) fn value(&self) -> &Value {
        self.value.get_or_init(|| self.json().to_value())
    }
}

impl fmt::Debug for Lazy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(self.json().bytes()))
    }
}

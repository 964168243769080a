//! Edits JSON as text, so that every byte outside an edit stays.
//!
//! [`Splicer::remove`] is the exact inverse of [`Splicer::append`] on a container that had children.

use crate::support::json::file::{BOM, syntax};
use crate::support::json::{Node, Object};
use crate::support::text::newline_of;
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use std::ops::Range;

/// Either one ends a `//` comment.
const BREAKS: [char; 2] = ['\n', '\r'];

#[derive(Clone, Copy, Debug)]
pub(super) enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// The text must be valid JSON, comments aside, and each path must lead to an object or an array.
pub(super) struct Splicer {
    pub(super) text: String,
    newline: &'static str,
    /// One level of indentation. `None` if the whole file is on one line.
    unit: Option<String>,
}

struct Container {
    /// Between the brackets.
    inner: Range<usize>,
    /// Each item, or each member with its key.
    children: Vec<(Option<String>, Range<usize>)>,
}

impl Splicer {
    pub(super) fn new(text: String) -> Self {
        let newline = newline_of(&text);
        let mut splicer = Self {
            text,
            newline,
            unit: Some("  ".to_owned()),
        };
        let root = splicer.container(&[]);
        if let Some((_, first)) = root.children.first() {
            let indent = splicer.indent_at(first.start);
            if !splicer.text[root.inner].contains(BREAKS) {
                splicer.unit = None;
            } else if !indent.is_empty() {
                splicer.unit = Some(indent.to_owned());
            }
        }
        splicer
    }

    fn container(&self, path: &[Step<'_>]) -> Container {
        let body = self.text.trim_start_matches(BOM);
        let offset = self.text.len() - body.len();
        let root = syntax(body)
            .ok()
            .and_then(|(root, _)| root)
            .expect("every edit keeps the text valid");
        let found = path.iter().try_fold(&root, |value, step| match *step {
            Step::Key(key) => value
                .as_object()?
                .properties
                .iter()
                .rfind(|member| member.name.as_str() == key)
                .map(|member| &member.value),
            Step::Index(index) => value.as_array()?.elements.get(index),
        });
        let found = found.expect("the path was found in this text");
        let extent = |range: jsonc_parser::common::Range| range.start + offset..range.end + offset;
        let children = match found {
            ast::Value::Object(object) => object
                .properties
                .iter()
                .map(|member| (Some(member.name.as_str().to_owned()), extent(member.range)))
                .collect(),
            ast::Value::Array(array) => array
                .elements
                .iter()
                .map(|item| (None, extent(item.range())))
                .collect(),
            _ => Vec::new(),
        };
        let whole = extent(found.range());
        Container {
            inner: whole.start + 1..whole.end - 1,
            children,
        }
    }

    /// The white space that the line of `at` starts with.
    fn indent_at(&self, at: usize) -> &str {
        let line = &self.text[self.text[..at].rfind(BREAKS).map_or(0, |found| found + 1)..at];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// What is between the brackets, if that is only white space.
    pub(super) fn blank(&self, path: &[Step<'_>]) -> Option<&str> {
        Some(&self.text[self.container(path).inner]).filter(|inner| inner.trim().is_empty())
    }

    pub(super) fn set_blank(&mut self, path: &[Step<'_>], blank: &str) {
        self.text.replace_range(self.container(path).inner, blank);
    }

    /// Adds a last item, or a last member if there is a `key`.
    pub(super) fn append(&mut self, path: &[Step<'_>], key: Option<&str>, node: &Node) {
        let Container { inner, children } = self.container(path);
        let inside = &self.text[inner.clone()];
        let is_blank = inside.trim().is_empty();
        let outer = self.indent_at(inner.start);
        let last = children.last().map(|(_, range)| range.clone());
        let layout = self
            .unit
            .as_deref()
            .filter(|_| is_blank || inside.contains(BREAKS))
            .map(|unit| match &last {
                Some(last) if self.text[inner.start..last.start].contains(BREAKS) => {
                    (self.indent_at(last.start).to_owned(), unit)
                }
                _ => (format!("{outer}{unit}"), unit),
            });
        // A comment on a line of its own may end the file's only line.
        let must_break = layout.is_none() && inside.contains(BREAKS);
        let (lead, colon, value) = match &layout {
            Some((indent, unit)) => (
                format!("{}{indent}", self.newline),
                ": ",
                render(node, indent, unit, self.newline),
            ),
            None => (
                if must_break { self.newline } else { "" }.to_owned(),
                ":",
                node.to_string(),
            ),
        };
        let new = format!(
            "{lead}{}{value}",
            key.map(|key| format!("\"{key}\"{colon}"))
                .unwrap_or_default()
        );
        if is_blank {
            let close = layout
                .map(|_| format!("{}{outer}", self.newline))
                .unwrap_or_default();
            return self.text.replace_range(inner, &(new + &close));
        }
        // The comma goes before any comment on the old last child, and the new one after it.
        self.text
            .insert_str(inner.start + inside.trim_end().len(), &new);
        if let Some(last) = last {
            self.text.insert(last.end, ',');
        }
    }

    pub(super) fn replace(&mut self, path: &[Step<'_>], index: usize, node: &Node) {
        let old = self.container(path).children.swap_remove(index).1;
        let new = match self
            .unit
            .as_deref()
            .filter(|_| self.text[old.clone()].contains(BREAKS))
        {
            Some(unit) => render(node, self.indent_at(old.start), unit, self.newline),
            None => node.to_string(),
        };
        self.text.replace_range(old, &new);
    }

    pub(super) fn remove(&mut self, path: &[Step<'_>], child: Step<'_>) {
        let Container { inner, children } = self.container(path);
        let index = match child {
            Step::Index(index) => Some(index),
            Step::Key(key) => children
                .iter()
                .rposition(|(name, _)| name.as_deref() == Some(key)),
        };
        let Some(index) = index else {
            return;
        };
        let gone = children[index].1.clone();
        let previous_end = index
            .checked_sub(1)
            .map(|previous| children[previous].1.end);
        let is_last = index + 1 == children.len();
        if !is_last {
            self.text.remove(self.comma_after(gone.end));
        }
        // What follows on the child's line must not end up inside a comment on the line before.
        let after_comment = self
            .trivia(previous_end.unwrap_or(inner.start))
            .take_while(|(at, _)| *at < gone.start)
            .filter(|(_, piece)| !piece.trim().is_empty())
            .last()
            .is_some_and(|(_, piece)| piece.starts_with("//"));
        let line_goes_on = self.text[gone.end..]
            .split(BREAKS)
            .next()
            .is_some_and(|rest| !rest.trim().is_empty());
        let start = if after_comment && line_goes_on {
            gone.start
        } else {
            self.text[..gone.start].trim_end().len()
        };
        self.text.replace_range(start..gone.end, "");
        if let Some(end) = previous_end.filter(|_| is_last) {
            self.text.remove(self.comma_after(end));
        }
    }

    fn comma_after(&self, at: usize) -> usize {
        let comma = self.trivia(at).find(|(_, piece)| *piece == ",");
        comma.expect("children have commas between them").0
    }

    /// Each comment and each other character from `at` on, with its place. It knows no strings, so
    /// it is right only as far as the next child.
    fn trivia(&self, mut at: usize) -> impl Iterator<Item = (usize, &str)> {
        std::iter::from_fn(move || {
            let rest = &self.text[at..];
            let length = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.find(BREAKS)?,
                [b'/', b'*', ..] => rest[2..].find("*/")? + "/**/".len(),
                _ => rest.chars().next()?.len_utf8(),
            };
            at += length;
            Some((at - length, &rest[..length]))
        })
    }
}

fn render(node: &Node, indent: &str, unit: &str, newline: &str) -> String {
    let deeper = format!("{indent}{unit}");
    let child = |node| render(node, &deeper, unit, newline);
    let (open, lines, close): (_, Vec<_>, _) = match node {
        Node::Object(Object(members)) if !members.is_empty() => (
            '{',
            members
                .iter()
                .map(|(key, value)| format!("\"{key}\": {}", child(value)))
                .collect(),
            '}',
        ),
        Node::Array(items) if !items.is_empty() => ('[', items.iter().map(child).collect(), ']'),
        _ => return node.to_string(),
    };
    format!(
        "{open}{newline}{deeper}{}{newline}{indent}{close}",
        lines.join(&format!(",{newline}{deeper}"))
    )
}

/// A whole file of our own.
pub(crate) fn pretty(object: Object) -> String {
    render(&object.into(), "", "  ", "\n") + "\n"
}

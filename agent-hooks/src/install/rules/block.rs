//! One rule as a marked block of Markdown.
//!
//! The opening mark has a digest of the text, which shows whether somebody has edited it since.

use crate::support::text::{digest, line_at, newline_of};
use std::ops::Range;

const OPENING: &str = "<!-- agent-hooks rule ";

pub(super) struct Block<'a> {
    pub(super) owner: &'a str,
    pub(super) name: &'a str,
}

pub(super) struct Found {
    extent: Range<usize>,
    /// With `\n` for line ends.
    pub(super) text: String,
    pub(super) is_edited: bool,
}

/// A rule's text as it is stored.
pub(super) fn normal(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .trim()
        .replace("\r\n", "\n")
}

/// The names of the rules that `owner` has in `file`.
pub(super) fn names_in<'a>(file: &'a str, owner: &str) -> Vec<&'a str> {
    let name = |rest: &'a str| Some(rest.split_once(" -->")?.0.rsplit_once(' ')?.0);
    file.split(&format!("{OPENING}{owner}/"))
        .skip(1)
        .filter_map(name)
        .collect()
}

fn seal(text: &str) -> String {
    digest(&[text.as_bytes()])[..8].to_owned()
}

impl Block<'_> {
    fn opening(&self) -> String {
        format!("{OPENING}{}/{} ", self.owner, self.name)
    }

    fn closing(&self) -> String {
        format!(
            "<!-- end of agent-hooks rule {}/{} -->",
            self.owner, self.name
        )
    }

    pub(super) fn find(&self, file: &str) -> Result<Option<Found>, String> {
        let Some(start) = file.find(&self.opening()) else {
            return Ok(None);
        };
        let parts = file[start + self.opening().len()..]
            .split_once(" -->")
            .and_then(|(seal, rest)| Some((seal, rest.split_once(&self.closing())?)));
        let Some((sealed, (text, after))) = parts else {
            return Err(format!(
                "line {}: the rule `{}` has no closing mark",
                line_at(file.as_bytes(), start),
                self.name
            ));
        };
        let after = after
            .strip_prefix("\r\n")
            .or_else(|| after.strip_prefix('\n'))
            .unwrap_or(after);
        let text = normal(text);
        Ok(Some(Found {
            extent: start..file.len() - after.len(),
            is_edited: sealed != seal(&text),
            text,
        }))
    }

    /// `file` with the block in place of `old`, or at its end.
    pub(super) fn put(&self, file: &str, old: Option<&Found>, text: &str) -> String {
        let newline = newline_of(file);
        let block = format!(
            "{}{} -->\n{text}\n{}\n",
            self.opening(),
            seal(text),
            self.closing()
        )
        .replace('\n', newline);
        match old {
            Some(old) => [&file[..old.extent.start], &block, &file[old.extent.end..]].concat(),
            None if file.is_empty() => block,
            None => [file, newline, &block].concat(),
        }
    }
}

impl Found {
    /// `file` without the block and the line break that came with it.
    pub(super) fn cut(&self, file: &str) -> String {
        let (before, after) = (&file[..self.extent.start], &file[self.extent.end..]);
        let shorter = before
            .strip_suffix("\r\n")
            .or_else(|| before.strip_suffix('\n'))
            .unwrap_or(before);
        if before.is_empty() {
            return after
                .strip_prefix("\r\n")
                .or_else(|| after.strip_prefix('\n'))
                .unwrap_or(after)
                .to_owned();
        }
        let joins_lines =
            !shorter.ends_with('\n') && !after.is_empty() && !after.starts_with(['\r', '\n']);
        [if joins_lines { before } else { shorter }, after].concat()
    }
}

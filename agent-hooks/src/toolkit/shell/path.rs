//! A path on a shell line, parts of which may only be known at run time.

use crate::event::path::{is_windows, normalize};

/// Where a path starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// The path is absolute, or relative to the folder in which the line starts.
    Known,
    /// The path is relative to `~` or `$HOME`.
    Home,
    /// The path is relative to a folder that is only known at run time.
    Unknown,
}

/// How the text of a path is to be understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spelling {
    /// Every character stands for itself.
    Literal,
    /// A glob that is matched against the disk. A character that only looks like a wildcard is
    /// in brackets, as in `app/[[]id]/*.ts`.
    Pattern,
    /// Written like a pattern, but a `*` stands for text that is only known at run time, as in
    /// `db/*.sql` for `db/$name.sql`. The files on the disk say nothing about it.
    Partial,
}

/// A path with `/` between its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ShellPath {
    pub(crate) start: Start,
    pub(crate) text: String,
    pub(crate) spelling: Spelling,
}

impl ShellPath {
    pub(super) fn literal(start: Start, text: &str) -> Self {
        Self {
            start,
            text: text.to_owned(),
            spelling: Spelling::Literal,
        }
    }

    pub(super) fn unknown() -> Self {
        Self::literal(Start::Unknown, ".")
    }

    /// `path` as seen from this folder. `origin`, where the line starts, tells the system and
    /// the drive of an absolute path.
    pub(super) fn join(&self, path: &Self, origin: &str) -> Self {
        let base = match path.start {
            Start::Known if !is_absolute(&path.text) => self,
            Start::Known if is_absolute(origin) => &Self::literal(Start::Known, origin),
            Start::Known => &Self::literal(Start::Known, "/"),
            start => &Self::literal(start, "."),
        };
        let spelling = base.spelling.max(path.spelling);
        let (folder, rest) = (base.spelled(spelling), path.spelled(spelling));
        let text = if is_absolute(&folder) {
            normalize(&rest, &folder)
        } else {
            join_relative(&folder, &rest, base.start)
        };
        Self {
            start: base.start,
            text,
            spelling,
        }
    }

    fn spelled(&self, spelling: Spelling) -> String {
        if self.spelling == Spelling::Literal && spelling != Spelling::Literal {
            self.text.chars().map(escape).collect()
        } else {
            self.text.clone()
        }
    }
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || is_windows(path)
}

fn join_relative(folder: &str, path: &str, start: Start) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.pop_if(|last| *last != "..").is_some() => {}
            // The parent of an unknown folder is one more unknown folder.
            ".." if start == Start::Unknown => {}
            _ => parts.push(part),
        }
    }
    if parts.is_empty() {
        parts.push(".");
    }
    parts.join("/")
}

/// Writes a character so that it stands for itself in a pattern.
pub(super) fn escape(c: char) -> String {
    match c {
        '*' | '?' | '[' | '{' => format!("[{c}]"),
        _ => c.to_string(),
    }
}

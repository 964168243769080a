//! One change to one file.

use crate::support::json::Lazy;
use std::fmt;

/// What an [`Edit`] does to its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EditKind {
    /// Writes the whole file, which may or may not exist. Cursor reports every edit this way.
    Write,
    /// Changes part of the file.
    Modify,
    /// Deletes the file.
    Delete,
    /// Renames the file, and may change it too.
    Move,
}

/// Text that may be a whole file, and so is decoded only if it is read.
#[derive(Clone, Debug)]
pub(crate) enum Text {
    Owned(String),
    Lazy(Lazy),
}

impl Text {
    fn as_str(&self) -> &str {
        match self {
            Self::Owned(text) => text,
            Self::Lazy(text) => text.text(),
        }
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::Owned(text)
    }
}

impl From<Option<Lazy>> for Text {
    fn from(text: Option<Lazy>) -> Self {
        text.map_or(Self::Owned(String::new()), Self::Lazy)
    }
}

/// One change to one file. See [`ToolCall::edits`](super::ToolCall::edits).
#[derive(Clone)]
pub struct Edit {
    pub(super) kind: EditKind,
    pub(super) path: String,
    pub(super) moved_from: Option<String>,
    added: Text,
    removed: Text,
}

impl Edit {
    pub(crate) fn new(
        kind: EditKind,
        path: String,
        added: impl Into<Text>,
        removed: impl Into<Text>,
    ) -> Self {
        Self {
            kind,
            path,
            moved_from: None,
            added: added.into(),
            removed: removed.into(),
        }
    }

    /// What is done to the file.
    #[must_use]
    pub fn kind(&self) -> EditKind {
        self.kind
    }

    /// The file, spelled as in [`paths`](super::ToolCall::paths). For a move, its new name.
    #[must_use]
    pub fn path(&self) -> &str {
        &self.path
    }

    /// For a move, the file's old name.
    #[must_use]
    pub fn moved_from(&self) -> Option<&str> {
        self.moved_from.as_deref()
    }

    /// The text that is put in: the whole file for a write, and the replacement otherwise.
    ///
    /// A replacement can repeat some of the text that it replaces.
    #[must_use]
    pub fn added(&self) -> &str {
        self.added.as_str()
    }

    /// The text that is replaced. Empty for a write or a delete, where hosts do not send it.
    #[must_use]
    pub fn removed(&self) -> &str {
        self.removed.as_str()
    }
}

impl fmt::Debug for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edit")
            .field("kind", &self.kind)
            .field("path", &self.path)
            .field("moved_from", &self.moved_from)
            .field("added", &self.added())
            .field("removed", &self.removed())
            .finish()
    }
}

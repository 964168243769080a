//! A file that a line opens with `<` or `>`.

use std::sync::Arc;

use super::path::ShellPath;
use super::syntax::Expansions;

/// A redirection to or from a file.
///
/// Here-documents, here-strings and copies of a descriptor (`2>&1`) name no file and are left out.
#[derive(Clone, Debug)]
pub struct Redirect {
    pub(super) target: String,
    pub(super) writes: bool,
    pub(super) literal: bool,
    pub(super) expansions: Expansions,
    /// The folder that the shell is in when it opens the file.
    pub(super) folder: Arc<ShellPath>,
}

impl Redirect {
    /// The path as written, without its quotes. An expansion keeps its source text.
    #[must_use]
    pub fn target(&self) -> &str {
        &self.target
    }

    /// Whether the file is opened for writing: `>`, `>>`, `>|`, `&>`, `&>>`, `>&` or `<>`.
    #[must_use]
    pub fn is_write(&self) -> bool {
        self.writes
    }

    /// Whether [`target`](Self::target) is the very path that is opened, with nothing to expand.
    #[must_use]
    pub fn is_literal(&self) -> bool {
        self.literal
    }
}

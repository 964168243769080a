//! What has been found in a line so far, and how much more work the line may cost.

use std::collections::HashSet;
use std::fmt;

use super::Found;
use super::path::{ShellPath, Start};
use super::possible::Unlisted;
use super::walk::{Folders, Variables};

/// Limits recursion, so that a 2 MiB stack is enough even in a debug build.
pub(super) const MAX_DEPTH: usize = 32;
/// Limits memory: a token takes far more room than the single byte that can spell it.
const MAX_TOKENS: usize = 1_000_000;
/// Nested text is read or copied once for each level, and can double at each. A budget in
/// proportion to the line keeps the total linear.
const BUDGET_PER_BYTE: usize = 16;
const BASE_BUDGET: usize = 256 * 1024;

/// A reason that the list of commands may lack one.
#[derive(Clone, Copy)]
pub(super) enum Cause<'a> {
    Syntax(&'a str),
    Dynamic(&'a str),
    Stdin(&'a str),
    Unsupported(&'a str),
    Generated(&'a str),
    Reevaluated,
    PowerShell,
    TooDeep,
    TooLarge,
}

impl fmt::Display for Cause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (subject, problem) = match *self {
            Self::Syntax(problem) => return write!(f, "syntax error: {problem}"),
            Self::Reevaluated => return f.write_str("quoted text may be evaluated as code"),
            Self::PowerShell => return f.write_str("PowerShell is only read in outline"),
            Self::TooDeep => return write!(f, "nested more than {MAX_DEPTH} levels deep"),
            Self::TooLarge => return f.write_str("too large to read in full"),
            Self::Dynamic(text) => (text, "is only known at run time"),
            Self::Stdin(text) => (text, "reads commands from its input"),
            Self::Unsupported(text) => (text, "may run commands in a way that is not followed"),
            Self::Generated(text) => (text, "is both written and run by this line"),
        };
        let excerpt: String = subject.chars().take(60).collect();
        let ellipsis = if excerpt.len() < subject.len() {
            ".."
        } else {
            ""
        };
        let excerpt = excerpt.replace(char::is_control, " ");
        write!(f, "`{excerpt}{ellipsis}` {problem}")
    }
}

/// Two things that are common and harmless alone, but can hide a command when one line has both.
#[derive(Default)]
pub(super) struct RiskyPair {
    pub(super) set: bool,
    pub(super) used: bool,
}

pub(super) struct Analysis {
    pub(super) found: Found,
    /// The state of the shell at the command that is being listed.
    pub(super) folders: Folders,
    pub(super) variables: Variables,
    /// Text that spells a substitution, and arithmetic, which would run it: `x='a[$(rm)]'; ((x))`.
    pub(super) quoted_code: RiskyPair,
    /// A change to `HOME` or `IFS`, and an unquoted `$HOME` that was trusted to be one word.
    pub(super) home: RiskyPair,
    /// The names of the files that the line writes, and of those that it runs. Folders are left
    /// out, because the line may `cd` between writing a file and running it.
    pub(super) written: HashSet<String>,
    pub(super) executed: Vec<String>,
    /// How often syntax was met that a plain POSIX shell reads differently.
    pub(super) bashisms: usize,
    depth: usize,
    bytes_left: usize,
    tokens: usize,
}

impl Analysis {
    /// `origin` is the folder in which `line` starts: an absolute path in normal form, or `.`.
    pub(super) fn new(line: &str, origin: &str) -> Self {
        Self {
            found: Found {
                origin: origin.to_owned(),
                ..Found::default()
            },
            folders: Folders::at(ShellPath::literal(Start::Known, origin)),
            variables: Variables::default(),
            quoted_code: RiskyPair::default(),
            home: RiskyPair::default(),
            written: HashSet::new(),
            executed: Vec::new(),
            bashisms: 0,
            depth: 0,
            bytes_left: line
                .len()
                .saturating_mul(BUDGET_PER_BYTE)
                .saturating_add(BASE_BUDGET),
            tokens: 0,
        }
    }

    /// Records that a command may be missing from the list. The first cause is the one reported.
    pub(super) fn incomplete(&mut self, cause: Cause<'_>) {
        self.found
            .why_incomplete
            .get_or_insert_with(|| cause.to_string());
        self.may_also_run(match cause {
            Cause::PowerShell => Unlisted::Nothing,
            Cause::Stdin(_) | Cause::TooDeep | Cause::TooLarge => Unlisted::Anything,
            _ => Unlisted::SpelledInText,
        });
    }

    pub(super) fn may_also_run(&mut self, unlisted: Unlisted) {
        self.found.unlisted = self.found.unlisted.max(unlisted);
    }

    /// Goes one level down, if the limit allows. Pair a success with [`Self::leave`].
    pub(super) fn enter(&mut self) -> bool {
        if self.depth == MAX_DEPTH {
            self.incomplete(Cause::TooDeep);
            return false;
        }
        self.depth += 1;
        true
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Counts `bytes` that are read or copied again. Returns whether the budget allows it.
    pub(super) fn spend_bytes(&mut self, bytes: usize) -> bool {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
        if self.bytes_left == 0 {
            self.incomplete(Cause::TooLarge);
        }
        self.bytes_left > 0
    }

    /// Counts tokens that are stored. Returns whether the budget allows it.
    pub(super) fn spend_tokens(&mut self, count: usize) -> bool {
        self.tokens = self.tokens.saturating_add(count);
        if self.tokens > MAX_TOKENS {
            self.incomplete(Cause::TooLarge);
        }
        self.tokens <= MAX_TOKENS
    }

    pub(super) fn finish(mut self, line: &str) -> Found {
        if self.quoted_code.set && self.quoted_code.used {
            self.incomplete(Cause::Reevaluated);
        }
        if self.home.set && self.home.used {
            self.incomplete(Cause::Dynamic("$HOME"));
        }
        let executed = std::mem::take(&mut self.executed);
        if let Some(name) = executed.iter().find(|name| self.written.contains(*name)) {
            self.incomplete(Cause::Generated(name));
        }
        if self.found.unlisted == Unlisted::SpelledInText {
            line.clone_into(&mut self.found.unread_text);
        }
        self.found
    }
}

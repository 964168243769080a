//! The state of one reading: what was found, what was not, and how much work is left.

use std::collections::HashSet;
use std::fmt;

use super::Commands;

/// Bounds the stack. The parser takes some 40 KiB a level in a debug build, and 2 MiB must do.
pub(super) const MAX_DEPTH: usize = 32;
/// Bounds memory, since a token costs far more than the byte that can spell it.
const MAX_TOKENS: usize = 1_000_000;
/// Nested text is read or copied once for each level, and can double at each. A budget in
/// proportion to the line keeps the total linear.
const FUEL_PER_BYTE: usize = 16;
const BASE_FUEL: usize = 256 * 1024;

/// A reason that the list of commands may lack one.
#[derive(Clone, Copy)]
pub(super) enum Gap<'a> {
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

impl fmt::Display for Gap<'_> {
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
pub(super) struct Hazard {
    pub(super) set: bool,
    pub(super) used: bool,
}

pub(super) struct Reading {
    pub(super) found: Commands,
    /// Text that spells a substitution, and arithmetic, which would run it: `x='a[$(rm)]'; ((x))`.
    pub(super) latent_code: Hazard,
    /// A change to `HOME` or `IFS`, and an unquoted `$HOME` that was trusted to be one word.
    pub(super) home: Hazard,
    /// File names, without directories, because the line may `cd` between the two.
    pub(super) written: HashSet<String>,
    pub(super) executed: Vec<String>,
    /// How often syntax was met that a plain POSIX shell reads differently.
    pub(super) bashisms: usize,
    depth: usize,
    fuel: usize,
    tokens: usize,
}

impl Reading {
    pub(super) fn new(line: &str) -> Self {
        Self {
            found: Commands::default(),
            latent_code: Hazard::default(),
            home: Hazard::default(),
            written: HashSet::new(),
            executed: Vec::new(),
            bashisms: 0,
            depth: 0,
            fuel: line
                .len()
                .saturating_mul(FUEL_PER_BYTE)
                .saturating_add(BASE_FUEL),
            tokens: 0,
        }
    }

    pub(super) fn gap(&mut self, gap: Gap<'_>) {
        self.found
            .why_incomplete
            .get_or_insert_with(|| gap.to_string());
    }

    /// Goes one level down, if the limit allows. Pair a success with [`Self::leave`].
    pub(super) fn enter(&mut self) -> bool {
        if self.depth == MAX_DEPTH {
            self.gap(Gap::TooDeep);
            return false;
        }
        self.depth += 1;
        true
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Pays for going over `bytes` once more, if the budget allows.
    pub(super) fn spend(&mut self, bytes: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(bytes);
        if self.fuel == 0 {
            self.gap(Gap::TooLarge);
        }
        self.fuel > 0
    }

    /// Pays for keeping `count` more tokens, if the budget allows.
    pub(super) fn keep(&mut self, count: usize) -> bool {
        self.tokens = self.tokens.saturating_add(count);
        if self.tokens > MAX_TOKENS {
            self.gap(Gap::TooLarge);
        }
        self.tokens <= MAX_TOKENS
    }

    pub(super) fn finish(mut self) -> Commands {
        if self.latent_code.set && self.latent_code.used {
            self.gap(Gap::Reevaluated);
        }
        if self.home.set && self.home.used {
            self.gap(Gap::Dynamic("$HOME"));
        }
        let executed = std::mem::take(&mut self.executed);
        if let Some(name) = executed.iter().find(|name| self.written.contains(*name)) {
            self.gap(Gap::Generated(name));
        }
        self.found
    }
}

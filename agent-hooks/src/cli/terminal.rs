//! Printing for people.

use crate::install::Result;
use crate::runtime::PREFIX;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

/// Like `println!`, but a closed pipe is no panic.
macro_rules! say {
    ($($text:tt)*) => {
        $crate::cli::terminal::print(format_args!($($text)*))
    };
}
pub(super) use say;

pub(super) fn print(text: std::fmt::Arguments<'_>) {
    let _ = writeln!(io::stdout(), "{text}");
}

/// Prints on stderr, with our prefix.
fn note(text: &str) {
    for line in text.lines() {
        let _ = writeln!(io::stderr(), "{PREFIX}{line}");
    }
}

pub(super) fn warn(warnings: &[String]) {
    // Hosts that share a file give the same warning about it.
    let is_new = |(at, warning): &(usize, &String)| !warnings[..*at].contains(warning);
    for (_, warning) in warnings.iter().enumerate().filter(is_new) {
        note(&format!("warning: {warning}"));
    }
}

pub(super) fn finish(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        note(&format!("error: {error}"));
        ExitCode::FAILURE
    })
}

#[derive(Clone, Copy)]
pub(super) enum Tone {
    Strong = 1,
    Bad = 31,
    Good = 32,
    Caution = 33,
}

impl Tone {
    pub(super) fn paint(self, text: &str) -> String {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        // The old Windows console shows escape codes as text, and sets neither variable.
        let understands =
            std::env::var_os("TERM").map_or(is_set("WT_SESSION"), |term| term != "dumb");
        if io::stdout().is_terminal() && understands && !is_set("NO_COLOR") {
            format!("\x1b[{}m{text}\x1b[0m", self as u8)
        } else {
            text.to_owned()
        }
    }
}

/// One cell of a table.
pub(super) struct Cell(pub(super) String, pub(super) Option<Tone>);

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self(text.into(), None)
    }
}

/// Prints rows with their columns lined up.
pub(super) fn table<const COLUMNS: usize>(rows: &[[Cell; COLUMNS]]) {
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].0.chars().count())
            .max()
            .unwrap_or_default()
    };
    let widths: [usize; COLUMNS] = std::array::from_fn(width);
    for row in rows {
        let cells = row.iter().zip(widths).filter(|(_, width)| *width > 0).map(
            |(Cell(text, tone), width)| {
                let padding = " ".repeat(width - text.chars().count());
                tone.map_or_else(|| text.clone(), |tone| tone.paint(text)) + &padding
            },
        );
        say!("  {}", cells.collect::<Vec<_>>().join("  ").trim_end());
    }
}

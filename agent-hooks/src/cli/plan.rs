//! Shows a plan, or carries it out and reports on it.

use super::terminal::{Cell, Tone, say, table, warn};
use crate::install::Result;
use crate::install::plan::Plan;
use std::process::ExitCode;

pub(super) fn print_diff(plan: &Plan<'_>) {
    for line in plan.changes.diff().lines() {
        match line.as_bytes().first() {
            Some(b'+') => say!("{}", Tone::Good.paint(line)),
            Some(b'-') => say!("{}", Tone::Bad.paint(line)),
            _ => say!("{line}"),
        }
    }
}

/// For `--dry-run`.
pub(super) fn preview(mut plan: Plan<'_>) -> Result<ExitCode> {
    plan.changes.settle()?;
    print_diff(&plan);
    if plan.changes.names().is_empty() {
        say!("Nothing would change.");
    }
    warn(&plan.warnings);
    Ok(ExitCode::SUCCESS)
}

/// Writes the changes, and lists the files.
pub(super) fn carry_out(plan: Plan<'_>) -> Result<ExitCode> {
    let row =
        |(action, name): (&str, String)| [Cell(action.to_owned(), Some(Tone::Good)), name.into()];
    let rows: Vec<_> = plan.changes.summary().map(row).collect();
    plan.changes.apply()?;
    if rows.is_empty() {
        say!("Nothing to change.");
    }
    table(&rows);
    warn(&plan.warnings);
    Ok(ExitCode::SUCCESS)
}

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
pub(super) fn preview<'a>(plans: impl IntoIterator<Item = Plan<'a>>) -> Result<ExitCode> {
    let mut changes_nothing = true;
    for mut plan in plans {
        plan.changes.settle()?;
        print_diff(&plan);
        changes_nothing &= plan.changes.names().is_empty();
        warn(&plan.warnings);
    }
    if changes_nothing {
        say!("Nothing would change.");
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes the changes, and lists the files.
pub(super) fn carry_out<'a>(plans: impl IntoIterator<Item = Plan<'a>>) -> Result<ExitCode> {
    let row =
        |(action, name): (&str, String)| [Cell(action.to_owned(), Some(Tone::Good)), name.into()];
    let (mut rows, mut warnings) = (Vec::new(), Vec::new());
    for plan in plans {
        rows.extend(plan.changes.summary().map(row));
        plan.changes.apply()?;
        warnings.extend(plan.warnings);
    }
    if rows.is_empty() {
        say!("Nothing to change.");
    }
    table(&rows);
    warn(&warnings);
    Ok(ExitCode::SUCCESS)
}

//! TOML with a `[[hooks]]` table for each entry. Whole lines are spliced, so every other byte stays.

use super::{Goal, Synced, WantedEntry};
use crate::host::Format;
use crate::install::Result;
use crate::support::json::file::BOM;
use crate::support::json::{Node, Object};
use crate::support::text::{line_at, newline_of};
use crate::support::toml::{line_end, parse};
use std::ops::Range;
use std::path::Path;

pub(super) fn sync(format: Format, text: &str, goal: Goal<'_>) -> Result<Synced> {
    let (tables, newline) = (tables(text)?, newline_of(text));
    let mut entries = format.parse(Path::new(""), text)?.entries;
    entries.retain(goal.is_ours);
    let mut text = text.to_owned();
    // From the end, so that the places of the others still hold.
    for (at, entry) in entries.iter().enumerate().rev() {
        let is_first = entries[..at].iter().all(|it| it.event != entry.event);
        let lines = tables[entry.index].clone();
        match goal.wanted.iter().find(|one| one.event == entry.event) {
            Some(one) if is_first && one.entry.to_value() == entry.fields => {}
            Some(one) if is_first => text.replace_range(lines, &table(one, newline)),
            _ => remove(&mut text, lines, newline),
        }
    }
    for one in goal.wanted {
        if entries.iter().all(|entry| entry.event != one.event) {
            if !text.trim_start_matches(BOM).is_empty() {
                text += newline;
            }
            text += &table(one, newline);
        }
    }
    Ok(Synced {
        text,
        ..Synced::default()
    })
}

/// The lines of each table, from its header to its last value.
fn tables(text: &str) -> Result<Vec<Range<usize>>> {
    let file = parse(text)?;
    let Some(hooks) = file.get("hooks") else {
        return Ok(Vec::new());
    };
    let all = hooks.as_array_of_tables().ok_or_else(|| {
        let line = line_at(text.as_bytes(), hooks.span().unwrap_or_default().start);
        format!("line {line}: `hooks` cannot be added to; write each hook as a `[[hooks]]` table")
    })?;
    let lines = |table: &toml_edit::Table| {
        let header = table.span().unwrap_or_default();
        let ends = table.iter().filter_map(|(_, item)| Some(item.span()?.end));
        header.start..line_end(text, ends.fold(header.end, usize::max))
    };
    Ok(all.iter().map(lines).collect())
}

/// JSON's strings, numbers and flags are also TOML's.
fn table(wanted: &WantedEntry, newline: &str) -> String {
    let Node::Object(Object(fields)) = &wanted.entry else {
        unreachable!("the entry of a table is an object");
    };
    let lines = fields.iter().map(|(key, value)| format!("{key} = {value}"));
    let all = ["[[hooks]]".to_owned()].into_iter().chain(lines);
    all.map(|line| line + newline).collect()
}

/// Also removes the line break that was put before the table, unless two lines would then join.
fn remove(text: &mut String, lines: Range<usize>, newline: &str) {
    let before = text[..lines.start].strip_suffix(newline);
    let after = &text[lines.end..];
    let before = before
        .filter(|rest| rest.ends_with('\n') || after.is_empty() || after.starts_with(newline));
    text.replace_range(before.map_or(lines.start, str::len)..lines.end, "");
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format::TomlTables { event_key: "type" };

    fn with(text: &str, events: &[&'static str], command: &str) -> Result<String> {
        let wanted = |&event: &&'static str| WantedEntry {
            event,
            matcher: None,
            entry: Object::new()
                .with("type", event)
                .with("command", format!("ours {command}"))
                .into(),
        };
        let goal = Goal {
            wanted: &events.iter().map(wanted).collect::<Vec<_>>(),
            is_ours: &|entry| entry.line().is_some_and(|line| line.starts_with("ours")),
        };
        Ok(sync(FORMAT, text, goal)?.text)
    }

    #[test]
    fn tables_come_change_and_go_without_a_trace() {
        let theirs = "[[hooks]] # Mine.\ntype = 'a'\ncommand = '''\nlint'''\n\n[other]\nx = 1\n";
        let crlf = theirs.replace('\n', "\r\n");
        for text in [
            "",
            "\u{feff}",
            "# Only a comment",
            "\u{feff}x = 1\n\n",
            theirs,
            &crlf,
        ] {
            let first = with(text, &["a", "b"], "\"$x\" \\ 'é'\n").unwrap();
            assert!(first.starts_with(text), "{first:?}");
            let entries = FORMAT.parse(Path::new(""), &first).unwrap().entries;
            assert_eq!(entries.last().unwrap().line(), Some("ours \"$x\" \\ 'é'\n"));
            let second = with(&first, &["a", "b"], "new").unwrap();
            assert_eq!(second, with(text, &["a", "b"], "new").unwrap());
            assert_eq!(with(&second, &[], "").unwrap(), text);
        }
    }

    #[test]
    fn what_follows_our_table_stays_and_a_copy_of_it_goes() {
        let ours = with("x = 1", &["a"], "").unwrap();
        let theirs = "# Mine.\n[[hooks]]\ntype = 'a'\n";
        let text = format!("{ours}{theirs}\n{}", with("", &["a"], "").unwrap());
        assert_eq!(with(&text, &["a"], "").unwrap(), format!("{ours}{theirs}"));
        assert_eq!(with(&text, &[], "").unwrap(), format!("x = 1\n{theirs}"));
    }

    #[test]
    fn a_table_that_goes_before_a_later_one_leaves_no_line_break() {
        let later = "\n[[hooks]]\ntype = 'a'\n";
        let text = with("# Mine", &["a"], "").unwrap() + later;
        assert_eq!(with(&text, &[], "").unwrap(), format!("# Mine{later}"));
    }

    #[test]
    fn an_inline_array_is_refused_with_its_line() {
        let error = with("# Mine.\nhooks = []\n", &["a"], "").unwrap_err();
        assert!(
            error.starts_with("line 2: `hooks` cannot be added to"),
            "{error}"
        );
    }
}

//! One top-level TOML key that holds a program and its arguments.

use super::{Goal, Synced};
use crate::host::{EntryCommand, Format};
use crate::install::Result;
use crate::support::json::file::BOM;
use crate::support::text::newline_of;
use crate::support::toml::{line_end, parse};
use std::path::Path;

/// The key holds one program, so another program's value is left alone.
pub(super) fn sync(key: &'static str, text: &str, goal: Goal<'_>) -> Result<Synced> {
    let config = Format::TomlProgram { key }.parse(Path::new(""), text)?;
    let present = config.entries.first();
    let wanted = goal
        .wanted
        .first()
        .map(|one| serde_json::from_value::<Vec<String>>(one.entry.to_value()));
    let wanted = wanted.transpose().map_err(|error| error.to_string())?;
    let mut synced = Synced {
        text: text.to_owned(),
        ..Synced::default()
    };
    if present.is_some_and(|entry| !(goal.is_ours)(entry)) {
        synced
            .taken
            .extend(wanted.map(|words| (key, words.join(" "))));
    } else if present.and_then(|entry| entry.command.clone())
        != wanted.clone().map(EntryCommand::Program)
    {
        synced.text = set(key, text, wanted.as_deref())?;
    }
    Ok(synced)
}

/// Sets or removes the key. It splices whole lines, so that every other byte stays.
fn set(key: &str, text: &str, words: Option<&[String]>) -> Result<String> {
    let line_end = |at: usize| line_end(text, at);
    let first = text.len() - text.trim_start_matches(BOM).len();
    let old = parse(text)?
        .get_key_value(key)
        .and_then(|(key, item)| Some((key.span()?.start, item.span()?.end)));
    // A new key goes to the top, because after a table's header it would belong to that table.
    let lines = match old {
        Some((start, end)) => start..line_end(end),
        // A schema directive must stay on the first line.
        None if text[first..].starts_with("#:") && text.contains('\n') => {
            line_end(first)..line_end(first)
        }
        None => first..first,
    };
    // A JSON array of strings is also a TOML array of strings.
    let line = |words| {
        format!(
            "{key} = {}{}",
            serde_json::Value::from(words),
            newline_of(text)
        )
    };
    let new = words.map(line).unwrap_or_default();
    Ok([&text[..lines.start], &new, &text[lines.end..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::toml::strings;

    #[test]
    fn the_key_comes_and_goes_without_a_trace() {
        let words = ["a \"b\"\\".to_owned(), "c".to_owned()];
        for text in [
            "",
            "[features]\r\nx = true",
            "\u{feff}# mine\nmodel = 'x'\n",
            "#:schema x\n[tui]\nnotify = 1\n",
        ] {
            let with = set("notify", text, Some(&words)).unwrap();
            assert_eq!(strings(&parse(&with).unwrap()["notify"]), words);
            assert_eq!(set("notify", &with, Some(&words)).unwrap(), with);
            assert_eq!(set("notify", &with, None).unwrap(), text);
        }
    }
}

//! Reading TOML files that people edit.

use super::text::line_at;
use toml_edit::{Document, Item};

/// The error gives the line and the cause.
pub(crate) fn parse(text: &str) -> Result<Document<&str>, String> {
    Document::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start.min(text.len()));
        let line = line_at(text.as_bytes(), offset);
        format!("line {line}: {}", error.message().trim())
    })
}

/// The item that `keys` lead to, through nested tables.
pub(crate) fn lookup<'a>(file: &'a Document<&str>, keys: &[&str]) -> Option<&'a Item> {
    keys.iter()
        .try_fold(file.as_item(), |item, key| item.get(key))
}

/// The strings in an array. Empty if `item` is anything else.
pub(crate) fn strings(item: &Item) -> Vec<String> {
    let values = item.as_array().into_iter().flatten();
    values
        .filter_map(|value| value.as_str().map(str::to_owned))
        .collect()
}

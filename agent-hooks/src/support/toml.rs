//! Reading TOML files that people edit.

use super::text::line_at;
use serde_json::Value;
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

/// The same data as JSON. A date becomes `null`.
pub(crate) fn to_json(item: &Item) -> Value {
    fn convert(value: &toml_edit::Value) -> Value {
        use toml_edit::Value as Toml;
        match value {
            Toml::String(text) => text.value().as_str().into(),
            Toml::Integer(number) => (*number.value()).into(),
            Toml::Float(number) => (*number.value()).into(),
            Toml::Boolean(flag) => (*flag.value()).into(),
            Toml::Datetime(_) => Value::Null,
            Toml::Array(items) => items.iter().map(convert).collect(),
            Toml::InlineTable(table) => table.iter().map(|(key, it)| (key, convert(it))).collect(),
        }
    }
    item.clone()
        .into_value()
        .as_ref()
        .map_or(Value::Null, convert)
}

/// Where the line after the one that has the offset `at` starts.
pub(crate) fn line_end(text: &str, at: usize) -> usize {
    let rest = text[at..].find('\n');
    rest.map_or(text.len(), |found| at + found + 1)
}

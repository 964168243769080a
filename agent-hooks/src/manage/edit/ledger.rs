//! What we added to people's files besides entries, so that `uninstall` takes away only that.
//!
//! All hook crates of a project share it, because the last to leave a file cleans up for the first.

use crate::manage::Result;
use crate::manage::site::{FORMAT, read_versioned};
use crate::order::gather;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};

pub(super) const FILE: &str = "added.json";

/// By path from the root.
#[derive(Debug, Default)]
pub(super) struct Ledger(pub(super) BTreeMap<String, Record>);

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::manage) struct Record {
    /// Whether the file or the folder itself is our doing.
    pub(super) made: bool,
    /// Whether the file was there, but held no JSON value.
    pub(super) had_no_value: bool,
    /// The keys that we added, as `hooks` or `hooks/Stop`.
    pub(super) keys: BTreeSet<String>,
    /// The white space inside each container that was empty before we filled it.
    pub(super) blanks: BTreeMap<String, String>,
}

impl Ledger {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let text_of = |value: &Value| value.as_str().map(str::to_owned);
        let record = |stored: &Value| {
            let keys = stored["keys"].as_array().into_iter().flatten();
            let blanks = members(&stored["blanks"])
                .filter_map(|(key, blank)| Some((key.clone(), text_of(blank)?)))
                // These go into a config as they are.
                .filter(|(_, blank)| blank.trim_ascii().is_empty());
            Record {
                made: stored["made"] == true,
                had_no_value: stored["had_no_value"] == true,
                keys: gather(keys.filter_map(text_of)),
                blanks: gather(blanks),
            }
        };
        let stored = read_versioned(text)?;
        let records = members(&stored["paths"]).map(|(path, it)| (path.clone(), record(it)));
        Ok(Self(gather(records)))
    }

    /// One line for each path. `None` if there is nothing to keep.
    pub(super) fn text(&self) -> Option<String> {
        let line = |(path, record): (&String, &Record)| {
            let fields = [
                ("blanks", json!(record.blanks), !record.blanks.is_empty()),
                ("had_no_value", json!(true), record.had_no_value),
                ("keys", json!(record.keys), !record.keys.is_empty()),
                ("made", json!(true), record.made),
            ];
            let set = fields.into_iter().filter(|field| field.2);
            let set: Map<_, _> = gather(set.map(|(key, value, _)| (key.to_owned(), value)));
            (!set.is_empty()).then(|| format!("    {}: {}", json!(path), Value::Object(set)))
        };
        let lines: Vec<_> = self.0.iter().filter_map(line).collect();
        (!lines.is_empty()).then(|| {
            format!(
                "{{\n  \"version\": {FORMAT},\n  \"paths\": {{\n{}\n  }}\n}}\n",
                lines.join(",\n")
            )
        })
    }
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

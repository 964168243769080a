//! What we added to people's files besides entries, so that `uninstall` takes away only that.
//!
//! All hook crates of a project share it, because the last to leave a file cleans up for the first.

use crate::install::Result;
use crate::install::installation::{FORMAT, read_versioned};
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};

pub(super) const FILE: &str = "added.json";

/// By path from the root.
#[derive(Debug, Default)]
pub(super) struct Ledger(pub(super) BTreeMap<String, Additions>);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Additions {
    /// Whether we created the file or the folder.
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
                // These are written into a config unchecked, so only white space is accepted.
                .filter(|(_, blank)| blank.trim_ascii().is_empty());
            Additions {
                made: stored["made"] == true,
                had_no_value: stored["had_no_value"] == true,
                keys: keys.filter_map(text_of).collect(),
                blanks: blanks.collect(),
            }
        };
        let stored = read_versioned(text)?;
        let records = members(&stored["paths"]).map(|(path, it)| (path.clone(), record(it)));
        Ok(Self(records.collect()))
    }

    /// One line for each path. `None` if there is nothing to keep.
    pub(super) fn text(&self) -> Option<String> {
        let line = |(path, record): (&String, &Additions)| {
            let fields = [
                ("blanks", json!(record.blanks), !record.blanks.is_empty()),
                ("had_no_value", json!(true), record.had_no_value),
                ("keys", json!(record.keys), !record.keys.is_empty()),
                ("made", json!(true), record.made),
            ];
            let set = fields.into_iter().filter(|field| field.2);
            let set: Map<_, _> = set.map(|(key, value, _)| (key.to_owned(), value)).collect();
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

//! Reading the shape that all hosts' configs share: `hooks`, then an array for each event.

use super::{Finding, Placed};
use crate::json::JsonFile;
use serde_json::Value;
use std::path::Path;

/// Every entry in a config, whether it stands alone or in a group.
pub(crate) fn entries(config: &Value) -> Vec<Placed<'_>> {
    let mut found = Vec::new();
    for (event, items) in config["hooks"].as_object().into_iter().flatten() {
        for (index, item) in items.as_array().into_iter().flatten().enumerate() {
            let placed = |in_group, entry| Placed {
                event,
                index,
                in_group,
                item,
                entry,
            };
            match item["hooks"].as_array() {
                Some(group) => found.extend(
                    group
                        .iter()
                        .enumerate()
                        .map(|(at, entry)| placed(Some(at), entry)),
                ),
                None => found.push(placed(None, item)),
            }
        }
    }
    found
}

pub(crate) fn no_comments(file: &JsonFile) -> Option<Finding> {
    file.has_comments
        .then(|| Finding::new("it has comments", "remove them"))
}

pub(crate) fn no_bom(file: &JsonFile) -> Option<Finding> {
    file.has_bom.then(|| {
        Finding::new(
            "it starts with a byte order mark",
            "save it as UTF-8 without one",
        )
    })
}

/// The first entry of which `fault` has something to say.
pub(crate) fn bad_entry(
    file: &JsonFile,
    fault: impl Fn(&Placed<'_>) -> Option<&'static str>,
) -> Option<Finding> {
    entries(&file.value).iter().find_map(|placed| {
        let problem = format!(
            "`hooks.{}[{}]` {}",
            placed.event,
            placed.index,
            fault(placed)?
        );
        Some(Finding::new(problem, "correct or remove that entry"))
    })
}

/// A finding if the JSON file at `path` has `key` set to `true`.
pub(crate) fn switched_off(path: &Path, key: &str) -> Option<Finding> {
    (JsonFile::open(path)?.value[key] == true).then(|| {
        Finding::new(
            format!("`{key}` in {} switches hooks off", path.display()),
            "remove that setting",
        )
    })
}

//! Matches `mcp__server__tool` against what a payload says. Patterns come without the `mcp__`.

use crate::event::{McpName, McpNames};
use fast_glob::glob_match;

pub(super) type Matcher = fn(&str, &McpNames) -> bool;

/// True if any reading of the name fits. Where the host names no server, the tool alone decides.
pub(super) fn may_match(pattern: &str, names: &McpNames) -> bool {
    // Each host turns some of a name's punctuation into underscores.
    let plain = |text: &str| {
        text.replace(
            |letter: char| !letter.is_alphanumeric() && letter != '*',
            "_",
        )
    };
    let fits = |name: &McpName| match &name.server {
        Some(server) => glob_match(plain(pattern), plain(&format!("{server}__{}", name.tool))),
        None => halves(pattern)
            .iter()
            .any(|half| glob_match(plain(&half.tool), plain(&name.tool))),
    };
    names.readings.iter().chain(&names.aliases).any(fits)
}

/// True if every reading of the name fits, server against server and tool against tool.
pub(super) fn matches_for_certain(pattern: &str, names: &McpNames) -> bool {
    let halves = halves(&pattern.replace(|letter| names.replaced.contains(letter), "_"));
    let fits = |name: &McpName| {
        halves.iter().any(|half| {
            let server = half.server.as_deref().unwrap_or_default();
            let has_server = name
                .server
                .as_ref()
                .map_or(server == "*", |name| glob_match(server, name));
            has_server && glob_match(&half.tool, &name.tool)
        })
    };
    !names.readings.is_empty() && names.readings.iter().all(fits)
}

/// Each way to divide the pattern into a server and a tool. `git*` stands for `git*__*`.
fn halves(pattern: &str) -> Vec<McpName> {
    if pattern.contains("__") {
        McpName::splits(pattern, "__")
    } else {
        McpName::splits(&format!("{pattern}__*"), "__")
    }
}

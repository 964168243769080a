//! The switches and trust records in Codex's `config.toml`. They are only ever read.

use crate::host::{ConfigEntry, Finding};
use crate::support::json::{Node, Object};
use crate::support::text::hex;
use crate::support::toml::{lookup, parse};
use std::fs;
use std::path::{Path, PathBuf};
use toml_edit::{Document, Item};

/// `config` is the user's `config.toml`. The project's own takes precedence over it.
pub(super) fn switched_off(config: &Path, project: &Path) -> Option<Finding> {
    let [users, projects] = [config, &project.join(".codex/config.toml")].map(read);
    let user = match parse(&users) {
        Ok(user) => user,
        Err(error) => {
            let problem = format!("{} cannot be read: {error}", config.display());
            return Some(Finding::new(problem, "correct it"));
        }
    };
    let feature = |file: &Document<&str>| {
        ["hooks", "codex_hooks"]
            .iter()
            .find_map(|key| lookup(file, &["features", key])?.as_bool())
    };
    let in_project = parse(&projects).ok().and_then(|file| feature(&file));
    (in_project.or_else(|| feature(&user)) == Some(false)).then(|| {
        Finding::new(
            "`[features] hooks = false` in `config.toml` switches hooks off",
            "remove that setting",
        )
    })
}

/// Whether a `config.toml` defines hooks. The trust records, under `hooks.state`, are not hooks.
pub(super) fn has_hooks(config: &Path) -> bool {
    parse(&read(config)).is_ok_and(|file| {
        let hooks = lookup(&file, &["hooks"]).and_then(Item::as_table_like);
        hooks.is_some_and(|hooks| hooks.iter().any(|(key, _)| key != "state"))
    })
}

fn read(config: &Path) -> String {
    fs::read_to_string(config).unwrap_or_default()
}

pub(super) fn untrusted(
    config: &Path,
    project: &Path,
    hooks_file: &Path,
    ours: &[&ConfigEntry],
) -> Vec<Finding> {
    let (users, mut findings) = (read(config), Vec::new());
    // `switched_off` reports a file that cannot be parsed.
    let Ok(user) = parse(&users) else {
        return findings;
    };
    // A linked worktree uses the main checkout's hooks, and its trust.
    let main = main_checkout(project);
    let hooks_file = match hooks_file.strip_prefix(project) {
        Ok(inside) if hooks_file.parent() != config.parent() => {
            let trusted = |folder: &Path| {
                lookup(
                    &user,
                    &["projects", &folder.to_string_lossy(), "trust_level"],
                )
                .and_then(Item::as_str)
                    == Some("trusted")
            };
            if !trusted(project) && !trusted(&main) {
                findings.push(Finding::new(
                    "the project is not trusted",
                    "start `codex` here and trust it",
                ));
            }
            main.join(inside)
        }
        _ => hooks_file.to_owned(),
    };
    let waiting: Vec<_> = ours
        .iter()
        .filter(|entry| !is_reviewed(&user, &hooks_file, entry))
        .map(|entry| entry.event.as_str())
        .collect();
    if !waiting.is_empty() {
        let problem = format!(
            "the wiring of {} needs review in /hooks, and is skipped until then",
            waiting.join(", ")
        );
        findings.push(Finding::new(
            problem,
            "start `codex` here, type `/hooks`, and trust and enable the entries",
        ));
    }
    findings
}

fn main_checkout(project: &Path) -> PathBuf {
    let marker = fs::read_to_string(project.join(".git")).unwrap_or_default();
    let main = marker
        .strip_prefix("gitdir: ")
        .and_then(|target| target.split_once("/.git/worktrees/"));
    main.map_or_else(|| project.to_owned(), |(main, _)| project.join(main))
}

fn is_reviewed(user: &Document<&str>, hooks_file: &Path, entry: &ConfigEntry) -> bool {
    let event = snake_case(&entry.event);
    let key = format!(
        "{}:{event}:{}:{}",
        hooks_file.display(),
        entry.index,
        entry.in_group.unwrap_or_default()
    );
    let record = |field| lookup(user, &["hooks", "state", &key, field]);
    record("enabled").and_then(Item::as_bool) != Some(false)
        && record("trusted_hash").and_then(Item::as_str) == Some(&hash(&event, entry))
}

/// The host hashes compact JSON with sorted keys, so the order here matters.
fn hash(event: &str, entry: &ConfigEntry) -> String {
    let field = |key| entry.fields.get(key).cloned();
    let handler = Object::new()
        .with("async", entry.fields["async"] == true)
        .maybe(
            "command",
            field("commandWindows")
                .filter(|_| cfg!(windows))
                .or_else(|| field("command")),
        )
        .maybe("onFailure", field("onFailure"))
        .maybe("statusMessage", field("statusMessage"))
        .with(
            "timeout",
            field("timeout").unwrap_or_else(|| super::PROFILE.default_timeout.as_secs().into()),
        )
        .with("type", "command");
    let identity = Object::new()
        .with("event_name", event)
        .with("hooks", Node::Array(vec![handler.into()]))
        .maybe("matcher", entry.matcher.clone());
    format!(
        "sha256:{}",
        hex(&hmac_sha256::Hash::hash(identity.to_string().as_bytes()))
    )
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// Codex 0.177.3 ran this entry with this hash in its records, and without a review.
    #[test]
    fn the_hash_is_the_hosts() {
        let fields = json!({"type": "command", "command": "touch ran", "timeout": 900, "onFailure": "block"});
        let entry = ConfigEntry {
            event: "PreToolUse".to_owned(),
            in_group: Some(0),
            fields,
            ..ConfigEntry::default()
        };
        assert_eq!(
            hash(&snake_case(&entry.event), &entry),
            "sha256:70436708eb8252e5030d1ca903e21f6532c0681d1a471a43c3b3000868836a86"
        );
    }
}

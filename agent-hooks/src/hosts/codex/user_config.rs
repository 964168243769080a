//! The user's `config.toml`: its `notify` program, and the trust records, which we only read.

use crate::adapter::{Finding, Placed};
use crate::json::Object;
use crate::json::file::BOM;
use crate::words::{hex, newline_of};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use toml_edit::{Document, Item};

fn parse(text: &str) -> Result<Document<&str>, String> {
    Document::parse(text).map_err(|error| {
        let before = error
            .span()
            .and_then(|span| text.get(..span.start))
            .unwrap_or_default();
        format!(
            "line {}: {}",
            before.matches('\n').count() + 1,
            error.message().trim()
        )
    })
}

pub(super) fn read_notify(text: &str) -> Result<Option<Vec<String>>, String> {
    let words = |item: &Item| {
        item.as_array()
            .into_iter()
            .flatten()
            .filter_map(|word| word.as_str().map(str::to_owned))
            .collect()
    };
    Ok(parse(text)?.get("notify").map(words))
}

/// Splices whole lines, so that every other byte stays.
pub(super) fn write_notify(text: &str, argv: Option<&[String]>) -> Result<String, String> {
    let line_end = |at: usize| {
        text[at..]
            .find('\n')
            .map_or(text.len(), |found| at + found + 1)
    };
    let first = text.len() - text.trim_start_matches(BOM).len();
    let old = parse(text)?
        .get_key_value("notify")
        .and_then(|(key, item)| Some((key.span()?.start, item.span()?.end)));
    let lines = match old {
        Some((start, end)) => start..line_end(end),
        // A key after a table's header would belong to that table. A schema directive stays first.
        None if text[first..].starts_with("#:") && text.contains('\n') => {
            line_end(first)..line_end(first)
        }
        None => first..first,
    };
    let newline = newline_of(text);
    // A JSON array of strings is a TOML array of strings.
    let new = argv
        .map(|argv| format!("notify = {}{newline}", Value::from(argv)))
        .unwrap_or_default();
    Ok([&text[..lines.start], &new, &text[lines.end..]].concat())
}

pub(super) fn obstacles(
    config: &Path,
    project: &Path,
    hooks_file: &Path,
    ours: &[Placed<'_>],
) -> Vec<Finding> {
    let [users, projects] = [config, &project.join(".codex/config.toml")]
        .map(|path| fs::read_to_string(path).unwrap_or_default());
    let user = match parse(&users) {
        Ok(user) => user,
        Err(error) => {
            return vec![Finding::new(
                format!("{} cannot be read: {error}", config.display()),
                "correct it",
            )];
        }
    };
    let mut findings = Vec::new();
    let feature = |file: &Document<&str>| {
        ["hooks", "codex_hooks"]
            .iter()
            .find_map(|key| lookup(file, &["features", key])?.as_bool())
    };
    if parse(&projects)
        .ok()
        .and_then(|file| feature(&file))
        .or_else(|| feature(&user))
        == Some(false)
    {
        findings.push(Finding::new(
            "`[features] hooks = false` in `config.toml` switches hooks off",
            "remove that setting",
        ));
    }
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
        .filter(|placed| !is_reviewed(&user, &hooks_file, placed))
        .map(|placed| placed.event)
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

fn lookup<'a>(file: &'a Document<&str>, keys: &[&str]) -> Option<&'a Item> {
    keys.iter()
        .try_fold(file.as_item(), |item, key| item.get(key))
}

fn main_checkout(project: &Path) -> PathBuf {
    let marker = fs::read_to_string(project.join(".git")).unwrap_or_default();
    let main = marker
        .strip_prefix("gitdir: ")
        .and_then(|target| target.split_once("/.git/worktrees/"));
    main.map_or_else(|| project.to_owned(), |(main, _)| project.join(main))
}

fn is_reviewed(user: &Document<&str>, hooks_file: &Path, placed: &Placed<'_>) -> bool {
    let event = snake_case(placed.event);
    let key = format!(
        "{}:{event}:{}:{}",
        hooks_file.display(),
        placed.index,
        placed.in_group.unwrap_or_default()
    );
    let record = |field| lookup(user, &["hooks", "state", &key, field]);
    record("enabled").and_then(Item::as_bool) != Some(false)
        && record("trusted_hash").and_then(Item::as_str) == Some(&hash(&event, placed))
}

/// The host hashes compact JSON with sorted keys, so the order here matters.
fn hash(event: &str, placed: &Placed<'_>) -> String {
    let field = |key| placed.entry.get(key).cloned();
    let handler = Object::new()
        .with("async", placed.entry["async"] == true)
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
        .with("hooks", crate::json::Node::Array(vec![handler.into()]))
        .maybe("matcher", placed.item.get("matcher").cloned());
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
        let entry = json!({"type": "command", "command": "touch ran", "timeout": 900, "onFailure": "block"});
        let placed = Placed {
            event: "PreToolUse",
            index: 0,
            in_group: Some(0),
            item: &json!({}),
            entry: &entry,
        };
        assert_eq!(
            hash(&snake_case(placed.event), &placed),
            "sha256:70436708eb8252e5030d1ca903e21f6532c0681d1a471a43c3b3000868836a86"
        );
    }

    #[test]
    fn notify_comes_and_goes_without_a_trace() {
        let argv = ["a \"b\"\\".to_owned(), "c".to_owned()];
        for text in [
            "",
            "[features]\r\nx = true",
            "\u{feff}# mine\nmodel = 'x'\n",
            "#:schema x\n[tui]\nnotify = 1\n",
        ] {
            let with = write_notify(text, Some(&argv)).unwrap();
            assert_eq!(read_notify(&with).unwrap().unwrap(), argv);
            assert_eq!(write_notify(&with, Some(&argv)).unwrap(), with);
            assert_eq!(write_notify(&with, None).unwrap(), text);
        }
    }
}

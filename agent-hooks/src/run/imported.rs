//! Some hosts run another host's config as well as their own. With our entries in both, the
//! imported one stands down, so that each handler runs once.
//!
//! Running twice is a nuisance and not running is a hole, so every doubt ends in "not covered".

use crate::adapter::config::entries;
use crate::adapter::{Nesting, Placed, Places, Profile, Row, Scope};
use crate::event::Event;
use crate::files::is_same_file;
use crate::handler::Hooks;
use crate::hosts::registry;
use crate::json::JsonFile;
use crate::wiring::{self, Home};
use std::env;
use std::path::{Path, PathBuf};

/// Whether the host will also start us for this event from its own config.
pub(super) fn is_covered(hooks: &Hooks, profile: &Profile, row: &Row, event: &Event) -> bool {
    let opened = event.facts().roots.first().map(PathBuf::from);
    let places = Places {
        project: opened.unwrap_or_else(|| event.project_root().to_owned()),
        home: env::home_dir().unwrap_or_default(),
    };
    // A project's config waits for trust, which an entry in the user's config does not prove.
    let is_users = Home::of_running_binary().is_some_and(|home| home.is_in(&places.home))
        || is_started_beside_users_config(profile, &places);
    let scopes: &[Scope] = if is_users {
        &[Scope::User]
    } else {
        &[Scope::Project, Scope::User]
    };
    scopes.iter().any(|&scope| {
        let is_ours = |placed: &Placed<'_>| {
            profile.wire.canonical(placed.event) == row.name
                && has_hosts_shape(profile, placed)
                && matches_call(placed, event)
                && starts_us(hooks, profile, placed, places.root(scope), scope)
        };
        let mut files = profile
            .setup
            .other_files(&places, scope)
            .into_iter()
            .chain([profile.layout.file(&places, scope)]);
        files.any(|path| {
            JsonFile::open(&path).is_some_and(|file| {
                let ours: Vec<_> = entries(&file.value).into_iter().filter(is_ours).collect();
                !ours.is_empty()
                    && !file.has_bom
                    && profile.setup.rejects(&path, &file).is_none()
                    && profile.setup.obstacles(&places, &path, &ours).is_empty()
            })
        })
    })
}

/// For a program wired by hand, its folder is the only sign of which config named it.
fn is_started_beside_users_config(profile: &Profile, places: &Places) -> bool {
    profile
        .imports
        .and_then(registry::find)
        .is_some_and(|imported| {
            is_same_file(Path::new("."), &imported.layout.base(places, Scope::User))
        })
}

fn has_hosts_shape(profile: &Profile, placed: &Placed<'_>) -> bool {
    placed.in_group.is_some() == matches!(profile.layout.nesting, Nesting::Groups)
}

/// Hosts differ on wildcards and regular expressions, so only a list of plain names is understood.
fn matches_call(placed: &Placed<'_>, event: &Event) -> bool {
    let Some(matcher) = placed.item.get("matcher") else {
        return true;
    };
    let (Some(matcher), Some(call)) = (matcher.as_str(), &event.facts().call) else {
        return false;
    };
    let list = matcher.trim_start_matches('^').trim_end_matches('$');
    let list = list
        .strip_prefix('(')
        .and_then(|list| list.strip_suffix(')'))
        .unwrap_or(list);
    let is_plain = list
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '|'));
    let is_same_dialect = event.origin().native_name == placed.event;
    is_same_dialect
        && (matcher == ".*" || (is_plain && list.split('|').any(|name| name == call.name)))
}

/// Whether the entry's command is our launcher's with a binary behind it, or this very program.
fn starts_us(
    hooks: &Hooks,
    profile: &Profile,
    placed: &Placed<'_>,
    root: &Path,
    scope: Scope,
) -> bool {
    let Some(command) = wiring::command_of(profile, placed) else {
        return false;
    };
    if let Some(identity) = wiring::Identity::parse(command) {
        let home = Home::new(root, hooks.name);
        return identity.owner == hooks.name
            && identity.host == profile.host.id()
            && home.launcher().is_file()
            && home.binary().is_file();
    }
    let (program, arguments) = match command.chars().next() {
        Some(quote @ ('"' | '\'')) => command[1..].split_once(quote).unwrap_or_default(),
        _ => command.split_once(' ').unwrap_or((command, "")),
    };
    let words: Vec<_> = arguments.split_whitespace().collect();
    let is_understood = words
        .chunks(2)
        .all(|pair| matches!(pair, ["--event", _]) || pair == ["--host", profile.host.id()]);
    // A bare name is looked up in `PATH`, and only a project's entry starts in a folder that we know.
    let starts_at_root = scope == Scope::Project && placed.entry.get("cwd").is_none();
    let is_located =
        Path::new(program).is_absolute() || (starts_at_root && program.contains(['/', '\\']));
    is_understood
        && is_located
        && env::current_exe().is_ok_and(|us| is_same_file(&us, &root.join(program)))
}

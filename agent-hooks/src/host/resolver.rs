//! Steps that several hosts take on a path, for adapters to build their resolvers from.

use crate::event::path::{is_windows, normalize_folder};
use crate::event::project::{Project, resolve_links};
use fast_glob::glob_match;
use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use std::path::Path;

/// Trims as JavaScript does, which counts a byte order mark as white space.
pub(super) fn trim(path: &str) -> &str {
    path.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}')
}

/// Replaces a leading `~` with the user's home.
pub(crate) fn expand_home(path: &str) -> Result<String, &'static str> {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => {
            let home = std::env::home_dir()
                .ok_or("the path starts with `~`, and the home folder is unknown")?;
            let home = normalize_folder(&home.to_string_lossy(), "/");
            Ok(format!("{home}/{}", rest.get(1..).unwrap_or_default()))
        }
        _ => Ok(path.to_owned()),
    }
}

/// Decodes as JavaScript's `decodeURIComponent` does. `None` where that throws.
pub(super) fn percent_decode(text: &str) -> Option<Cow<'_, str>> {
    let is_escape = |rest: &str| {
        rest.get(..2)
            .is_some_and(|digits| digits.bytes().all(|it| it.is_ascii_hexdigit()))
    };
    let is_well_formed = text.split('%').skip(1).all(is_escape);
    percent_decode_str(text)
        .decode_utf8()
        .ok()
        .filter(|_| is_well_formed)
}

/// The path in a `file:` URL. `None` for anything else.
pub(crate) fn file_url(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_once(':')?;
    let path = rest
        .split(['?', '#'])
        .next()
        .filter(|_| scheme.eq_ignore_ascii_case("file"))?;
    let local = ["//localhost/", "///"]
        .iter()
        .find(|start| path.starts_with(**start));
    let path = local.map_or(path, |start| &path[start.len() - 1..]);
    Some(percent_decode_str(path).decode_utf8_lossy().into_owned())
}

/// Whether the path, in normal form, leads to a file or a folder.
pub(super) fn exists(path: &str) -> bool {
    Path::new(path).exists()
}

/// For a host that removes `..` from a relative path as text, and gives an absolute one to the system.
#[expect(
    clippy::unnecessary_wraps,
    reason = "every resolver has this signature"
)]
pub(super) fn absolute_as_the_system_does(
    path: &str,
    project: &Project,
) -> Result<Vec<String>, &'static str> {
    Ok(vec![if path.starts_with('/') {
        as_the_system_does(path, project)
    } else {
        path.to_owned()
    }])
}

/// On Unix, `link/..` is the parent of the link's target, and not the folder that holds the link.
pub(super) fn as_the_system_does(path: &str, project: &Project) -> String {
    let as_text = project.absolute(path);
    if is_windows(&as_text) || !path.split('/').any(|part| part == "..") {
        return as_text;
    }
    let whole = Path::new(&project.cwd).join(path);
    let real = resolve_links(&whole.to_string_lossy());
    real.filter(|real| Some(real) != resolve_links(&as_text).as_ref())
        .unwrap_or(as_text)
}

/// The file at `absolute` or, if there is none, those that a host may read instead. It tries other
/// kinds of spaces and apostrophes, and other normal forms of Unicode, as macOS uses in names.
pub(super) fn or_other_spellings(absolute: &str) -> Vec<String> {
    let Some((folder, name)) = absolute.rsplit_once('/').filter(|_| !exists(absolute)) else {
        return vec![absolute.to_owned()];
    };
    let mut found = Vec::new();
    for folder in or_other_spellings(folder) {
        let files = Path::new(&format!("{folder}/")).read_dir();
        let names = files
            .into_iter()
            .flatten()
            .flatten()
            .map(|file| file.file_name());
        let similar = names
            .filter_map(|other| other.into_string().ok())
            .filter(|other| may_be_spelled(name, other));
        found.extend(similar.map(|other| format!("{folder}/{other}")));
    }
    if found.is_empty() {
        found.push(absolute.to_owned());
    }
    found
}

/// Without Unicode's tables, a letter outside ASCII may stand for any, and an accent may join the
/// letter before it.
fn may_be_spelled(name: &str, other: &str) -> bool {
    let mut glob = String::new();
    let mut letters = name.chars().peekable();
    while let Some(letter) = letters.next() {
        let has_accent = matches!(letters.peek(), Some('\u{300}'..='\u{36f}'));
        match letter {
            ' ' => glob += "{ ,\u{a0},\u{202f}}",
            '\'' => glob += "{',\u{2018},\u{2019}}",
            _ if letter.is_ascii_alphanumeric() && !has_accent => glob.push(letter),
            _ if letter.is_ascii() && !has_accent => glob.extend(['\\', letter]),
            _ if glob.ends_with('*') => {}
            _ => glob.push('*'),
        }
    }
    let is_possible = !other.is_ascii() || other.len() == name.chars().count();
    is_possible && glob_match(glob, other)
}

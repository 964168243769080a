//! Steps that several hosts take on a path, for adapters to build their resolvers from.

use crate::event::path::normalize_folder;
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

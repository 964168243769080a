//! One spelling for each path, worked out from the text alone.
//!
//! `std::path` follows the system that we run on, but a payload's paths follow the host's habits:
//! `D:\app`, `d:/app` and `/d:/app` are one folder. The normal form is absolute, has `/` between
//! its parts and no `.` or `..`, and on Windows starts with `D:/` or `//server/`.

/// Whether a path in normal form is a Windows path.
pub(crate) fn is_windows(normal: &str) -> bool {
    normal.starts_with("//") || drive(normal).is_some()
}

/// The normal form of a `path` that the model wrote. A relative one starts at `base`, which is in
/// normal form.
///
/// `base` says which system this is: on Unix, `c:/../.env` is `.env`. Only a path with no `/` at
/// all can be a Windows path there, as under WSL, since it cannot lead to another Unix file.
pub(crate) fn normalize(path: &str, base: &str) -> String {
    let has_backslashes_only = path.contains('\\') && !path.contains('/');
    if is_windows(base) || (has_backslashes_only && is_on_windows(path)) {
        windows(path, base)
    } else {
        unix(path, base)
    }
}

/// Like [`normalize`], for a folder that the host reports. Its own spelling says which system
/// this is.
pub(crate) fn normalize_folder(path: &str, base: &str) -> String {
    if is_windows(base) || is_on_windows(path) {
        windows(path, base)
    } else {
        unix(path, base)
    }
}

/// Whether `path` starts with a drive or a server.
fn is_on_windows(path: &str) -> bool {
    drive(path.strip_prefix('/').unwrap_or(path)).is_some()
        || (path.starts_with(r"\\") && windows_top(&path.replace('\\', "/")).is_some())
}

fn unix(path: &str, base: &str) -> String {
    let start = if path.starts_with('/') { "" } else { base };
    join("/", &[start, path])
}

fn windows(path: &str, base: &str) -> String {
    let path = path.replace('\\', "/");
    let (base_top, base_rest) = windows_top(base).unwrap_or_else(|| ("/".to_owned(), base));
    match (windows_top(&path), path.as_bytes()) {
        (Some((top, rest)), _) => join(&top, &[rest]),
        // Git Bash writes `D:\app` as `/d/app`.
        (None, [b'/', letter, b'/', ..]) if letter.is_ascii_alphabetic() => {
            join(&drive_top(*letter), &[&path[3..]])
        }
        (None, [b'/', ..]) => join(&base_top, &[&path]),
        (None, _) => join(&base_top, &[base_rest, &path]),
    }
}

/// `path` from `root` on, if it is inside. Both are in normal form.
pub(crate) fn within<'a>(path: &'a str, root: &str) -> Option<&'a str> {
    let root = root.trim_end_matches('/');
    let (head, rest) = path.split_at_checked(root.len())?;
    let same = head == root || (is_windows(path) && head.to_lowercase() == root.to_lowercase());
    match rest {
        _ if !same || (root.is_empty() && is_windows(path)) => None,
        "" | "/" => Some("."),
        _ => rest.strip_prefix('/'),
    }
}

fn drive(path: &str) -> Option<u8> {
    match path.as_bytes() {
        [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic() => {
            Some(*letter)
        }
        _ => None,
    }
}

fn drive_top(letter: u8) -> String {
    format!("{}:/", char::from(letter.to_ascii_uppercase()))
}

/// Splits an absolute Windows path, with `/` for separators, after its drive or its server.
fn windows_top(path: &str) -> Option<(String, &str)> {
    let verbatim = path
        .strip_prefix("//?/")
        .or_else(|| path.strip_prefix("//./"));
    let plain = verbatim.or_else(|| path.strip_prefix('/')).unwrap_or(path);
    if let Some(letter) = drive(plain) {
        return Some((drive_top(letter), &plain[2..]));
    }
    let share = match verbatim {
        Some(rest) => rest.strip_prefix("UNC/").unwrap_or(rest),
        None => path.strip_prefix("//")?,
    };
    let (server, rest) = share.split_once('/').unwrap_or((share, ""));
    let is_name = !matches!(server, "" | "." | ".." | "?");
    is_name.then(|| (format!("//{server}/"), rest))
}

fn join(top: &str, paths: &[&str]) -> String {
    let mut parts = Vec::new();
    for part in paths.iter().flat_map(|path| path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{top}{}", parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unix_spellings_agree() {
        for path in [
            "/app/src/a",
            "a",
            "./a",
            "../src//a",
            "/../app/x/../src/./a/",
        ] {
            assert_eq!(normalize(path, "/app/src"), "/app/src/a", "{path}");
        }
        assert_eq!(normalize(r"a\b", "/app"), r"/app/a\b");
    }

    #[test]
    fn windows_spellings_agree() {
        let spellings = [
            r"D:\app\src\a",
            "d:/app/src/a",
            "/d:/app/src/a",
            "/d/app/src/a",
            r"\\?\D:\app\src\a",
            r"\app\src\a",
            r"..\src\a",
            r"D:\..\app\src\a",
        ];
        for path in spellings {
            assert_eq!(normalize(path, "D:/app/src"), "D:/app/src/a", "{path}");
        }
        assert_eq!(normalize_folder("/d:/app", "/"), "D:/app");
        assert_eq!(normalize(r"\\?\UNC\nas\share\a", "/"), "//nas/share/a");
        assert_eq!(normalize(r"..\..\..\b", "//nas/share/a"), "//nas/b");
    }

    #[test]
    fn a_unix_name_that_looks_like_windows_does_not_leave_the_project() {
        for path in ["c:/../.env", "/c:/../app/.env", r"\\nas/../.env"] {
            assert_eq!(normalize(path, "/app"), "/app/.env", "{path}");
        }
        for name in ["T:", r"\\", r"\\..\etc"] {
            assert_eq!(normalize(name, "/app"), format!("/app/{name}"));
        }
        assert_eq!(normalize(r"c:\app\.env", "/app"), "C:/app/.env");
    }

    #[test]
    fn inside_means_whole_parts() {
        assert_eq!(within("/app/a", "/app"), Some("a"));
        assert_eq!(within("/app", "/app"), Some("."));
        assert_eq!(within("/a", "/"), Some("a"));
        assert_eq!(within("/apple/a", "/app"), None);
        assert_eq!(within("/App/a", "/app"), None);
        assert_eq!(within("D:/App/A", "D:/app"), Some("A"));
    }
}

//! Any two lines as a working directory and a path: each file has one spelling.

#![no_main]

use agent_hooks::fuzzing::{normalize, normalize_folder, within};
use std::path::{Component, Path, PathBuf};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (cwd, path) = text.split_once('\n').unwrap_or(("/app", text));
    let cwd = normalize_folder(cwd, "/");
    assert_is_normal(&cwd);
    let normal = normalize(path, &cwd);
    assert_is_normal(&normal);
    let base = if is_windows(&normal) && !is_windows(&cwd) {
        assert!(!path.contains('/'), "a Unix path was read as a Windows one");
        "C:/"
    } else {
        &cwd
    };
    assert_eq!(normalize(&normal, base), normal, "not idempotent");

    if let Some(short) = within(&normal, &cwd) {
        let again = normalize(&format!("./{short}"), &cwd);
        assert_eq!(again.to_lowercase(), normal.to_lowercase(), "{short:?}");
    }
    if cfg!(unix) && !is_windows(&normal) {
        let expected = resolve(&Path::new(&cwd).join(path));
        assert_eq!(Some(&*normal), expected.to_str());
        assert_eq!(within(&normal, &cwd).is_some(), expected.starts_with(&cwd));
    }
});

fn is_windows(normal: &str) -> bool {
    normal.starts_with("//") || !normal.starts_with('/')
}

fn assert_is_normal(path: &str) {
    let parts = match path.as_bytes() {
        [b'A'..=b'Z', b':', b'/', ..] => &path[3..],
        [b'/', b'/', ..] => path[2..].split_once('/').expect("a server's name").1,
        [b'/', ..] => &path[1..],
        _ => panic!("{path:?} is not absolute"),
    };
    let is_name = |part| !matches!(part, "" | "." | "..");
    assert!(
        parts.is_empty() || parts.split('/').all(is_name),
        "{path:?}"
    );
    assert!(!(is_windows(path) && path.contains('\\')), "{path:?}");
}

/// What a Unix host makes of a path, by the standard library's reading.
fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}

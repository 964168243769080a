//! Which file a program's name stands for.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// What to hand to the system. `None` if there is known to be no such program.
pub(super) fn program(
    name: &Path,
    dir: &Path,
    variable: impl Fn(&str) -> Option<OsString>,
) -> Option<PathBuf> {
    let is_bare = name.components().count() == 1 && name.is_relative();
    if !cfg!(windows) {
        return Some(if is_bare {
            name.to_owned()
        } else {
            dir.join(name)
        });
    }
    // The standard library tries only `.exe`.
    if is_bare {
        search(name, &variable("PATH")?)
    } else {
        with_extension(&dir.join(name))
    }
}

/// Relative entries are left out, so that a file in the project cannot pose as a tool.
fn search(name: &Path, path: &OsStr) -> Option<PathBuf> {
    env::split_paths(path)
        .filter(|folder| folder.is_absolute())
        .find_map(|folder| with_extension(&folder.join(name)))
}

/// Next to `npm.cmd` lies `npm`, a script for another system, which must not be chosen.
fn with_extension(file: &Path) -> Option<PathBuf> {
    // The rest of `PATHEXT` needs a shell.
    const RUNNABLE: [&str; 4] = ["com", "exe", "bat", "cmd"];
    let own = file.extension().unwrap_or_default();
    let as_given = RUNNABLE.iter().any(|known| own.eq_ignore_ascii_case(known));
    let as_given = as_given.then(|| file.to_owned());
    let extended = RUNNABLE
        .iter()
        .map(|extension| file.with_added_extension(extension));
    as_given
        .into_iter()
        .chain(extended)
        .find(|candidate| candidate.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_windows_name_gets_its_extension() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [first, second] = folders.each_ref().map(tempfile::TempDir::path);
        for file in [
            first.join("npm"),
            second.join("npm"),
            second.join("npm.cmd"),
            first.join("py3.1.exe"),
        ] {
            fs::write(file, "").unwrap();
        }
        let path = env::join_paths([first, second]).unwrap();
        let found = |name| search(Path::new(name), &path);
        assert_eq!(found("npm"), Some(second.join("npm.cmd")));
        assert_eq!(found("npm.cmd"), Some(second.join("npm.cmd")));
        assert_eq!(found("py3.1"), Some(first.join("py3.1.exe")));
        assert_eq!(found("yarn"), None);
    }
}

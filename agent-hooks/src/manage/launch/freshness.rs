//! How the published binary stands to its sources, as far as can be told without cargo.

use super::build::FAILED;
use crate::manage::site::Site;
use crate::wiring::Home;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The source files of the published build, one a line. Each build that succeeds writes it again.
const INPUTS: &str = "inputs";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::manage) enum Freshness {
    Current,
    Stale,
    Missing,
}

/// Files inside the project go by their path from its root, because it may be moved or copied.
pub(super) fn record(home: &Home, program: &Path) -> io::Result<()> {
    let root = fs::canonicalize(&home.root)?;
    // Cargo lists the files after a colon, with a backslash before each space inside a name.
    let listed = fs::read_to_string(program.with_extension("d")).unwrap_or_default();
    let line = |word: &str| {
        let file = fs::canonicalize(word.replace('\0', " ")).ok()?;
        Some(format!(
            "{}\n",
            file.strip_prefix(&root).unwrap_or(&file).to_str()?
        ))
    };
    let listed = listed.replace("\\ ", "\0");
    let lines: String = listed
        .split_ascii_whitespace()
        .skip(1)
        .filter_map(line)
        .collect();
    fs::write(home.local().join(INPUTS), lines)
}

pub(in crate::manage) fn freshness(site: &Site<'_>) -> Freshness {
    if !site.home.binary().is_file() {
        Freshness::Missing
    } else if site.home.local().join(FAILED).exists() || has_changed(site) {
        Freshness::Stale
    } else {
        Freshness::Current
    }
}

fn has_changed(site: &Site<'_>) -> bool {
    let Some(folder) = site.crate_dir() else {
        return false;
    };
    let inputs = site.home.local().join(INPUTS);
    let listed = fs::read_to_string(&inputs).unwrap_or_default();
    let mut files: Vec<PathBuf> = listed
        .lines()
        .map(|file| site.home.root.join(file))
        .collect();
    files.push(folder.join("Cargo.toml"));
    files.extend(
        folder
            .ancestors()
            .map(|above| above.join("Cargo.lock"))
            .find(|lock| lock.is_file()),
    );
    let modified = |path: &Path| fs::metadata(path).and_then(|found| found.modified()).ok();
    let built = modified(&inputs);
    files
        .iter()
        .any(|file| modified(file).is_none_or(|time| Some(time) > built))
}

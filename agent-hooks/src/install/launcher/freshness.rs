//! Whether the published binary is older than its sources, as far as can be told without cargo.

use super::build::FAILED;
use crate::install::installation::Installation;
use crate::runtime::installed::InstallDir;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The source files of the published build, one a line. Each build that succeeds writes it again.
const INPUTS: &str = "inputs";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Freshness {
    Current,
    Stale,
    Missing,
}

/// Files inside the project go by their path from its root, because it may be moved or copied.
pub(super) fn record(dir: &InstallDir, program: &Path) -> io::Result<()> {
    let root = fs::canonicalize(&dir.root)?;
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
    fs::write(dir.local().join(INPUTS), lines)
}

pub(crate) fn freshness(installation: &Installation<'_>) -> Freshness {
    if !installation.dir.binary().is_file() {
        Freshness::Missing
    } else if installation.dir.local().join(FAILED).exists() || has_changed(installation) {
        Freshness::Stale
    } else {
        Freshness::Current
    }
}

fn has_changed(installation: &Installation<'_>) -> bool {
    let Some(folder) = installation.crate_dir() else {
        return false;
    };
    let inputs = installation.dir.local().join(INPUTS);
    let listed = fs::read_to_string(&inputs).unwrap_or_default();
    let mut files: Vec<PathBuf> = listed
        .lines()
        .map(|file| installation.dir.root.join(file))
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

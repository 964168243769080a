//! File helpers, chiefly for writing one so that a reader sees all of it or none.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{fs, process};

/// New contents that wait beside their file. They are removed if they are never committed.
#[derive(Debug)]
pub(crate) struct Staged {
    temporary: PathBuf,
    target: PathBuf,
}

impl Staged {
    /// `mode` is for a new file on Unix. A file that exists keeps its permissions.
    pub(crate) fn new(target: &Path, contents: &[u8], mode: Option<u32>) -> io::Result<Self> {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let name = format!(
            ".agent-hooks-{}-{}.tmp",
            process::id(),
            SERIAL.fetch_add(1, Ordering::Relaxed)
        );
        let staged = Self {
            temporary: target.with_file_name(name),
            target: target.to_owned(),
        };
        let mut options = fs::OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode.unwrap_or(0o666));
        #[cfg(not(unix))]
        let _ = mode;
        let mut file = options
            .write(true)
            .create(true)
            .truncate(true)
            .open(&staged.temporary)?;
        if let Ok(old) = fs::metadata(target) {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(contents)?;
        Ok(staged)
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        fs::rename(&self.temporary, &self.target)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.temporary);
    }
}

pub(crate) fn replace(target: &Path, contents: &[u8], mode: Option<u32>) -> io::Result<()> {
    Staged::new(target, contents, mode)?.commit()
}

/// Puts the path in front of the error, which the standard library leaves out.
pub(crate) fn with_path<T>(path: &Path, result: io::Result<T>) -> io::Result<T> {
    result.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

/// Whether both exist and lead to one file or folder.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}

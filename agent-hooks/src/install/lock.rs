//! Keeps two processes from changing the same files, such as a project's configs, at the same time.

use std::fs::File;
use std::io;
use std::path::Path;

/// The system releases it when it is dropped, or when the process ends in any way.
pub(super) struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for the lock of the folder `root`. `None` on a file system without locks.
    pub(super) fn take(root: &Path) -> Option<Self> {
        let file = open(root).ok()?;
        file.lock().ok()?;
        Some(Self { _file: file })
    }
}

/// Locking the folder itself leaves no file behind.
#[cfg(unix)]
fn open(root: &Path) -> io::Result<File> {
    File::open(root)
}

/// Windows cannot lock a folder, so a file in the user's temporary folder stands for it.
#[cfg(windows)]
fn open(root: &Path) -> io::Result<File> {
    let root = std::fs::canonicalize(root)?;
    let name = crate::support::text::digest(&[root.as_os_str().as_encoded_bytes()]);
    let path = std::env::temp_dir().join(format!("agent-hooks-{name}.lock"));
    File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(path)
}

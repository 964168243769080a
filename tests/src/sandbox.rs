//! A home and a project that last for one test.

use crate::Hook;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A temporary folder with `home` and `project` in it.
#[derive(Debug)]
pub struct Sandbox {
    root: PathBuf,
    _folder: TempDir,
}

impl Default for Sandbox {
    fn default() -> Self {
        let folder = TempDir::new().unwrap();
        // On macOS the temporary folder is behind a link. On Windows this would add `\\?\`.
        let root = if cfg!(unix) {
            folder.path().canonicalize().unwrap()
        } else {
            folder.path().to_owned()
        };
        for name in ["home", "project"] {
            fs::create_dir(root.join(name)).unwrap();
        }
        Self {
            root,
            _folder: folder,
        }
    }
}

impl Sandbox {
    /// The full path of `path`, such as `project/src`.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// A run of `program` in `project`, with no variables but those that name `home`.
    pub fn hook(&self, program: impl AsRef<Path>) -> Hook {
        Hook::new(program.as_ref(), &self.path("home")).current_dir(self.path("project"))
    }
}

//! A home and a project that last for one test.

use crate::Hook;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};
use tempfile::TempDir;

/// A temporary folder with a project and a home in it. By default they are `project` and `home`.
///
/// Clones share the folder, which is deleted with the last of them.
#[derive(Clone, Debug)]
pub struct Sandbox {
    /// The folder in which programs start.
    pub project: PathBuf,
    /// The home that programs get.
    pub home: PathBuf,
    top: PathBuf,
    _folder: Arc<TempDir>,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::with_names("project", "home")
    }
}

impl Sandbox {
    /// A sandbox whose two folders have these names.
    pub fn with_names(project: &str, home: &str) -> Self {
        let folder = TempDir::new().unwrap();
        // On macOS the temporary folder is behind a link. On Windows this would add `\\?\`.
        let top = if cfg!(unix) {
            folder.path().canonicalize().unwrap()
        } else {
            folder.path().to_owned()
        };
        let [project, home] = [project, home].map(|name| top.join(name));
        fs::create_dir(&project).unwrap();
        fs::create_dir(&home).unwrap();
        Self {
            project,
            home,
            top,
            _folder: Arc::new(folder),
        }
    }

    /// The temporary folder.
    pub fn top(&self) -> &Path {
        &self.top
    }

    /// The full path of `path`, such as `project/src`.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.top.join(path)
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// A command that starts in the project, and inherits none of the test's variables.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(&self.project);
        if cfg!(windows) {
            command.envs(["USERPROFILE", "LOCALAPPDATA", "TEMP"].map(|name| (name, &self.home)));
            command.envs(env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        } else {
            command.env("HOME", &self.home).env("PATH", "/usr/bin:/bin");
        }
        command
    }

    /// The same, for a hook binary that is to get a payload.
    pub fn hook(&self, program: impl AsRef<Path>) -> Hook {
        Hook::new(self.command(program.as_ref()))
    }
}

/// Every file and folder under `folder`, at any depth.
pub fn walk(folder: &Path) -> Vec<PathBuf> {
    if !folder.is_dir() {
        return Vec::new();
    }
    let children = fs::read_dir(folder)
        .unwrap()
        .map(|child| child.unwrap().path());
    children
        .flat_map(|path| walk(&path).into_iter().chain([path]))
        .collect()
}

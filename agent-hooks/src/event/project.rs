//! Where the agent is, and which folder is the project.

use super::path::{is_windows, normalize, normalize_folder, within};
use crate::support::fs::follow_links;
use std::fs;
use std::path::Path;

/// All paths are in [normal form](super::path).
#[derive(Debug)]
pub(crate) struct Project {
    pub(crate) cwd: String,
    pub(crate) root: String,
    open_folders: Vec<String>,
}

impl Project {
    /// The root follows `cwd`, because a host's idea of the project stays on the main checkout
    /// when the agent enters a worktree.
    pub(super) fn find(cwd: Option<&str>, open_folders: &[String]) -> Self {
        let open_folders: Vec<_> = open_folders
            .iter()
            .map(|folder| normalize_folder(folder, "/"))
            .collect();
        let base = || open_folders.first().cloned().unwrap_or_else(process_dir);
        let cwd = match cwd {
            Some(cwd) => normalize_folder(cwd, &base()),
            None => base(),
        };
        let root = git_top(&cwd)
            .or_else(|| {
                open_folders
                    .iter()
                    .find(|folder| within(&cwd, folder).is_some())
                    .cloned()
            })
            .unwrap_or_else(|| cwd.clone());
        Self {
            cwd,
            root,
            open_folders,
        }
    }

    /// Relative to the root if it is inside the project, and absolute otherwise.
    pub(crate) fn shorten(&self, path: &str) -> String {
        let absolute = normalize(path, &self.cwd);
        within(&absolute, &self.root)
            .map(str::to_owned)
            .unwrap_or(absolute)
    }

    /// Every name that the [shortened](Self::shorten) `paths` have in the project, themselves too.
    ///
    /// An agent that leaves the project, enters a nested repository or goes through a symbolic
    /// link can still edit the project's files, and a path filter must see that.
    pub(super) fn names(&self, paths: &[String]) -> Vec<String> {
        let mut roots = vec![&self.root];
        let mut started_in = process_dir();
        if started_in != self.root {
            started_in = git_top(&started_in).unwrap_or(started_in);
        }
        for root in [&started_in].into_iter().chain(&self.open_folders) {
            if !roots.contains(&root) {
                roots.push(root);
            }
        }
        let mut names = Vec::new();
        for short in paths {
            let absolute = normalize(short, &self.root);
            let real = resolve_links(&absolute).filter(|real| *real != absolute);
            names.push(short.clone());
            for root in &roots {
                let linked = || within(real.as_ref()?, &resolve_links(root)?);
                for name in [within(&absolute, root), linked()] {
                    names.extend(name.filter(|name| name != short).map(str::to_owned));
                }
            }
        }
        names
    }
}

fn process_dir() -> String {
    let dir = std::env::current_dir().unwrap_or_default();
    normalize_folder(&dir.to_string_lossy(), "/")
}

/// The path with every link followed. `None` if it is a path of another system than this one.
fn resolve_links(path: &str) -> Option<String> {
    if is_windows(path) != cfg!(windows) {
        return None;
    }
    Some(normalize_folder(follow_links(path.as_ref()).to_str()?, "/"))
}

/// The top of the work tree around `dir`. A submodule belongs to the project that holds it.
pub(crate) fn git_top(dir: &str) -> Option<String> {
    if is_windows(dir) != cfg!(windows) {
        return None;
    }
    let is_top = |folder: &&Path| {
        let marker = folder.join(".git");
        fs::metadata(&marker).is_ok_and(|found| found.is_dir() || !is_submodule(&marker))
    };
    Some(
        Path::new(dir)
            .ancestors()
            .find(is_top)?
            .to_str()?
            .to_owned(),
    )
}

/// The marker of a submodule points into `modules/`, and that of a worktree at `worktrees/NAME`.
fn is_submodule(marker: &Path) -> bool {
    let target = fs::read_to_string(marker).unwrap_or_default();
    target.contains("/modules/") && target.trim_end().rsplit('/').nth(1) != Some("worktrees")
}

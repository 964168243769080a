//! Where the agent is, and which folder is the project.

use super::path::{is_windows, normalize, normalize_folder, within};
use crate::support::fs::follow_links;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, iter};

/// All paths are in [normal form](super::path).
#[derive(Debug)]
pub(crate) struct Project {
    pub(crate) cwd: String,
    pub(crate) root: String,
    pub(crate) open_folders: Vec<String>,
    other_roots: OnceLock<Vec<String>>,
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
            other_roots: OnceLock::new(),
        }
    }

    /// Relative to the root if it is inside the project, and absolute otherwise.
    pub(crate) fn shorten(&self, path: &str) -> String {
        let absolute = self.absolute(path);
        within(&absolute, &self.root)
            .map(str::to_owned)
            .unwrap_or(absolute)
    }

    /// The normal form of a path that starts at the current directory.
    pub(crate) fn absolute(&self, path: &str) -> String {
        normalize(path, &self.cwd)
    }

    /// Every name by which a path filter can know the file at `absolute`.
    ///
    /// An agent can reach the project's files from outside it, through another worktree, or through
    /// a symbolic link, and a filter must see that.
    pub(crate) fn names(&self, absolute: &str) -> Vec<String> {
        let mut spellings = vec![absolute.to_owned()];
        spellings.extend(link_targets(absolute));
        let has_links = spellings.len() > 1;
        let mut names = Vec::new();
        for path in &spellings {
            names.push(within(path, &self.root).unwrap_or(path).to_owned());
            for root in self.other_roots().iter().chain(&self.worktree_of(path)) {
                names.extend(within(path, root).map(str::to_owned));
            }
            for root in self
                .other_roots()
                .iter()
                .chain([&self.root])
                .filter(|_| has_links)
            {
                names.extend(
                    resolve_links(root).and_then(|real| within(path, &real).map(str::to_owned)),
                );
            }
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The file that `absolute` really leads to, [shortened](Self::shorten).
    pub(crate) fn target(&self, absolute: &str) -> String {
        let real = |path: &str| resolve_links(path).unwrap_or_else(|| path.to_owned());
        let target = real(absolute);
        within(&target, &real(&self.root))
            .unwrap_or(&target)
            .to_owned()
    }

    /// The folders that the host has open or was started in, other than the root.
    fn other_roots(&self) -> &[String] {
        self.other_roots.get_or_init(|| {
            let mut started_in = process_dir();
            if started_in != self.root {
                started_in = git_top(&started_in).unwrap_or(started_in);
            }
            let all = self.open_folders.iter().cloned().chain([started_in]);
            all.filter(|root| *root != self.root).collect()
        })
    }

    /// The top of the checkout that `path` is in, if that is another one of this repository.
    fn worktree_of(&self, path: &str) -> Option<String> {
        let top = git_top(path).filter(|top| *top != self.root)?;
        let repository = repository_of(&top)?;
        let mut roots = self.other_roots().iter().chain([&self.root]);
        roots
            .any(|root| repository_of(root).as_ref() == Some(&repository))
            .then_some(top)
    }
}

/// Each place that `path` leads to through links: every step of a chain, and the real file.
fn link_targets(path: &str) -> Vec<String> {
    const MOST_LINKS: usize = 40;
    let Some(real) = resolve_links(path).filter(|real| real != path) else {
        return Vec::new();
    };
    let next = |link: &String| {
        let folder = resolve_links(Path::new(link).parent()?.to_str()?)?;
        Some(normalize(fs::read_link(link).ok()?.to_str()?, &folder))
    };
    let chain = iter::successors(next(&path.to_owned()), next);
    chain.take(MOST_LINKS).chain([real]).collect()
}

/// The git folder that the checkout at `top` shares with all its worktrees.
fn repository_of(top: &str) -> Option<PathBuf> {
    let marker = Path::new(top).join(".git");
    let Ok(text) = fs::read_to_string(&marker) else {
        return fs::canonicalize(marker).ok();
    };
    let own = Path::new(top).join(text.strip_prefix("gitdir:")?.trim());
    let is_linked = own.parent()?.ends_with("worktrees");
    fs::canonicalize(own.ancestors().nth(if is_linked { 2 } else { 0 })?).ok()
}

fn process_dir() -> String {
    let dir = std::env::current_dir().unwrap_or_default();
    normalize_folder(&dir.to_string_lossy(), "/")
}

/// The path with every link followed. `None` if it is a path of another system than this one.
pub(crate) fn resolve_links(path: &str) -> Option<String> {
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

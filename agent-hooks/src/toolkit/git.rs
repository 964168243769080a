//! What has changed in the project since its last commit.
//!
//! Only plumbing and porcelain formats are read, which the user's config does not alter.

use super::{Captured, Process};
use crate::event::Event;
use crate::event::project::git_top;
use crate::support::fs::{follow_links, with_path};
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

/// These would point git at another repository, or change what a path or a diff means.
const IGNORED_VARIABLES: &[&str] = &[
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_DIFF_OPTS",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// The project's git repository. See [`Event::git`].
///
/// A change is any difference from the last commit: staged, unstaged, or in an untracked file that
/// is not ignored. Before the first commit, every file is one. Paths are spelled as in
/// [`ToolCall::paths`](crate::ToolCall::paths).
///
/// # Errors
///
/// Each question runs `git`, and fails if that is not installed or fails.
#[derive(Clone, Debug)]
pub struct Git {
    root: PathBuf,
}

/// How much has changed. See [`Git::diff_size`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DiffSize {
    files: usize,
    added: usize,
    removed: usize,
}

impl DiffSize {
    /// The number of [changed files](Git::changed_files).
    #[must_use]
    pub fn files(&self) -> usize {
        self.files
    }

    /// The number of lines that were added. A binary file has no lines.
    #[must_use]
    pub fn added(&self) -> usize {
        self.added
    }

    /// The number of lines that were removed.
    #[must_use]
    pub fn removed(&self) -> usize {
        self.removed
    }
}

impl Event {
    /// The project's repository. `None` if the project is not in one.
    ///
    /// ```
    /// # fn example(stop: &agent_hooks::Stop) -> std::io::Result<bool> {
    /// let Some(git) = stop.git() else { return Ok(false) };
    /// let touches_schema = git.changed_files()?.iter().any(|path| path.starts_with("db/"));
    /// # Ok(touches_schema) }
    /// ```
    #[must_use]
    pub fn git(&self) -> Option<Git> {
        git_top(&self.project().root).map(|root| Git { root: root.into() })
    }
}

#[expect(
    clippy::missing_errors_doc,
    reason = "they are the same for all, and given on the type"
)]
impl Git {
    pub(crate) fn in_folder(root: PathBuf) -> Self {
        Self { root }
    }

    /// The repository around `folder`, such as a command's [`cwd`](super::shell::Command::cwd). A
    /// relative folder starts at this one's top. `None` if it is in no repository.
    ///
    /// ```
    /// # fn example(call: &agent_hooks::PreToolUse) -> Option<String> {
    /// let commands = call.commands();
    /// let push = commands.iter().find(|command| command.is("git"))?;
    /// let branch = call.git()?.at(push.cwd()?)?.branch().ok()?;
    /// # branch }
    /// ```
    #[must_use]
    pub fn at(&self, folder: impl AsRef<Path>) -> Option<Self> {
        let folder = follow_links(&self.root.join(folder));
        // Unlike for the project's root, a submodule counts here as a repository of its own.
        let root = folder.ancestors().find(|top| top.join(".git").exists())?;
        Some(Self {
            root: root.to_owned(),
        })
    }

    /// The branch that is checked out, even if it has no commit yet. `None` if `HEAD` is detached.
    pub fn branch(&self) -> io::Result<Option<String>> {
        let name = self.ask(&["symbolic-ref", "--quiet", "HEAD"])?;
        Ok(name.and_then(|name| name.strip_prefix("refs/heads/").map(str::to_owned)))
    }

    /// Whether anything has changed.
    pub fn is_dirty(&self) -> io::Result<bool> {
        Ok(!self.changed_files()?.is_empty())
    }

    /// Every file that was added, changed or deleted, sorted, with both ends of a move.
    pub fn changed_files(&self) -> io::Result<Vec<String>> {
        let args = [
            "status",
            "--porcelain=v1",
            "-z",
            "--untracked-files=all",
            "--no-renames",
        ];
        let status = self.command(args).run()?;
        let paths = records(&status)?.filter_map(|entry| entry.get("XY ".len()..));
        let paths: BTreeSet<_> = paths.collect();
        Ok(paths.into_iter().map(text).collect())
    }

    /// The lines that were added to a file, or to the files under a folder, without their ends.
    ///
    /// `"."` is the whole project. A changed line counts as added, and a binary file has none.
    pub fn added_lines(&self, path: &str) -> io::Result<Vec<String>> {
        let diff = self.diff(&["--patch", "--unified=0"], path)?;
        let (mut lines, mut in_hunk) = (Vec::new(), false);
        for line in whole(&diff)?.split(|&byte| byte == b'\n') {
            match line {
                // Outside a hunk, `+++` names the file. Inside, it is a line that starts with `++`.
                [b'+', added @ ..] if in_hunk => lines.push(line_text(added)),
                [b'@', ..] => in_hunk = true,
                [b'd', ..] => in_hunk = false,
                _ => {}
            }
        }
        self.untracked_lines(path, |line| lines.push(line_text(line)))?;
        Ok(lines)
    }

    /// The size of all changes. A move counts as a deletion and an addition.
    pub fn diff_size(&self) -> io::Result<DiffSize> {
        let mut size = DiffSize {
            files: self.changed_files()?.len(),
            ..DiffSize::default()
        };
        for file in records(&self.diff(&["--numstat", "-z"], ".")?)? {
            // A binary file has `-` for its counts.
            let mut counts = file
                .split(|&byte| byte == b'\t')
                .map(|count| text(count).parse().unwrap_or(0));
            size.added += counts.next().unwrap_or(0);
            size.removed += counts.next().unwrap_or(0);
        }
        self.untracked_lines(".", |_| size.added += 1)?;
        Ok(size)
    }

    /// Prepares any other git command. It asks for no password, and takes no lock that it can do
    /// without, so that it does not get in the way of the agent's own git.
    pub fn command(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Process {
        let git = Process::new("git".as_ref(), &self.root)
            .args(args)
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_OPTIONAL_LOCKS", "0");
        IGNORED_VARIABLES.iter().fold(git, Process::env_remove)
    }

    /// For commands that exit with 1 to say that there is no answer.
    fn ask(&self, args: &[&str]) -> io::Result<Option<String>> {
        match self.command(args).run() {
            Ok(output) => Ok(Some(output.stdout().trim_ascii_end().to_owned())),
            Err(error) if error.code() == Some(1) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    fn diff(&self, format: &[&str], path: &str) -> io::Result<Captured> {
        let base = match self.ask(&["rev-parse", "--quiet", "--verify", "HEAD"])? {
            Some(commit) => Some(commit),
            // The id of the empty tree depends on the repository's hash function.
            None => self.ask(&["hash-object", "-t", "tree", "--stdin"])?,
        };
        let diff = self.command(["--literal-pathspecs", "diff-index", "--no-renames"]);
        Ok(diff.args(format).args(base).args(["--", path]).run()?)
    }

    fn untracked_lines(&self, path: &str, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        let list = self.command([
            "--literal-pathspecs",
            "ls-files",
            "-z",
            "--others",
            "--exclude-standard",
        ]);
        for name in records(&list.args(["--", path]).run()?)? {
            #[cfg(unix)]
            let file = self
                .root
                .join(<OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name));
            #[cfg(not(unix))]
            let file = self.root.join(text(name));
            match read_lines(&file, &mut visit) {
                // The agent may have deleted it since git listed it.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                result => with_path(&file, result)?,
            }
        }
        Ok(())
    }
}

/// Leaves out links, nested repositories, and what git would call binary.
fn read_lines(file: &Path, visit: &mut impl FnMut(&[u8])) -> io::Result<()> {
    const SNIFFED: usize = 8000;
    if !fs::symlink_metadata(file)?.is_file() {
        return Ok(());
    }
    let mut reader = BufReader::with_capacity(SNIFFED, fs::File::open(file)?);
    if reader.fill_buf()?.contains(&0) {
        return Ok(());
    }
    reader
        .split(b'\n')
        .try_for_each(|line| line.map(|line| visit(&line)))
}

fn whole(output: &Captured) -> io::Result<&[u8]> {
    output
        .whole_stdout()
        .ok_or_else(|| io::Error::other("git printed more than 64 MiB"))
}

fn records(output: &Captured) -> io::Result<impl Iterator<Item = &[u8]>> {
    Ok(whole(output)?
        .split(|&byte| byte == 0)
        .filter(|record| !record.is_empty()))
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn line_text(line: &[u8]) -> String {
    text(line.strip_suffix(b"\r").unwrap_or(line))
}

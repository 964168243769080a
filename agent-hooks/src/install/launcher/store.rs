//! The binaries that a repository keeps for all its worktrees, in git's own folder.
//!
//! `builds/DIGEST/` has the binary for the sources with that digest, and its record. `last` is the
//! binary that was published or fetched last. The launchers know both paths.

use super::cargo::{Build, modified, starts};
use super::record::Record;
use crate::host::Scope;
use crate::install::git;
use crate::install::installation::Installation;
use crate::runtime::installed::RECORD;
use crate::support::fs::{replace, with_path};
use std::cmp::Reverse;
use std::env::consts::EXE_EXTENSION;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// How many builds are kept. The one that was used longest ago goes first.
const KEPT: usize = 8;

pub(super) struct Store<'a> {
    installation: &'a Installation<'a>,
    pub(super) folder: PathBuf,
}

impl<'a> Store<'a> {
    /// `None` outside a git repository, and for the user's own installation.
    pub(super) fn open(installation: &'a Installation<'a>) -> Option<Self> {
        let root = (installation.scope == Scope::Project).then_some(&installation.dir.root)?;
        let folder = git::common_dir(root)?
            .join("agent-hooks")
            .join(installation.hooks.name);
        Some(Self {
            installation,
            folder,
        })
    }

    /// The folders of the builds, from the most recently used.
    fn builds(&self) -> Vec<PathBuf> {
        let children = self.folder.join("builds").read_dir().into_iter().flatten();
        let mut builds: Vec<_> = children.flatten().map(|child| child.path()).collect();
        // One with no record yet is being written.
        builds.sort_by_cached_key(|build| {
            Reverse(modified(&build.join(RECORD)).or_else(|| modified(build)))
        });
        builds
    }

    /// The build for the sources that are checked out. One that cannot start is thrown away.
    pub(super) fn find(&self) -> Option<Build> {
        self.builds().into_iter().find_map(|folder| {
            let record = Record::read(&folder.join(RECORD)).ok()?;
            if !self.installation.is_built_by(&record) {
                return None;
            }
            let program = program_in(&folder, "hooks");
            if starts(&program, self.installation.hooks.name) {
                return Some(Build { program, record });
            }
            let _ = fs::remove_dir_all(folder);
            None
        })
    }

    /// Keeps `build` as the most recently used one.
    pub(super) fn keep(&self, build: &Build) -> io::Result<()> {
        // A lock's digest comes from a file that people can edit, and is about to be a path.
        let is_plain = |digest: &&str| digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        let Some(digest) = build.record.fact("sources").filter(is_plain) else {
            return Ok(());
        };
        let folder = self.folder.join("builds").join(digest);
        copy_program(&build.program, &program_in(&folder, "hooks"))?;
        build.record.save(&folder.join(RECORD))?;
        copy_program(&build.program, &program_in(&self.folder, "last"))?;
        for old in self.builds().iter().skip(KEPT) {
            let _ = fs::remove_dir_all(old);
        }
        Ok(())
    }
}

fn program_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).with_extension(EXE_EXTENSION)
}

/// The swap is a rename, so a hook call finds the old binary or the new one.
pub(super) fn copy_program(from: &Path, to: &Path) -> io::Result<()> {
    let bytes = with_path(from, fs::read(from))?;
    if fs::read(to).ok().as_ref() != Some(&bytes) {
        with_path(to, fs::create_dir_all(to.parent().unwrap_or(to)))?;
        let swap = || replace(to, &bytes, Some(0o755));
        // Windows lets a running program be renamed, but not replaced.
        let aside = |_| fs::rename(to, to.with_extension("previous")).and_then(|()| swap());
        with_path(to, swap().or_else(aside))?;
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        if fs::metadata(to)?.permissions().mode() & 0o100 == 0 {
            fs::set_permissions(to, fs::Permissions::from_mode(0o755))?;
        }
    }
    Ok(())
}

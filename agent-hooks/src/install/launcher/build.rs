//! Puts the right binary where the launchers look.
//!
//! A launcher only gets hold of some binary of the crate, by fetching or building one. That binary
//! does the rest here.

use super::cargo::{self, Build, Compiler};
use super::record::Record;
use super::scripts::LAUNCHERS;
use super::store::{Store, copy_program};
use crate::install::Result;
use crate::install::installation::Installation;
use crate::install::lock::Lock;
use crate::runtime::installed::{InstallDir, RECORD};
use crate::support::fs::{is_same_file, replace, with_path};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// A file with the compiler's output, which exists if the last build failed.
pub(crate) const FAILED: &str = "failed";
/// A file with the failure that the user was last told about.
pub(crate) const TOLD: &str = "told";

pub(crate) struct Publisher<'a> {
    installation: &'a Installation<'a>,
    store: Option<Store<'a>>,
}

impl<'a> Publisher<'a> {
    pub(crate) fn new(installation: &'a Installation<'a>) -> Result<Self> {
        let local = installation.dir.local();
        let ignore = local.join(".gitignore");
        if !ignore.is_file() {
            let made = fs::create_dir_all(&local).and_then(|()| fs::write(ignore, "*\n"));
            with_path(&local, made).map_err(|error| error.to_string())?;
        }
        Ok(Self {
            installation,
            store: Store::open(installation),
        })
    }

    /// For `install`. Gives a warning if nothing could be built.
    pub(crate) fn install(&self) -> Result<Option<String>> {
        if self.stored()? {
            return Ok(None);
        }
        match Compiler::new(self.installation) {
            Ok(compiler) => {
                let build = compiler.compile(None);
                self.publish(&build.map_err(|cause| format!("{cause}, so nothing was changed"))?)?;
                Ok(None)
            }
            Err(why) => {
                self.as_built()?;
                Ok(Some(format!(
                    "{why}, so this very program is installed, as it was built"
                )))
            }
        }
    }

    /// Publishes a binary that was already built from these sources. False if there is none.
    pub(crate) fn stored(&self) -> Result<bool> {
        let Installation { dir, hooks, .. } = self.installation;
        let published = Record::read(&dir.local().join(RECORD))
            .ok()
            .and_then(|record| {
                let program = dir.binary();
                let is_current =
                    self.installation.is_built_by(&record) && cargo::starts(&program, hooks.name);
                is_current.then_some(Build { program, record })
            });
        match published.or_else(|| self.store.as_ref()?.find()) {
            Some(build) => self.publish(&build).map(|()| true),
            None => Ok(false),
        }
    }

    /// Builds the sources that are checked out, and publishes the result.
    pub(crate) fn compile(&self) -> Result<()> {
        self.publish(&Compiler::new(self.installation)?.compile(None)?)
    }

    /// This program is the prebuilt one of `lock`. Keeps it, and publishes it unless the lock is
    /// behind the sources. Even then it can serve as the last good binary.
    pub(crate) fn fetched(&self, lock: &Path) -> Result<()> {
        let build = Build {
            program: running()?,
            record: Record::read(lock)?,
        };
        if self.installation.is_built_by(&build.record) {
            return self.publish(&build);
        }
        self.keep(&build);
        Err(format!(
            "{} is behind the sources",
            self.installation.show(lock)
        ))
    }

    /// Publishes this program as the last good binary, with no claim about its sources.
    pub(crate) fn last(&self) -> Result<()> {
        let lock = self.lock();
        // A build may have ended since the launcher looked.
        if cargo::starts(
            &self.installation.dir.binary(),
            self.installation.hooks.name,
        ) {
            return Ok(());
        }
        self.place(&running()?, &Record::default(), lock)
    }

    /// Publishes this program for the sources as they are. Nothing proves that it was built from
    /// them, so its record is not signed, and a real build will replace it.
    fn as_built(&self) -> Result<()> {
        let (installation, program) = (self.installation, running()?);
        if is_same_file(&program, &installation.dir.binary()) {
            return Ok(());
        }
        let files = installation
            .crate_dir()
            .map(|folder| cargo::inputs(&folder, &program, &[]));
        let record = Record::of(&installation.source_root(), &files.unwrap_or_default());
        self.place(&program, &record, self.lock())?;
        self.clear_failure();
        Ok(())
    }

    fn publish(&self, build: &Build) -> Result<()> {
        self.place(&build.program, &build.record, self.lock())?;
        self.clear_failure();
        self.keep(build);
        Ok(())
    }

    /// Git's folder may be read-only. That costs only the sharing between worktrees.
    fn keep(&self, build: &Build) {
        let _ = self.store.as_ref().map(|store| store.keep(build));
    }

    /// Keeps one process's binary from getting another's record.
    fn lock(&self) -> Option<Lock> {
        Lock::take(&self.installation.dir.local())
    }

    fn place(&self, program: &Path, record: &Record, _lock: Option<Lock>) -> Result<()> {
        let dir = &self.installation.dir;
        let placed = copy_program(program, &dir.binary());
        placed
            .and_then(|()| record.save(&dir.local().join(RECORD)))
            .map_err(|error| error.to_string())?;
        copy_launchers(dir);
        Ok(())
    }

    fn clear_failure(&self) {
        for stale in [FAILED, TOLD] {
            let _ = fs::remove_file(self.installation.dir.local().join(stale));
        }
    }
}

fn running() -> Result<PathBuf> {
    env::current_exe().map_err(|error| format!("this program cannot find itself: {error}"))
}

/// Copies the launchers beside the binary, if there is one. The entries run these copies on a branch
/// from before `install`, where git has taken the others away.
pub(crate) fn copy_launchers(dir: &InstallDir) {
    for name in LAUNCHERS {
        if let Ok(text) = fs::read(dir.folder().join(name)) {
            let _ = replace(&dir.local().join(name), &text, None);
        }
    }
}

/// Removes the binary and all that was built, and then the folders above if they are empty.
pub(crate) fn remove(installation: &Installation<'_>) -> io::Result<()> {
    let remove_all = |folder: &Path, above: usize| {
        match fs::remove_dir_all(folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return with_path(folder, Err(error));
            }
            _ => {}
        }
        for folder in folder.ancestors().skip(1).take(above) {
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    };
    if let Some(store) = Store::open(installation) {
        remove_all(&store.folder, 1)?;
    }
    remove_all(&installation.dir.local(), 2)
}

//! File helpers: atomic writes, temporary files, locks, links, and errors that name their file.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

const PREFIX: &str = ".agent-hooks-";
const SUFFIX: &str = ".tmp";

/// Makes temporary files and folders. On Unix they get `mode`, less the umask.
pub(crate) fn temporary(mode: u32) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    let _ = mode;
    builder.prefix(PREFIX).suffix(SUFFIX);
    builder
}

/// Removes the temporary files that a killed process left in `folder`.
pub(crate) fn remove_temporaries(folder: &Path) {
    for file in folder.read_dir().into_iter().flatten().flatten() {
        let is_temporary = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        if file.file_name().to_str().is_some_and(is_temporary) {
            let _ = fs::remove_file(file.path());
        }
    }
}

/// New contents in a temporary file beside their target. Dropping it removes that file.
#[derive(Debug)]
pub(crate) struct Staged {
    temporary: TempPath,
    target: PathBuf,
    /// Whether the contents must be copied into the target, instead of taking its name.
    in_place: bool,
}

impl Staged {
    /// `mode` is for a new file on Unix. A file that exists keeps its permissions.
    pub(crate) fn new(target: &Path, contents: &[u8], mode: Option<u32>) -> io::Result<Self> {
        let folder = target.parent().unwrap_or(target);
        let mut file = temporary(mode.unwrap_or(0o666)).tempfile_in(folder)?;
        if let Ok(old) = fs::metadata(target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file_mut().write_all(contents)?;
        Ok(Self {
            temporary: file.into_temp_path(),
            target: target.to_owned(),
            in_place: false,
        })
    }

    /// For a file of the user's, which also keeps its owner, its group and its hard links.
    pub(crate) fn edit(target: &Path, contents: &[u8]) -> io::Result<Self> {
        let staged = Self::new(target, contents, None)?;
        let in_place = fs::metadata(target).is_ok_and(|old| !staged.stands_in_for(&old));
        Ok(Self { in_place, ..staged })
    }

    /// Gives the temporary file the old one's owner. False if a rename would still lose something.
    #[cfg(unix)]
    fn stands_in_for(&self, old: &fs::Metadata) -> bool {
        use std::os::unix::fs::{MetadataExt, chown};
        old.nlink() == 1 && chown(&self.temporary, Some(old.uid()), Some(old.gid())).is_ok()
    }

    /// The standard library shows neither links nor owners here, and a rename would lose both.
    #[cfg(not(unix))]
    #[expect(clippy::unused_self, reason = "the Unix form needs it")]
    fn stands_in_for(&self, _old: &fs::Metadata) -> bool {
        false
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        if !self.in_place {
            return Ok(self.temporary.persist(self.target)?);
        }
        // It is cut to length afterwards, so that a reader never finds it empty.
        let mut target = fs::File::options().write(true).open(self.target)?;
        let length = io::copy(&mut fs::File::open(&self.temporary)?, &mut target)?;
        target.set_len(length)
    }
}

/// Writes a file so that a reader sees all of the new contents or all of the old.
pub(crate) fn replace(target: &Path, contents: &[u8], mode: Option<u32>) -> io::Result<()> {
    Staged::new(target, contents, mode)?.commit()
}

/// Creates or empties a file, and waits for its lock. Closing the file gives up the lock.
pub(crate) fn create_locked(path: &Path) -> io::Result<fs::File> {
    let file = fs::File::create(path)?;
    file.lock()?;
    Ok(file)
}

/// Puts the path in front of the error, which the standard library leaves out.
pub(crate) fn with_path<T>(path: &Path, result: io::Result<T>) -> io::Result<T> {
    result.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

/// Whether both exist and lead to one file or folder.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}

/// The file that a write to `path` would reach. Unlike with `canonicalize`, it need not exist:
/// writing through a link whose target is missing creates the target.
pub(crate) fn follow_links(path: &Path) -> PathBuf {
    /// Systems give up at about this many, so a longer chain leads to no file.
    const MOST_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Some(existing) = path.ancestors().find(|it| it.symlink_metadata().is_ok()) else {
            break;
        };
        let missing = path.components().skip(existing.components().count());
        let with_missing = |start: PathBuf| missing.fold(start, |path, part| path.join(part));
        if let Ok(real) = fs::canonicalize(existing) {
            return with_missing(real);
        }
        let (Ok(target), Some(folder)) = (fs::read_link(existing), existing.parent()) else {
            break;
        };
        path = with_missing(folder.join(target));
    }
    path
}

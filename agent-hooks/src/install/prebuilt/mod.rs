//! Binaries for teammates who have no Rust.
//!
//! Each target has a committed lock: the record of its build, with the binary's SHA-256 and where
//! to get it. One file for each target lets several machines prebuild without a merge.

mod remote;
mod workflow;

pub(crate) use remote::prune;
pub(crate) use workflow::write_workflow;

use super::Result;
use super::installation::Installation;
use super::launcher::cargo::{Build, Compiler};
use super::launcher::record::Record;
use crate::support::fs::{replace, with_path};
use crate::support::text::hex;
use std::fs;
use std::path::{Path, PathBuf};

/// In `--url`, this stands for the name of the file in `--out`.
pub(crate) const FILE_PLACEHOLDER: &str = "{file}";

/// Where teammates get a binary from.
pub(crate) enum Destination<'a> {
    /// A side ref of the git remote with this name.
    Remote(&'a str),
    /// A file in `folder`, which the team uploads to `url`.
    Url { folder: &'a Path, url: &'a str },
}

/// The folder of the locks.
pub(crate) fn folder(installation: &Installation<'_>) -> PathBuf {
    installation.dir.folder().join("prebuilt")
}

pub(crate) fn locks(installation: &Installation<'_>) -> Vec<PathBuf> {
    let children = folder(installation)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let mut locks: Vec<_> = children.map(|child| child.path()).collect();
    locks.retain(|path| path.extension().is_some_and(|end| end == "lock"));
    locks.sort();
    locks
}

pub(crate) fn lock_of(installation: &Installation<'_>, target: &str) -> PathBuf {
    folder(installation).join(format!("{target}.lock"))
}

/// Why `lock` is behind the sources, if it is.
pub(crate) fn behind(installation: &Installation<'_>, lock: &Path) -> Result<Option<String>> {
    let record = Record::read(lock)?;
    if installation.is_built_by(&record) {
        return Ok(None);
    }
    let root = installation.source_root();
    let changed: Vec<_> = record.changed(&root).collect();
    Ok(Some(match changed[..] {
        [] => "it is for another crate or binary".to_owned(),
        [one] => format!("{one} has changed"),
        [first, ..] => format!("{first} and {} more have changed", changed.len() - 1),
    }))
}

/// One binary that teammates can now get.
pub(crate) struct Prebuilt {
    pub(crate) target: String,
    /// Its ref, or its file.
    pub(crate) place: String,
    /// How many of its source files are outside the project, and so not in its lock.
    pub(crate) outside: usize,
}

/// Builds for `target`, or for this machine, sends the binary off, and only then writes its lock.
pub(crate) fn prebuild(
    installation: &Installation<'_>,
    target: Option<&str>,
    destination: &Destination<'_>,
) -> Result<Prebuilt> {
    if let Destination::Remote(name) = destination {
        remote::check(installation, name)?;
    }
    let compiler = Compiler::new(installation)?;
    let host = compiler.host()?;
    let target = target.unwrap_or(&host);
    let Build { program, record } = compiler.compile(Some(target).filter(|it| *it != host))?;
    let bytes = with_path(&program, fs::read(&program)).map_err(|error| error.to_string())?;
    let sha256 = hex(&hmac_sha256::Hash::hash(&bytes));
    let (record, outside) = record.portable();
    let record = record.with("sha256", &sha256);
    // Both names hold the hash, so a new build never replaces one that another branch's lock names.
    let (record, place) = match *destination {
        Destination::Remote(name) => {
            let reference = format!("{}{target}/{sha256:.16}", remote::prefix(installation));
            let blob = remote::push(installation, name, &reference, &bytes)?;
            (
                record.with("ref", &reference).with("blob", &blob),
                reference,
            )
        }
        Destination::Url { folder, url } => {
            let suffix = if target.contains("-windows") {
                ".exe"
            } else {
                ""
            };
            let name = format!("{}-{target}-{sha256:.16}{suffix}", installation.hooks.name);
            let file = folder.join(&name);
            write(&file, &bytes)?;
            (
                record.with("url", &url.replace(FILE_PLACEHOLDER, &name)),
                file.display().to_string(),
            )
        }
    };
    write(
        &lock_of(installation, target),
        record.to_string().as_bytes(),
    )?;
    Ok(Prebuilt {
        target: target.to_owned(),
        place,
        outside,
    })
}

fn write(path: &Path, contents: &[u8]) -> Result<()> {
    let written = fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| replace(path, contents, None));
    with_path(path, written).map_err(|error| error.to_string())
}

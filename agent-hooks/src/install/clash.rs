//! Entries are filed under a package's name, which can change, and which two programs can share.

use crate::host::Finding;
use crate::install::installation::{Installation, SETTINGS};
use crate::runtime::installed::FOLDER;
use crate::support::json::JsonFile;
use serde_json::Value;
use std::path::Path;

/// Why installing here would leave an old build running, or switch another program's hooks off.
pub(crate) fn find(installation: &Installation<'_>) -> Option<Finding> {
    former_name(installation).or_else(|| namesake(installation))
}

fn settings_in(folder: &Path) -> Option<Value> {
    Some(JsonFile::open(&folder.join(SETTINGS))?.value)
}

fn former_name(installation: &Installation<'_>) -> Option<Finding> {
    let sources = installation.sources.as_deref()?;
    let mut folders = installation
        .dir
        .root
        .join(FOLDER)
        .read_dir()
        .ok()?
        .flatten();
    let former = folders.find(|folder| {
        folder.file_name() != installation.hooks.name
            && settings_in(&folder.path()).is_some_and(|stored| stored["crate"] == sources)
    })?;
    let name = former.file_name().display().to_string();
    Some(Finding::new(
        format!("this crate is still installed under its former name `{name}`"),
        format!(
            "run {}",
            installation.invocation(&format!("uninstall {name}"))
        ),
    ))
}

fn namesake(installation: &Installation<'_>) -> Option<Finding> {
    let (stored, name) = (
        settings_in(&installation.dir.folder())?,
        installation.hooks.name,
    );
    // A crate that is no longer in its folder has only moved.
    let other_crate = stored["crate"].as_str().filter(|folder| {
        installation.recorded_folder() != Some(folder)
            && installation
                .dir
                .root
                .join(folder)
                .join("Cargo.toml")
                .is_file()
    });
    let other_binary = stored["bin"]
        .as_str()
        .filter(|bin| installation.hooks.binary != Some(bin));
    let other = other_crate
        .map(|folder| format!("the crate in {folder}/"))
        .or(other_binary.map(|bin| format!("the binary `{bin}`")))?;
    Some(Finding::new(
        format!("the name `{name}` is taken by {other}"),
        format!(
            "give each a package name of its own, or first run {}",
            installation.invocation("uninstall")
        ),
    ))
}

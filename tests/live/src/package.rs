//! Where a host comes from, and which version of it is pinned and installed.

use std::path::PathBuf;
use std::{env, fs, io};

use serde_json::Value;

use crate::stage::missing;

/// A host's package, by its name in its registry.
#[derive(Clone, Copy)]
pub(crate) enum Package {
    /// Pinned in `package.json`.
    Npm(&'static str),
    /// Pinned in `requirements.txt`.
    Python(&'static str),
}

impl Package {
    pub(crate) fn pinned_version(self) -> Option<String> {
        match self {
            Self::Npm(name) => {
                let manifest: Value = include_str!("../package.json").parse().ok()?;
                let lists = ["dependencies", "optionalDependencies"];
                let version = lists.iter().find_map(|list| manifest[list][name].as_str());
                version.map(String::from)
            }
            Self::Python(name) => {
                let mut pins = include_str!("../requirements.txt").lines();
                let version = pins.find_map(|pin| pin.strip_prefix(name)?.strip_prefix("=="));
                version.map(String::from)
            }
        }
    }

    pub(crate) fn installed_version(self) -> io::Result<String> {
        let (Self::Npm(name) | Self::Python(name)) = self;
        let folder = installed("")?;
        let version = match self {
            Self::Npm(_) => {
                let manifest = folder.join("node_modules").join(name).join("package.json");
                let manifest = fs::read(manifest).map_err(|_| missing(name))?;
                let manifest: Value = serde_json::from_slice(&manifest)?;
                manifest["version"].as_str().map(String::from)
            }
            Self::Python(_) => {
                // Pip names a folder `lib/python3.N/site-packages/NAME-VERSION.dist-info`.
                let prefix = format!("{}-", name.replace('-', "_"));
                let pythons = entries(folder.join("python/lib"));
                let mut folders = pythons.flat_map(|python| entries(python.join("site-packages")));
                folders.find_map(|folder| {
                    let rest = folder.file_name()?.to_str()?.strip_prefix(&prefix)?;
                    rest.strip_suffix(".dist-info").map(String::from)
                })
            }
        };
        version.ok_or_else(|| missing(name))
    }
}

/// A path in the folder where `tests/live/run` has installed the hosts.
pub(crate) fn installed(path: &str) -> io::Result<PathBuf> {
    let hosts = env::var_os("AGENT_HOOKS_LIVE_HOSTS").ok_or_else(|| missing("the hosts"))?;
    Ok(PathBuf::from(hosts).join(path))
}

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

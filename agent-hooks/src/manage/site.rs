//! One hook crate in one project, or in the user's home.

use super::Result;
use super::cli::Flags;
use crate::adapter::{Places, Profile, Scope};
use crate::event::path::{normalize_folder, within};
use crate::handler::Hooks;
use crate::json::{JsonFile, Object};
use crate::wiring::Home;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The version of everything that `install` leaves in a repository.
pub(super) const FORMAT: u64 = 1;
pub(super) const SETTINGS: &str = "install.json";

pub(super) struct Site<'a> {
    pub(super) hooks: &'a Hooks,
    pub(super) places: Places,
    pub(super) scope: Scope,
    pub(super) home: Home,
    /// Whether tool calls are denied where the hooks cannot be built.
    pub(super) required: bool,
    /// The crate's folder from the project's root, if it is inside the project.
    pub(super) sources: Option<String>,
}

impl<'a> Site<'a> {
    /// The site that a command is about.
    pub(super) fn open(hooks: &'a Hooks, flags: &Flags) -> Result<Self> {
        let home = env::home_dir().filter(|home| home.is_absolute());
        let scope = if flags.has("global") {
            Scope::User
        } else {
            Scope::Project
        };
        if home.is_none() && scope == Scope::User {
            return Err("the home folder is unknown; set HOME".to_owned());
        }
        let mut site = Self::at(
            hooks,
            Places {
                project: project_root()?,
                home: home.unwrap_or_default(),
            },
            scope,
        )?;
        site.required = flags.has("required") || (site.required && !flags.has("no-required"));
        Ok(site)
    }

    /// The site that this program was published to, if it was.
    pub(super) fn of_running_binary(hooks: &'a Hooks) -> Option<Self> {
        let home = Home::of_running_binary()?;
        let is_global = JsonFile::open(&home.folder().join(SETTINGS))?.value["global"] == true;
        let (scope, users) = if is_global {
            (Scope::User, home.root.clone())
        } else {
            (Scope::Project, env::home_dir().unwrap_or_default())
        };
        Self::at(
            hooks,
            Places {
                project: home.root,
                home: users,
            },
            scope,
        )
        .ok()
    }

    fn at(hooks: &'a Hooks, places: Places, scope: Scope) -> Result<Self> {
        let home = Home::new(places.root(scope), hooks.name);
        let path = home.folder().join(SETTINGS);
        let stored = match fs::read_to_string(&path) {
            Ok(text) => {
                read_versioned(&text).map_err(|cause| format!("{}: {cause}", path.display()))?
            }
            Err(_) => serde_json::Value::Null,
        };
        // A binary that was built in another checkout knows only that one's folder.
        let recorded = stored["crate"]
            .as_str()
            .filter(|folder| places.project.join(folder).join("Cargo.toml").is_file());
        let sources =
            inside(Path::new(hooks.manifest_dir), &places.project).or(recorded.map(str::to_owned));
        Ok(Self {
            hooks,
            home,
            scope,
            required: stored["required"] == true,
            sources: sources.filter(|_| scope == Scope::Project),
            places,
        })
    }

    pub(super) fn settings(&self) -> Object {
        Object::new()
            .with("version", FORMAT)
            .maybe("crate", self.sources.as_deref())
            .maybe("bin", self.hooks.binary)
            .with("global", self.scope == Scope::User)
            .with("required", self.required)
    }

    pub(super) fn config(&self, profile: &Profile) -> PathBuf {
        profile.layout.file(&self.places, self.scope)
    }

    /// Where the crate's sources are on this machine, if they still are.
    pub(super) fn crate_dir(&self) -> Option<PathBuf> {
        let folder = self.sources.as_ref().map_or_else(
            || self.hooks.manifest_dir.into(),
            |folder| self.places.project.join(folder),
        );
        folder.join("Cargo.toml").is_file().then_some(folder)
    }

    /// A path as the user should see it.
    pub(super) fn show(&self, path: &Path) -> String {
        let start = if self.scope == Scope::User { "~/" } else { "" };
        path.strip_prefix(&self.home.root).map_or_else(
            |_| path.display().to_string(),
            |rest| format!("{start}{}", rest.display()),
        )
    }

    /// How the user runs one of the crate's commands.
    pub(super) fn invocation(&self, command: &str) -> String {
        let global = if self.scope == Scope::User {
            " --global"
        } else {
            ""
        };
        let place = self.sources.as_ref().map_or_else(
            || format!("the crate `{}`", self.hooks.name),
            |folder| format!("{}/", folder.trim_end_matches('/')),
        );
        format!("`cargo run -- {command}{global}` in {place}")
    }
}

/// One of our own JSON files, unless a later version wrote it.
pub(super) fn read_versioned(text: &str) -> Result<serde_json::Value> {
    let value = JsonFile::parse(text)?.value;
    if value["version"] == FORMAT {
        return Ok(value);
    }
    Err(format!(
        "it has format version {}, and this program reads {FORMAT}; update agent-hooks",
        value["version"]
    ))
}

/// The git top level of the current directory, or else that directory.
pub(super) fn project_root() -> Result<PathBuf> {
    let here = env::current_dir()
        .map_err(|error| format!("the current directory cannot be read: {error}"))?;
    Ok(here
        .ancestors()
        .find(|folder| folder.join(".git").exists())
        .unwrap_or(&here)
        .to_owned())
}

/// `path` from `root` on, with `/` between its parts, if it exists inside it.
pub(super) fn inside(path: &Path, root: &Path) -> Option<String> {
    let real = |path| {
        Some(normalize_folder(
            fs::canonicalize(path).ok()?.to_str()?,
            "/",
        ))
    };
    within(&real(path)?, &real(root)?).map(str::to_owned)
}

//! One hook crate in one project, or in the user's home.

use super::Result;
use crate::event::path::{normalize_folder, within};
use crate::handler::Hooks;
use crate::host::{ConfigFile, Profile, Roots, Scope};
use crate::runtime::installed::InstallDir;
use crate::support::json::{JsonFile, Object};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The version of everything that `install` leaves in a repository.
pub(crate) const FORMAT: u64 = 1;
pub(crate) const SETTINGS: &str = "install.json";

pub(crate) struct Installation<'a> {
    pub(crate) hooks: &'a Hooks,
    pub(crate) roots: Roots,
    pub(crate) scope: Scope,
    pub(crate) dir: InstallDir,
    /// Whether tool calls are denied where the hooks cannot be built.
    pub(crate) required: bool,
    /// The crate's folder from the project's root, if it is inside the project.
    pub(crate) sources: Option<String>,
}

impl<'a> Installation<'a> {
    /// The installation in the project around the current directory, or the user's own.
    pub(crate) fn open(hooks: &'a Hooks, scope: Scope) -> Result<Self> {
        let home = env::home_dir().filter(|home| home.is_absolute());
        if home.is_none() && scope == Scope::User {
            return Err("the home folder is unknown; set HOME".to_owned());
        }
        let roots = Roots {
            project: project_root()?,
            home: home.unwrap_or_default(),
        };
        Self::at(hooks, roots, scope)
    }

    /// The installation that this program was published to, if it was.
    pub(crate) fn of_running_binary(hooks: &'a Hooks) -> Option<Self> {
        let dir = InstallDir::of_running_binary()?;
        let is_global = JsonFile::open(&dir.folder().join(SETTINGS))?.value["global"] == true;
        let (scope, users) = if is_global {
            (Scope::User, dir.root.clone())
        } else {
            (Scope::Project, env::home_dir().unwrap_or_default())
        };
        Self::at(
            hooks,
            Roots {
                project: dir.root,
                home: users,
            },
            scope,
        )
        .ok()
    }

    fn at(hooks: &'a Hooks, roots: Roots, scope: Scope) -> Result<Self> {
        let dir = InstallDir::new(roots.root(scope), hooks.name);
        let path = dir.folder().join(SETTINGS);
        let stored = match fs::read_to_string(&path) {
            Ok(text) => {
                read_versioned(&text).map_err(|cause| format!("{}: {cause}", path.display()))?
            }
            Err(_) => serde_json::Value::Null,
        };
        // A binary that was built in another checkout knows only that one's folder.
        let recorded = stored["crate"]
            .as_str()
            .filter(|folder| roots.project.join(folder).join("Cargo.toml").is_file());
        let sources =
            inside(Path::new(hooks.manifest_dir), &roots.project).or(recorded.map(str::to_owned));
        Ok(Self {
            hooks,
            dir,
            scope,
            required: stored["required"] == true,
            sources: sources.filter(|_| scope == Scope::Project),
            roots,
        })
    }

    pub(crate) fn settings(&self) -> Object {
        Object::new()
            .with("version", FORMAT)
            .maybe("crate", self.recorded_folder())
            .maybe("bin", self.hooks.binary)
            .with("global", self.scope == Scope::User)
            .with("required", self.required)
    }

    /// The crate's folder as `install.json` has it. Only the user's own may hold an absolute path.
    pub(crate) fn recorded_folder(&self) -> Option<&str> {
        match self.scope {
            Scope::Project => self.sources.as_deref(),
            Scope::User => Some(self.hooks.manifest_dir),
        }
    }

    /// Where one of a host's configs is. `None` if the host does not read it in this scope.
    pub(crate) fn path(&self, profile: &Profile, config: &ConfigFile) -> Option<PathBuf> {
        profile.layout.path(config, &self.roots, self.scope)
    }

    /// Where a host's main config is.
    pub(crate) fn config(&self, profile: &Profile) -> PathBuf {
        self.path(profile, profile.layout.config)
            .unwrap_or_default()
    }

    /// Where the crate's sources are on this machine, if they still are.
    pub(crate) fn crate_dir(&self) -> Option<PathBuf> {
        let folder = self.sources.as_ref().map_or_else(
            || self.hooks.manifest_dir.into(),
            |folder| self.roots.project.join(folder),
        );
        folder.join("Cargo.toml").is_file().then_some(folder)
    }

    /// A path as the user should see it.
    pub(crate) fn show(&self, path: &Path) -> String {
        let start = if self.scope == Scope::User { "~/" } else { "" };
        path.strip_prefix(&self.dir.root).map_or_else(
            |_| path.display().to_string(),
            |rest| format!("{start}{}", rest.display()),
        )
    }

    /// How the user runs one of the crate's commands.
    pub(crate) fn invocation(&self, command: &str) -> String {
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
pub(crate) fn read_versioned(text: &str) -> Result<serde_json::Value> {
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
pub(crate) fn project_root() -> Result<PathBuf> {
    let here = env::current_dir()
        .map_err(|error| format!("the current directory cannot be read: {error}"))?;
    Ok(here
        .ancestors()
        .find(|folder| folder.join(".git").exists())
        .unwrap_or(&here)
        .to_owned())
}

/// `path` from `root` on, with `/` between its parts, if it exists inside it.
pub(crate) fn inside(path: &Path, root: &Path) -> Option<String> {
    let real = |path| {
        Some(normalize_folder(
            fs::canonicalize(path).ok()?.to_str()?,
            "/",
        ))
    };
    within(&real(path)?, &real(root)?).map(str::to_owned)
}

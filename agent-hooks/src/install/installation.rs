//! One hook crate in one project, or in the user's home.

use super::launcher::cargo;
use super::launcher::record::Record;
use super::{Result, git, prebuilt};
use crate::event::path::{normalize_folder, within};
use crate::handler::Hooks;
use crate::host::{ConfigFile, Profile, Roots, Scope};
use crate::runtime::installed::{InstallDir, RECORD};
use crate::support::fs::follow_links;
use crate::support::json::{JsonFile, Object};
use crate::support::text::digest;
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
    /// The name of the crate's binary, if it is known.
    pub(crate) binary: Option<String>,
    /// Whether entries of the first release get today's text even where that needs a new review.
    pub(crate) renews: bool,
    /// Set if this is a project's relay in the user's home, which has no binary of its own.
    pub(crate) relay: Option<Relay>,
}

/// The repository whose hooks a relay runs.
pub(crate) struct Relay {
    pub(crate) checkout: PathBuf,
    pub(crate) git_dir: PathBuf,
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
        let root = roots.root(scope);
        let is_published = InstallDir::of_running_binary().is_some_and(|dir| dir.is_in(root));
        Self::at(hooks, roots, scope, is_published)
    }

    /// The installation that this program was published to, if it was.
    pub(crate) fn of_running_binary(hooks: &'a Hooks) -> Option<Self> {
        Self::in_folder(hooks, InstallDir::of_running_binary()?).ok()
    }

    /// The installation whose launcher named `local` as its folder for builds.
    pub(crate) fn of_launcher(hooks: &'a Hooks, local: &Path) -> Result<Self> {
        let root = local.ancestors().nth(3);
        let dir = root.map(|root| InstallDir::new(root, hooks.name));
        let dir = dir.filter(|dir| dir.local() == local).ok_or_else(|| {
            format!(
                "this is the crate `{}`, and not the one that was installed; run `install` again",
                hooks.name
            )
        })?;
        let mut installation = Self::in_folder(hooks, dir)?;
        // This program may have been built on another branch.
        let settings = JsonFile::open(&installation.dir.folder().join(SETTINGS));
        if let Some(settings) = settings {
            installation.binary = settings.value["bin"].as_str().map(str::to_owned);
        }
        Ok(installation)
    }

    fn in_folder(hooks: &'a Hooks, dir: InstallDir) -> Result<Self> {
        let settings = JsonFile::open(&dir.folder().join(SETTINGS));
        let (scope, home) = if settings.is_some_and(|file| file.value["global"] == true) {
            (Scope::User, dir.root.clone())
        } else {
            (Scope::Project, env::home_dir().unwrap_or_default())
        };
        let project = dir.root;
        Self::at(hooks, Roots { project, home }, scope, true)
    }

    /// A program that `is_published` may have been built in another worktree or on another machine.
    fn at(hooks: &'a Hooks, roots: Roots, scope: Scope, is_published: bool) -> Result<Self> {
        let dir = InstallDir::new(roots.root(scope), hooks.name);
        let path = dir.folder().join(SETTINGS);
        let stored = match fs::read_to_string(&path) {
            Ok(text) => {
                read_versioned(&text).map_err(|cause| format!("{}: {cause}", path.display()))?
            }
            Err(_) => serde_json::Value::Null,
        };
        let record = Record::read(&dir.local().join(RECORD)).unwrap_or_default();
        let recorded = [stored["crate"].as_str(), record.fact("crate")]
            .into_iter()
            .flatten()
            .filter(|folder| Path::new(folder).is_relative())
            .find(|folder| roots.project.join(folder).join("Cargo.toml").is_file())
            .map(str::to_owned);
        let compiled_in = inside(Path::new(hooks.manifest_dir), &roots.project);
        let sources = if is_published {
            recorded.or(compiled_in)
        } else {
            compiled_in.or(recorded)
        };
        Ok(Self {
            hooks,
            dir,
            scope,
            required: stored["required"] == true,
            sources: sources.filter(|_| scope == Scope::Project),
            binary: hooks.binary.map(str::to_owned),
            renews: false,
            relay: None,
            roots,
        })
    }

    /// This project's relay, whether or not it is installed. `None` if it cannot have one.
    pub(crate) fn to_relay(&self) -> Option<Self> {
        let Roots { project, home } = &self.roots;
        if self.scope == Scope::User || !home.is_absolute() || self.dir.is_in(home) {
            return None;
        }
        let git_dir = git::common_dir(project)?;
        let main = git_dir.parent().filter(|_| git_dir.ends_with(".git"));
        let repository = digest(&[git_dir.as_os_str().as_encoded_bytes()]);
        Some(Self {
            dir: InstallDir::new(home, &format!("{}.{repository:.8}", self.hooks.name)),
            scope: Scope::User,
            roots: self.roots.clone(),
            sources: None,
            binary: None,
            relay: Some(Relay {
                checkout: main.unwrap_or(project).to_owned(),
                git_dir,
            }),
            ..*self
        })
    }

    /// The relay, if the user has installed it.
    pub(crate) fn installed_relay(&self) -> Option<Self> {
        self.to_relay()
            .filter(|relay| relay.dir.launcher().is_file())
    }

    /// The folder from which a build's record gives the paths of its sources, with links resolved.
    pub(crate) fn source_root(&self) -> PathBuf {
        follow_links(match self.sources {
            Some(_) => &self.roots.project,
            None => Path::new(self.hooks.manifest_dir),
        })
    }

    /// Marks `record` as that of a real build of this crate and this binary.
    pub(crate) fn sign(&self, record: Record) -> Record {
        let [folder, binary] = self.signature();
        record.with("crate", folder).with("bin", binary)
    }

    fn signature(&self) -> [&str; 2] {
        let folder = self.sources.as_deref().unwrap_or(self.hooks.manifest_dir);
        [folder, self.binary.as_deref().unwrap_or(self.hooks.name)]
    }

    /// Whether `record` is that of a real build of the sources as they are now.
    pub(crate) fn is_built_by(&self, record: &Record) -> bool {
        [record.fact("crate"), record.fact("bin")] == self.signature().map(Some)
            && record.matches(&self.source_root())
    }

    pub(crate) fn settings(&self) -> Object {
        let versioned = Object::new().with("version", FORMAT);
        if let Some(relay) = &self.relay {
            return versioned.with("checkout", relay.checkout.to_string_lossy());
        }
        versioned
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
        let path = profile.layout.path(config, &self.roots, self.scope)?;
        Some(config.format.file_of(path, self.dir.owner()))
    }

    /// The config that has a host's entries for ordinary events.
    pub(crate) fn main_config(&self, profile: &Profile) -> &'static ConfigFile {
        profile.layout.config_in_use(&self.roots, self.scope)
    }

    /// Where that config is.
    pub(crate) fn config(&self, profile: &Profile) -> PathBuf {
        self.path(profile, self.main_config(profile))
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
        if cargo::find().is_none() {
            return format!("`{} {command}{global}`", self.program_without_cargo());
        }
        let place = self.sources.as_ref().map_or_else(
            || format!("the crate `{}`", self.hooks.name),
            |folder| format!("{}/", folder.trim_end_matches('/')),
        );
        format!("`cargo run -- {command}{global}` in {place}")
    }

    /// The launcher if it has a binary to run or to fetch, and else this very program.
    fn program_without_cargo(&self) -> String {
        let has_binary = self.dir.binary().is_file() || prebuilt::folder(self).is_dir();
        let launcher = self.show(&self.dir.launcher());
        if !has_binary || !self.dir.launcher().is_file() {
            env::current_exe().unwrap_or_default().display().to_string()
        } else if cfg!(windows) {
            let launcher = Path::new(&launcher).with_extension("ps1");
            format!(
                "powershell -ExecutionPolicy Bypass -File {}",
                launcher.display()
            )
        } else {
            format!("sh {launcher}")
        }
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

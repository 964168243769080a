//! A host's configuration: where it is, what an entry looks like, and what stops hooks running.

use super::{Config, ConfigEntry, EventSpec, Format};
use crate::support::fs::follow_links;
use crate::support::json::Node;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Whose config: a project's, or the user's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Project,
    User,
}

/// The folder at the top of each scope.
#[derive(Clone, Debug)]
pub(crate) struct Roots {
    pub(crate) project: PathBuf,
    pub(crate) home: PathBuf,
}

impl Roots {
    pub(crate) fn root(&self, scope: Scope) -> &Path {
        match scope {
            Scope::Project => &self.project,
            Scope::User => &self.home,
        }
    }
}

/// Where a host keeps its configs and rules, and how it starts a hook.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    /// The main config, which has the entries of all ordinary events.
    pub(crate) config: &'static ConfigFile,
    /// The host's folder in the user's home, and the variable that moves it. One in `.config` also
    /// follows `XDG_CONFIG_HOME`.
    pub(crate) user_dir: (&'static str, Option<&'static str>),
    pub(crate) shell: EntryShell,
    /// The project's root as `sh` text, for use inside double quotes.
    pub(crate) root_in_sh: &'static str,
    /// The same as a PowerShell expression, if an entry can have a command of its own for Windows.
    pub(crate) root_in_powershell: Option<&'static str>,
    pub(crate) timeout: EntryTimeout,
    pub(crate) project_rules: RuleLocation,
    /// From the user's folder.
    pub(crate) user_rules: Option<RuleLocation>,
    /// What the user must do before a project's new entries run.
    pub(crate) project_step: &'static str,
    /// The same for entries in their own config.
    pub(crate) user_step: Option<&'static str>,
}

impl Layout {
    /// The folder from which the paths of `scope` start.
    pub(crate) fn base(&self, roots: &Roots, scope: Scope) -> PathBuf {
        let (folder, variable) = self.user_dir;
        let named_by = |variable: Option<&str>| {
            let value = std::env::var_os(variable?).filter(|value| !value.is_empty());
            value.map(PathBuf::from)
        };
        match scope {
            Scope::Project => roots.project.clone(),
            Scope::User => named_by(variable).unwrap_or_else(|| {
                let home = named_by(self.config.setup.home_variable());
                match (
                    folder.strip_prefix(".config/"),
                    named_by(Some("XDG_CONFIG_HOME")),
                ) {
                    (Some(name), Some(configs)) => configs.join(name),
                    _ => home.as_ref().unwrap_or(&roots.home).join(folder),
                }
            }),
        }
    }

    /// Where `config` is. `None` if the host does not read it in `scope`.
    pub(crate) fn path(&self, config: &ConfigFile, roots: &Roots, scope: Scope) -> Option<PathBuf> {
        let name = match scope {
            Scope::Project => config.in_project?,
            Scope::User => config.in_user_dir,
        };
        Some(self.base(roots, scope).join(name))
    }

    /// The config that takes the entries of ordinary events. It is the main one, unless creating
    /// that would switch off the hooks in one of its [stand-ins](Setup::stand_ins).
    pub(crate) fn config_in_use(&self, roots: &Roots, scope: Scope) -> &'static ConfigFile {
        let path = |config| self.path(config, roots, scope).unwrap_or_default();
        let has_hooks = |config: &&'static ConfigFile| match config.format.open(&path(config)) {
            Some(found) => !found.entries.is_empty(),
            // It may have some, and choosing it gets its fault reported.
            None => path(config).exists(),
        };
        let mut stand_ins = self.config.setup.stand_ins().iter();
        let in_use = stand_ins.find(|config| !path(self.config).exists() && has_hooks(config));
        in_use.unwrap_or(self.config)
    }

    /// Every file of `scope` in the format of `config` from which the host may load hooks of `owner`.
    pub(crate) fn loaded(
        &self,
        config: &ConfigFile,
        roots: &Roots,
        scope: Scope,
        owner: &str,
    ) -> Vec<PathBuf> {
        let mut paths = config.setup.other_files(roots, scope);
        let own = self.path(config, roots, scope);
        paths.extend(own.map(|path| config.format.file_of(path, owner)));
        paths
    }
}

/// A file that `install` edits, or a folder in which it [generates](Format::Generated) one.
pub(crate) struct ConfigFile {
    /// Its path from the project's root. `None` if the host reads only the user's.
    pub(crate) in_project: Option<&'static str>,
    /// Its path from the host's folder in the user's home.
    pub(crate) in_user_dir: &'static str,
    pub(crate) format: Format,
    pub(crate) setup: &'static dyn Setup,
}

impl fmt::Debug for ConfigFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.in_user_dir)
    }
}

/// What runs an entry's command.
#[derive(Clone, Copy, Debug)]
pub(crate) enum EntryShell {
    /// This program, which reads `sh` syntax.
    Posix(&'static str),
    /// The user's own shell, which may not read it.
    Unknown,
}

/// How the timeout of an entry is chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) enum EntryTimeout {
    /// It is long enough for the event's handlers, and changes with them.
    FitsHandlers,
    /// It is always this, and handlers must fit inside it.
    Fixed(Duration),
}

/// Where a host reads instructions for the model.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RuleLocation {
    /// One file for each rule.
    Folder {
        path: &'static str,
        extension: &'static str,
        front_matter: &'static str,
    },
    /// One file for everything.
    SharedFile(&'static str),
}

/// What `install` wants one entry to say. Each config takes the parts that it has a key for.
#[derive(Debug)]
pub(crate) struct EntrySpec<'a> {
    pub(crate) event: &'a EventSpec,
    /// The name of the hook crate.
    pub(crate) owner: &'a str,
    pub(crate) scope: Scope,
    /// The line that starts the launcher. It suits `sh`, and PowerShell too if `powershell` is `None`.
    pub(crate) command: &'a str,
    /// The same for PowerShell alone.
    pub(crate) powershell: Option<&'a str>,
    /// The binary and its arguments, for a config that starts no shell.
    pub(crate) program: &'a [&'a str],
    /// The environment variables that must reach the command.
    pub(crate) variables: &'a [&'static str],
    pub(crate) timeout: Duration,
    pub(crate) fails_closed: bool,
    /// Whether the event is denied where the launcher is missing. `command` sees to that by itself.
    pub(crate) is_required: bool,
    pub(crate) max_keep_working: u32,
}

/// Something that keeps hooks from running.
#[derive(Debug)]
pub(crate) struct Finding {
    pub(crate) problem: String,
    pub(crate) fix: String,
}

impl Finding {
    pub(crate) fn new(problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            fix: fix.into(),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.problem, self.fix)
    }
}

/// What a host expects of one of its config files.
pub(crate) trait Setup: Sync {
    /// The entry, under the host's own keys.
    fn entry(&self, entry: &EntrySpec<'_>) -> Node;

    /// The matcher of the group for `event`, if it needs one. It must match everything.
    fn matcher(&self, _event: &EventSpec) -> Option<&'static str> {
        None
    }

    /// Whether the entry for `event` makes the host deny when the hook cannot even start.
    fn fails_closed(&self, _event: &EventSpec, _has_guard: bool) -> bool {
        false
    }

    /// Why the host would not load the hooks in this config.
    fn rejects(&self, _config: &Config) -> Option<Finding> {
        None
    }

    /// Other files in the same format that the host loads hooks from.
    fn other_files(&self, _roots: &Roots, _scope: Scope) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Files that the host reads only while this one is missing, in the order in which it tries them.
    fn stand_ins(&self) -> &'static [ConfigFile] {
        &[]
    }

    /// The settings that switch off the entries `ours`, in a config that loads.
    fn obstacles(&self, _roots: &Roots, _config: &Config, _ours: &[&ConfigEntry]) -> Vec<Finding> {
        Vec::new()
    }

    /// What the user has yet to trust before those entries run, if the host's records show it.
    fn untrusted(&self, _roots: &Roots, _config: &Config, _ours: &[&ConfigEntry]) -> Vec<Finding> {
        Vec::new()
    }

    /// What the host complains of in or beside this config, although it runs the hooks.
    fn complaint(&self, _config: &Config) -> Option<Finding> {
        None
    }

    /// The file that the host reads instead of `rule_file`, if there is one.
    fn overriding_rules(&self, _rule_file: &Path) -> Option<PathBuf> {
        None
    }

    /// The file that the host reads only while `rule_file` is missing, if it has such a fallback.
    fn rules_fallback(&self, _rule_file: &Path) -> Option<PathBuf> {
        None
    }

    /// The names of the host's programs, if they are not just its id.
    fn programs(&self) -> Option<&'static [&'static str]> {
        None
    }

    /// Whether the host may give an entry's command to `cmd.exe` on Windows.
    fn may_use_cmd(&self) -> bool {
        false
    }

    /// The variable that the host prefers to the user's home when it looks for its folder.
    fn home_variable(&self) -> Option<&'static str> {
        None
    }

    /// The line that `entry` has for PowerShell alone, if the config has a key for one.
    fn powershell_line<'a>(&self, _entry: &'a ConfigEntry) -> Option<&'a str> {
        None
    }

    /// Whether the host skips a changed entry until each user has reviewed it.
    fn reviews_entries(&self) -> bool {
        false
    }

    /// Whether an agent that is started in a subfolder loads the config at the project's root.
    fn is_loaded_from_subfolders(&self) -> bool {
        true
    }

    /// What follows for other programs' entries when they move up because ours were removed.
    fn effect_of_moving(&self) -> Option<&'static str> {
        None
    }

    /// Whether this process shows that it was started by an imported config in `users_folder`,
    /// and not by a project's.
    fn was_started_from(&self, _users_folder: &Path) -> bool {
        false
    }
}

/// A finding unless the nearest folder around `project` that `decision` knows is trusted.
pub(super) fn untrusted_folder(
    project: &Path,
    decision: impl Fn(&Path) -> Option<bool>,
) -> Option<Finding> {
    let is_trusted = follow_links(project).ancestors().find_map(decision);
    (is_trusted != Some(true)).then(|| {
        Finding::new(
            "the project is not trusted, so its hooks are skipped",
            "start the agent here, and trust the folder when it asks",
        )
    })
}

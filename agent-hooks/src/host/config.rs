//! The formats of hosts' configs, and how to find the entries in each.
//!
//! `install::format` has the other direction: bringing a text to the entries that are wanted.

use super::{Finding, SHIM_VERSION};
use crate::support::json::JsonFile;
use crate::support::json::file::BOM;
use crate::support::toml;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

/// How the line starts that says whose shim a file is. A JSON object follows.
pub(crate) const SHIM_MARK: &str = "// agent-hooks: ";

/// How a config file holds its hooks.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Format {
    Json(JsonFormat),
    /// One top-level TOML key, named after the event, with a program and its arguments. It holds
    /// one hook at most, and the payload is passed as a last argument.
    TomlProgram {
        key: &'static str,
    },
    /// A TOML array of tables named `hooks`. Each has a `command`, and its event under this key.
    TomlTables {
        event_key: &'static str,
    },
    /// A folder of JavaScript files, in which each crate gets one of its own: a shim. The template
    /// has `@INSTALLED@` where the entries go.
    Generated {
        template: &'static str,
    },
}

/// A JSON object with an array for each event.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JsonFormat {
    /// The key of the object that has the events. `None` if they are at the top.
    pub(crate) events_key: Option<&'static str>,
    pub(crate) nesting: Nesting,
    /// The `version` that the file must state.
    pub(crate) version: Option<u32>,
    /// The keys under which an entry may have its command.
    pub(crate) command_keys: &'static [&'static str],
}

/// What an event's array holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nesting {
    Entries,
    /// Groups, each with its entries under `hooks`.
    Groups,
}

/// One config file, as its host would read it.
#[derive(Debug)]
pub(crate) struct Config {
    pub(crate) path: PathBuf,
    /// The whole file if it is JSON, and `null` otherwise.
    pub(crate) json: JsonFile,
    pub(crate) entries: Vec<ConfigEntry>,
}

/// One hook in a config, whoever put it there.
#[derive(Clone, Debug, Default)]
pub(crate) struct ConfigEntry {
    /// The event, as the config spells it.
    pub(crate) event: String,
    pub(crate) command: Option<EntryCommand>,
    /// The matcher that applies to it, which a broken config may have in any type.
    pub(crate) matcher: Option<Value>,
    /// Whether it chooses the folder in which it runs.
    pub(crate) has_own_cwd: bool,
    /// Whether it is nested as the format says. Hosts may skip one that is not.
    pub(crate) is_well_placed: bool,
    /// Its place, or its group's, among those of its event.
    pub(crate) index: usize,
    /// Its place in its group, if it is in one.
    pub(crate) in_group: Option<usize>,
    /// All that it says, under the host's own keys.
    pub(crate) fields: Value,
}

/// What an entry starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum EntryCommand {
    /// A line for a shell.
    Line(String),
    /// A program and its arguments.
    Program(Vec<String>),
    /// The launcher of the crate `owner`, which a shim starts by itself.
    Launcher { owner: String, host: String },
}

impl EntryCommand {
    fn line(value: &Value) -> Option<Self> {
        Some(Self::Line(value.as_str()?.to_owned()))
    }
}

impl Format {
    /// Reads `text`, which is the file at `path`. The error gives the line and the cause.
    pub(crate) fn parse(self, path: &Path, text: &str) -> Result<Config, String> {
        let (entries, json) = match self {
            Self::Json(format) => {
                let json = JsonFile::parse(text)?;
                (format.entries(&json.value), json)
            }
            Self::TomlProgram { key } => {
                let entry = toml::parse(text)?.get(key).map(|item| ConfigEntry {
                    event: key.to_owned(),
                    command: Some(EntryCommand::Program(toml::strings(item))),
                    is_well_placed: true,
                    ..ConfigEntry::default()
                });
                (Vec::from_iter(entry), JsonFile::default())
            }
            Self::TomlTables { event_key } => {
                let tables = toml::parse(text)?.get("hooks").map(toml::to_json);
                let tables = tables.iter().filter_map(Value::as_array).flatten();
                let entry = |(index, fields): (usize, &Value)| ConfigEntry {
                    event: fields[event_key].as_str().unwrap_or_default().to_owned(),
                    command: EntryCommand::line(&fields["command"]),
                    is_well_placed: true,
                    index,
                    fields: fields.clone(),
                    ..ConfigEntry::default()
                };
                (tables.enumerate().map(entry).collect(), JsonFile::default())
            }
            Self::Generated { .. } => (shim_entries(text)?, JsonFile::default()),
        };
        Ok(Config {
            path: path.to_owned(),
            json,
            entries,
        })
    }

    /// `None` if the file is absent or cannot be parsed.
    pub(crate) fn open(self, path: &Path) -> Option<Config> {
        self.parse(path, &fs::read_to_string(path).ok()?).ok()
    }

    /// Whether its entries go through a launcher.
    pub(crate) fn uses_launcher(self) -> bool {
        !matches!(self, Self::TomlProgram { .. })
    }

    /// The file that has the entries of the crate `owner`, for a config at `path`.
    pub(crate) fn file_of(self, path: PathBuf, owner: &str) -> PathBuf {
        match self {
            Self::Generated { .. } => path.join(format!("agent-hooks-{owner}.js")),
            _ => path,
        }
    }
}

/// A file that is no shim has none.
fn shim_entries(text: &str) -> Result<Vec<ConfigEntry>, String> {
    let mut lines = text.trim_start_matches(BOM).lines();
    let Some(json) = lines.find_map(|line| line.strip_prefix(SHIM_MARK)) else {
        return Ok(Vec::new());
    };
    let mark: Value = serde_json::from_str(json)
        .map_err(|_| "the line that says whose file it is has been changed; remove the file")?;
    if mark["version"] != SHIM_VERSION {
        return Err(format!(
            "it has format version {}, and this program reads {SHIM_VERSION}; update agent-hooks",
            mark["version"]
        ));
    }
    let text_of = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let entry = |event| ConfigEntry {
        event: text_of(event),
        command: Some(EntryCommand::Launcher {
            owner: text_of(&mark["owner"]),
            host: text_of(&mark["host"]),
        }),
        is_well_placed: true,
        ..ConfigEntry::default()
    };
    Ok(mark["events"]
        .as_array()
        .into_iter()
        .flatten()
        .map(entry)
        .collect())
}

impl JsonFormat {
    /// Claude Code's shape, which most hosts copy.
    pub(crate) const GROUPS: Self = Self {
        events_key: Some("hooks"),
        nesting: Nesting::Groups,
        version: None,
        command_keys: &["command"],
    };

    /// The part of `config` that has the events.
    pub(crate) fn events(self, config: &Value) -> &Value {
        self.events_key.map_or(config, |key| &config[key])
    }

    /// Every entry in `config`, whether it stands alone or in a group.
    pub(crate) fn entries(self, config: &Value) -> Vec<ConfigEntry> {
        let mut found = Vec::new();
        for (event, items) in self.events(config).as_object().into_iter().flatten() {
            for (index, item) in items.as_array().into_iter().flatten().enumerate() {
                let entry = |in_group: Option<usize>, fields: &Value| ConfigEntry {
                    event: event.clone(),
                    command: self.command(fields),
                    matcher: item.get("matcher").cloned(),
                    has_own_cwd: fields.get("cwd").is_some(),
                    is_well_placed: in_group.is_some() == (self.nesting == Nesting::Groups),
                    index,
                    in_group,
                    fields: fields.clone(),
                };
                match item["hooks"].as_array() {
                    Some(group) => {
                        let members = group.iter().enumerate();
                        found.extend(members.map(|(at, fields)| entry(Some(at), fields)));
                    }
                    None => found.push(entry(None, item)),
                }
            }
        }
        found
    }

    fn command(self, fields: &Value) -> Option<EntryCommand> {
        let mut keys = self.command_keys.iter();
        keys.find_map(|key| EntryCommand::line(&fields[key]))
    }
}

impl ConfigEntry {
    /// Its command, if that is a line for a shell.
    pub(crate) fn line(&self) -> Option<&str> {
        match &self.command {
            Some(EntryCommand::Line(line)) => Some(line),
            _ => None,
        }
    }

    /// Whether it has a `timeout` that is not a positive number.
    pub(super) fn has_bad_timeout(&self) -> bool {
        let timeout = self.fields.get("timeout");
        timeout.is_some_and(|timeout| timeout.as_f64().is_none_or(|length| length <= 0.0))
    }
}

/// Checks that adapters choose from, for what makes their host reject a config.
impl Config {
    pub(super) fn no_comments(&self) -> Option<Finding> {
        let finding = || Finding::new("it has comments", "remove them");
        self.json.has_comments.then(finding)
    }

    pub(super) fn no_bom(&self) -> Option<Finding> {
        self.json.has_bom.then(|| {
            Finding::new(
                "it starts with a byte order mark",
                "save it as UTF-8 without one",
            )
        })
    }

    /// The first entry in which `fault` finds something wrong.
    pub(super) fn bad_entry(
        &self,
        fault: impl Fn(&ConfigEntry) -> Option<&'static str>,
    ) -> Option<Finding> {
        self.entries.iter().find_map(|entry| {
            let (event, index, fault) = (&entry.event, entry.index, fault(entry)?);
            let problem = format!("`hooks.{event}[{index}]` {fault}");
            Some(Finding::new(problem, "correct or remove that entry"))
        })
    }
}

/// A finding if the first of the JSON `files` that has the flag `key` sets it.
pub(super) fn switched_off(files: impl IntoIterator<Item = PathBuf>, key: &str) -> Option<Finding> {
    let flag = |path: PathBuf| Some((JsonFile::open(&path)?.value[key].as_bool()?, path));
    let (is_off, path) = files.into_iter().find_map(flag)?;
    is_off.then(|| {
        Finding::new(
            format!("`{key}` in {} switches hooks off", path.display()),
            "remove that setting",
        )
    })
}

//! Values that people can change without a rebuild.

use super::State;
use crate::event::Event;
use crate::support::text::{digest, line_at, printable};
use serde::de::DeserializeOwned;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{any, env, fs, io};
use toml_edit::de::Deserializer;
use toml_edit::{Document, DocumentMut, Table, TableLike};

const FOLDER: &str = ".agent-hooks";
const FILE: &str = "settings.toml";

impl Event {
    /// This crate's settings, from `.agent-hooks/<package>/settings.toml` in the project.
    ///
    /// The same path in the user's home overrides it key by key. With neither file, the result is
    /// `T::default()`. A global installation reads only the user's file, and a
    /// [test](crate::testing) only the project's.
    ///
    /// If a file has a mistake, its last good version is used, or else it is skipped. The user is
    /// told the file and the line, once in a session.
    ///
    /// ```
    /// #[derive(Default, serde::Deserialize)]
    /// #[serde(default, deny_unknown_fields)]
    /// struct Settings {
    ///     frozen: Vec<String>,
    /// }
    ///
    /// # fn example(call: &agent_hooks::PreToolUse) {
    /// let Settings { frozen } = call.settings();
    /// # }
    /// ```
    #[must_use]
    pub fn settings<T: Default + DeserializeOwned>(&self) -> T {
        let mut settings = Settings::default();
        for file in self.settings_files() {
            settings = self.add_file(settings, &file);
        }
        settings.value
    }

    /// Later files override earlier ones.
    fn settings_files(&self) -> Vec<PathBuf> {
        let file_in = |root: &Path| root.join(FOLDER).join(self.origin().owner).join(FILE);
        if self.origin().state_dir.is_some() {
            return vec![file_in(self.project_root())];
        }
        // The agent can leave the project, or enter a repository inside it. An installed program
        // stays where it is, which for a global installation is the home.
        let program = env::current_exe().unwrap_or_default();
        let installed = program.ancestors().find(|above| above.ends_with(FOLDER));
        let root = installed.and_then(Path::parent);
        let mut files = vec![file_in(root.unwrap_or_else(|| self.project_root()))];
        files.extend(env::home_dir().map(|home| file_in(&home)));
        files.dedup();
        files
    }

    fn add_file<T: DeserializeOwned>(&self, base: Settings<T>, file: &Path) -> Settings<T> {
        // A text that is good for one handler's type may not be for another's.
        let name = digest(&[
            file.as_os_str().as_encoded_bytes(),
            any::type_name::<T>().as_bytes(),
        ]);
        let saved = State::<Option<String>>::outside_sessions(self.state_root(), "settings", &name);
        let last_good = saved.get().unwrap_or_default();
        let current = read(file).and_then(|text| {
            let settings = text.as_deref().map(|text| base.overlaid(text));
            Ok((settings.transpose()?, text))
        });
        match current {
            Ok((settings, text)) => {
                if text != last_good {
                    // The copy is only a fallback, and its absence is reported if it is needed.
                    let _ = saved.update(|copy| *copy = text);
                }
                settings.unwrap_or(base)
            }
            Err(problem) => {
                let fallback = last_good.and_then(|text| base.overlaid(&text).ok());
                let instead = match fallback {
                    Some(_) => "its last good version is used",
                    None => "it is ignored",
                };
                let file = file.display();
                self.notify(printable(&format!(
                    "{file}: {problem}. Until that is mended, {instead}"
                )));
                fallback.unwrap_or(base)
            }
        }
    }

    /// Whether the user has yet to be told this in the session. In doubt, they are told again.
    pub(crate) fn is_news(&self, notice: &str) -> bool {
        self.once(&format!("notice: {notice}")).unwrap_or(true)
    }
}

/// `None` if there is no such file.
fn read(file: &Path) -> Result<Option<String>, String> {
    match fs::read_to_string(file) {
        // The parser would keep carriage returns inside a multi-line string.
        Ok(text) => Ok(Some(text.replace("\r\n", "\n"))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => {
            Err("it is not saved as UTF-8".to_owned())
        }
        Err(error) => Err(error.to_string()),
    }
}

/// The files that have been read so far, merged.
#[derive(Default)]
struct Settings<T> {
    table: Table,
    value: T,
}

impl<T: DeserializeOwned> Settings<T> {
    /// The error gives the line in `text`, and the cause.
    fn overlaid(&self, text: &str) -> Result<Self, String> {
        let problem = |span: Option<Range<usize>>, cause: &str| {
            let offset = span.map_or(0, |span| span.start.min(text.len()));
            format!(
                "line {}: {}",
                line_at(text.as_bytes(), offset),
                cause.trim()
            )
        };
        let mut table = Document::parse(text)
            .map_err(|error| problem(error.span(), error.message()))?
            .into_table();
        fill_gaps(&mut table, &self.table);
        let value = T::deserialize(Deserializer::from(DocumentMut::from(table.clone())))
            .map_err(|error| problem(error.span(), error.message()))?;
        Ok(Self { table, value })
    }
}

/// Adds the keys of `base` that `table` lacks, at every depth.
fn fill_gaps(table: &mut dyn TableLike, base: &dyn TableLike) {
    for (key, fallback) in base.iter() {
        let Some(item) = table.get_mut(key) else {
            table.insert(key, fallback.clone());
            continue;
        };
        if let (Some(inner), Some(base)) = (item.as_table_like_mut(), fallback.as_table_like()) {
            fill_gaps(inner, base);
        }
    }
}

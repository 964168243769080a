//! What a binary was built from: each source file, with a digest of its content.
//!
//! A record stands beside every published or stored binary, and a prebuilt binary's lock is one
//! too. The launchers read it with `sed`, so each line is a key, a space and a value.

use crate::install::Result;
use crate::support::fs::replace;
use crate::support::json::file::BOM;
use crate::support::text::digest;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::{fs, io};

const VERSION: &str = "1";
/// Stands for the digest of a file that would change the build if it existed.
const ABSENT: &str = "absent";
/// Stands for the digest of a file whose content at the time of the build is not known.
const UNKNOWN: &str = "unknown";

#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    /// Every line but the version and the inputs, by its key.
    facts: BTreeMap<String, String>,
    /// The digest of each file, by its path from the root. One outside the root has its whole path.
    inputs: BTreeMap<String, String>,
}

impl Record {
    /// Records `files` as they are now. `root` and the files must have their links resolved.
    pub(super) fn of(root: &Path, files: &[PathBuf]) -> Self {
        let input = |file: &PathBuf| {
            let name = file.strip_prefix(root).unwrap_or(file).to_str()?;
            let is_plain = cfg!(windows) && !Path::new(name).is_absolute();
            let name = if is_plain {
                name.replace('\\', "/")
            } else {
                name.to_owned()
            };
            Some((name, content(file)))
        };
        Self {
            facts: BTreeMap::new(),
            inputs: files.iter().filter_map(input).collect(),
        }
        .with_digest()
    }

    /// Sets `sources`. Folders are left out of it, so that it is the same from any root.
    fn with_digest(mut self) -> Self {
        let present = self.inputs.iter().filter(|(_, content)| *content != ABSENT);
        let mut parts: Vec<_> = present
            .map(|(path, content)| [path.rsplit(['/', '\\']).next().unwrap_or(path), content])
            .collect();
        parts.sort_unstable();
        let parts: Vec<_> = parts.iter().flatten().map(|part| part.as_bytes()).collect();
        if !parts.is_empty() {
            let sources = digest(&parts);
            self.facts.insert("sources".to_owned(), sources);
        }
        self
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let failed = |cause: &dyn Display| format!("{}: {cause}", path.display());
        let text = fs::read_to_string(path).map_err(|error| failed(&error))?;
        let mut record = Self::default();
        for line in text
            .trim_start_matches(BOM)
            .lines()
            .filter(|line| !line.is_empty())
        {
            let (key, value) = line.split_once(' ').unwrap_or((line, ""));
            match (key, value.split_once(' ')) {
                ("input", Some((content, file))) => {
                    record.inputs.insert(file.into(), content.into())
                }
                _ if key.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
                    record.facts.insert(key.into(), value.into())
                }
                _ => {
                    return Err(failed(&format!(
                        "`{line}` is not a line of a lock; run `prebuild` again"
                    )));
                }
            };
        }
        match record.facts.remove("version").as_deref() {
            Some(VERSION) => Ok(record),
            Some(other) => Err(failed(&format!(
                "it has format version {other}, and this program reads {VERSION}; update agent-hooks"
            ))),
            None => Err(failed(&"it has no version")),
        }
    }

    pub(crate) fn save(&self, path: &Path) -> io::Result<()> {
        replace(path, self.to_string().as_bytes(), None)
    }

    pub(crate) fn fact(&self, key: &str) -> Option<&str> {
        self.facts.get(key).map(String::as_str)
    }

    pub(crate) fn with(mut self, key: &str, value: &str) -> Self {
        self.facts.insert(key.to_owned(), value.to_owned());
        self
    }

    /// The inputs whose content under `root` is not the recorded one.
    pub(crate) fn changed(&self, root: &Path) -> impl Iterator<Item = &str> {
        let inputs = self.inputs.iter();
        inputs
            .filter(move |(path, recorded)| content(&root.join(path)) != **recorded)
            .map(|(path, _)| path.as_str())
    }

    pub(crate) fn matches(&self, root: &Path) -> bool {
        !self.inputs.is_empty() && self.changed(root).next().is_none()
    }

    /// Makes the inputs that pass `test` match no content at all.
    pub(super) fn doubting(mut self, test: impl Fn(&str) -> bool) -> Self {
        for (_, content) in self.inputs.iter_mut().filter(|(path, _)| test(path)) {
            UNKNOWN.clone_into(content);
        }
        self.with_digest()
    }

    /// The same without the files outside the root, which differ between machines, and their number.
    pub(crate) fn portable(mut self) -> (Self, usize) {
        let all = self.inputs.len();
        self.inputs.retain(|path, _| !Path::new(path).is_absolute());
        let outside = all - self.inputs.len();
        (self.with_digest(), outside)
    }
}

impl Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "version {VERSION}")?;
        for (key, value) in &self.facts {
            writeln!(f, "{key} {value}")?;
        }
        let mut inputs = self.inputs.iter();
        inputs.try_for_each(|(path, content)| writeln!(f, "input {content} {path}"))
    }
}

/// The digest of a file, or of all that is in a folder, which a build script may ask cargo to watch.
fn content(path: &Path) -> String {
    if let Ok(children) = path.read_dir() {
        let describe = |child: fs::DirEntry| {
            format!("{} {}", child.file_name().display(), content(&child.path()))
        };
        let mut children: Vec<_> = children.flatten().map(describe).collect();
        children.sort();
        return digest(&[children.join("\n").as_bytes()]);
    }
    let Ok(bytes) = fs::read(path) else {
        return ABSENT.to_owned();
    };
    // Git may check a text file out with either line end.
    match str::from_utf8(&bytes) {
        Ok(text) => digest(&[text.replace("\r\n", "\n").as_bytes()]),
        Err(_) => digest(&[&bytes]),
    }
}

//! A set of changes to files, worked out in memory and then written together.

use super::ledger::{self, Additions, Ledger};
use super::lock::Lock;
use super::prebuilt;
use crate::install::Result;
use crate::install::installation::Installation;
use crate::runtime::installed::FOLDER;
use crate::support::fs::{Staged, follow_links, remove_temporaries};
use crate::support::platform::without_signals;
use crate::support::text::{line_at, newline_of};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub(crate) struct Changes<'a> {
    installation: &'a Installation<'a>,
    files: Vec<File>,
    ledger: Ledger,
    /// The folders that we made and that the changes leave empty, each before its parent.
    emptied: Vec<PathBuf>,
    pub(super) lock: Option<Lock>,
}

struct File {
    path: PathBuf,
    /// The path with links followed. Writing there keeps a link a link, and two paths may share it.
    real: PathBuf,
    before: Option<String>,
    after: Option<String>,
}

impl<'a> Changes<'a> {
    pub(crate) fn new(installation: &'a Installation<'a>) -> Result<Self> {
        let mut changes = Self {
            installation,
            files: Vec::new(),
            ledger: Ledger::default(),
            emptied: Vec::new(),
            lock: None,
        };
        let path = changes.ledger_path();
        if let Some(text) = changes.read(&path)? {
            changes.ledger = Ledger::parse(&text)
                .map_err(|cause| format!("{}: {cause}", installation.show(&path)))?;
        }
        Ok(changes)
    }

    fn ledger_path(&self) -> PathBuf {
        self.installation.dir.root.join(FOLDER).join(ledger::FILE)
    }

    fn file(&mut self, path: &Path) -> Result<&mut File> {
        let real = follow_links(path);
        let known = self.files.iter().position(|file| file.real == real);
        if known.is_none() {
            let before = match fs::read(&real) {
                Ok(bytes) => Some(String::from_utf8(bytes).map_err(|error| {
                    let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
                    format!(
                        "{}: line {line}: it is not UTF-8",
                        self.installation.show(path)
                    )
                })?),
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                Err(error) => return Err(format!("{}: {error}", self.installation.show(path))),
            };
            self.files.push(File {
                path: path.to_owned(),
                real,
                after: before.clone(),
                before,
            });
        }
        let last = self.files.len() - 1;
        Ok(&mut self.files[known.unwrap_or(last)])
    }

    /// The file as the changes so far leave it.
    pub(crate) fn read(&mut self, path: &Path) -> Result<Option<String>> {
        Ok(self.file(path)?.after.clone())
    }

    /// Writes or removes a file that is wholly ours.
    pub(crate) fn set(&mut self, path: &Path, text: Option<String>) -> Result<()> {
        self.file(path)?.after = text;
        Ok(())
    }

    /// Has `edit` change a file that may be the user's. One that is absent starts empty, and one
    /// that ends empty is removed if we made it.
    pub(super) fn edit(
        &mut self,
        path: &Path,
        edit: impl FnOnce(&str, &mut Additions) -> Result<String>,
    ) -> Result<()> {
        let before = self.read(path)?;
        let key = self.key(&follow_links(path));
        let mut record = self
            .ledger
            .0
            .get(&key)
            .filter(|_| before.is_some())
            .cloned()
            .unwrap_or_default();
        record.made |= before.is_none();
        let after = edit(before.as_deref().unwrap_or_default(), &mut record)
            .map_err(|cause| format!("{}: {cause}", self.installation.show(path)))?;
        if after.is_empty() && record.made {
            self.ledger.0.remove(&key);
            return self.set(path, None);
        }
        self.ledger.0.insert(key, record);
        for folder in path
            .ancestors()
            .skip(1)
            .take_while(|folder| !folder.exists())
        {
            self.ledger.0.insert(
                self.key(folder),
                Additions {
                    made: true,
                    ..Additions::default()
                },
            );
        }
        self.set(path, Some(after))
    }

    /// The ledger's key for a path. A file outside the root is listed under the link to it.
    fn key(&self, path: &Path) -> String {
        let root = &self.installation.dir.root;
        let link = self
            .files
            .iter()
            .find(|file| file.real == path)
            .map_or(path, |file| &file.path);
        let inside = path
            .strip_prefix(follow_links(root))
            .or_else(|_| link.strip_prefix(root));
        inside.unwrap_or(path).to_string_lossy().replace('\\', "/")
    }

    fn changed(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.before != file.after)
    }

    pub(crate) fn is_changed(&self, path: &Path) -> bool {
        let real = follow_links(path);
        self.changed().any(|file| file.real == real)
    }

    /// The files that would change, as the user should see them.
    pub(crate) fn names(&self) -> Vec<String> {
        self.changed()
            .map(|file| self.installation.show(&file.path))
            .collect()
    }

    /// What would happen to each of those files, with its name.
    pub(crate) fn summary(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.changed().map(|file| {
            let action = match (&file.before, &file.after) {
                (None, _) => "created",
                (_, None) => "removed",
                _ => "changed",
            };
            (action, self.installation.show(&file.path))
        })
    }

    /// All the changes as a unified diff.
    pub(crate) fn diff(&self) -> String {
        let of_file = |file: &File| {
            let name = |text: &Option<String>| match text {
                Some(_) => self.installation.show(&file.path),
                None => "/dev/null".to_owned(),
            };
            let [before, after] =
                [&file.before, &file.after].map(|text| text.as_deref().unwrap_or_default());
            diffy::DiffOptions::new()
                .set_original_filename(name(&file.before))
                .set_modified_filename(name(&file.after))
                .create_patch(before, after)
                .to_string()
        };
        self.changed().map(of_file).collect()
    }

    /// Adds the ledger's own change, which follows from all the others.
    pub(crate) fn settle(&mut self) -> Result<()> {
        // Deepest first, so that a folder is empty by the time its parent is looked at.
        let records = self.ledger.0.iter().rev();
        let made = records.filter(|(_, record)| record.made);
        for key in made.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            let folder = self.installation.dir.root.join(&key);
            if self.is_emptied(&folder) {
                self.ledger.0.remove(&key);
                self.emptied.push(folder);
            }
        }
        // Git may have checked it out with other line ends.
        let path = self.ledger_path();
        let newline = newline_of(&self.read(&path)?.unwrap_or_default());
        self.set(
            &path,
            self.ledger.text().map(|text| text.replace('\n', newline)),
        )
    }

    /// Writes the changes. No file is replaced until every one has been staged.
    pub(crate) fn apply(mut self) -> Result<()> {
        // Only SIGKILL or a power cut can have left these, and the lock shows that nobody needs them.
        if self.lock.is_some() {
            let folders = self.files.iter().filter_map(|file| file.real.parent());
            folders.for_each(remove_temporaries);
        }
        self.settle()?;
        without_signals(|| self.write_and_tidy())
    }

    fn write_and_tidy(mut self) -> Result<()> {
        let mut new_folders = Vec::new();
        let written = self.write(&mut new_folders);
        if written.is_err() {
            self.emptied = new_folders;
        }
        // A folder that has something in it stays.
        for folder in self.emptied.into_iter().chain([
            prebuilt::folder(self.installation),
            self.installation.dir.folder(),
            self.installation.dir.root.join(FOLDER),
        ]) {
            let _ = fs::remove_dir(folder);
        }
        written
    }

    /// Lists the folders that it makes, each before its parent.
    fn write(&self, new_folders: &mut Vec<PathBuf>) -> Result<()> {
        let failed =
            |file: &File, error| format!("{}: {error}", self.installation.show(&file.path));
        let mut staged = Vec::new();
        for file in self.changed() {
            let stage = |text: &String| {
                let folder = file.real.parent().unwrap_or(&file.real);
                let absent = folder.ancestors().take_while(|folder| !folder.exists());
                new_folders.splice(..0, absent.map(Path::to_owned));
                fs::create_dir_all(folder)?;
                Staged::edit(&file.real, text.as_bytes())
            };
            let new = file.after.as_ref().map(stage).transpose();
            staged.push((file, new.map_err(|error| failed(file, error))?));
        }
        staged.into_iter().try_for_each(|(file, new)| {
            new.map_or_else(|| fs::remove_file(&file.real), Staged::commit)
                .map_err(|error| failed(file, error))
        })
    }

    fn is_emptied(&self, folder: &Path) -> bool {
        let goes = |path: PathBuf| {
            self.emptied.contains(&path)
                || self
                    .changed()
                    .any(|file| file.path == path && file.after.is_none())
        };
        let is_filled = self
            .changed()
            .any(|file| file.after.is_some() && file.path.starts_with(folder));
        !is_filled
            && fs::read_dir(folder).is_ok_and(|mut children| {
                children.all(|child| child.is_ok_and(|child| goes(child.path())))
            })
    }
}

//! Values that last for a session.

use crate::event::Event;
use crate::support::fs::{replace, with_path};
use crate::support::platform::create_private_dir;
use crate::support::text::digest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

const FORMAT: u64 = 1;
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);

/// A value that one session's hook calls share. See [`Event::state`].
#[derive(Debug)]
pub struct State<T> {
    root: PathBuf,
    file: PathBuf,
    value: PhantomData<fn() -> T>,
}

impl Event {
    /// The value that this crate keeps under `key` for this session. It starts as `T::default()`.
    ///
    /// It is stored outside the work tree, for the user alone, and deleted after 30 days without a
    /// change to the session's state.
    ///
    /// ```
    /// # fn example(call: &agent_hooks::PostToolUse) -> std::io::Result<()> {
    /// let edits = call.state::<u32>("edits").update(|count| {
    ///     *count += 1;
    ///     *count
    /// })?;
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn state<T: Default + Serialize + DeserializeOwned>(&self, key: &str) -> State<T> {
        self.state_in(&["state", self.origin().owner, key])
    }

    /// True the first time that it is called with `key` in this session, even among parallel calls.
    ///
    /// # Errors
    ///
    /// If the state cannot be read or written.
    pub fn once(&self, key: &str) -> io::Result<bool> {
        self.state_in(&["once", self.origin().owner, key])
            .update(|done: &mut bool| !std::mem::replace(done, true))
    }

    /// Ids and keys are hashed, so that none of their text becomes a path.
    pub(crate) fn state_in<T>(&self, key: &[&str]) -> State<T> {
        let root = self.state_root();
        let session = if self.session_id().is_empty() {
            &self.project().root
        } else {
            self.session_id()
        };
        let folder = digest(&[self.host().id().as_bytes(), session.as_bytes()]);
        let name = digest(&key.iter().map(|part| part.as_bytes()).collect::<Vec<_>>());
        State {
            file: root.join("sessions").join(folder).join(name + ".json"),
            root,
            value: PhantomData,
        }
    }
}

impl<T: Default + Serialize + DeserializeOwned> State<T> {
    /// The value as it is now.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or does not hold a `T`.
    pub fn get(&self) -> io::Result<T> {
        let parse = |stored| serde_json::from_value(stored).map_err(io::Error::from);
        with_path(
            &self.file,
            load(&self.file).and_then(|stored| stored.map_or_else(|| Ok(T::default()), parse)),
        )
    }

    /// Changes the value and saves it. Other processes wait, so no update is lost.
    ///
    /// Do not update the same key from inside `change`: it would wait for itself.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or written, or does not hold a `T`. It is then left as it was.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> io::Result<R> {
        let _lock = with_path(&self.root, lock(&self.root, &self.file))?;
        let mut value = self.get()?;
        let result = change(&mut value);
        let stored = json!({ "version": FORMAT, "value": serde_json::to_value(&value)? });
        with_path(
            &self.file,
            replace(&self.file, stored.to_string().as_bytes(), Some(0o600)),
        )?;
        Ok(result)
    }
}

fn load(file: &Path) -> io::Result<Option<Value>> {
    let mut stored: Value = match fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        bytes => serde_json::from_slice(&bytes?)?,
    };
    if stored["version"] != FORMAT {
        let problem = format!(
            "it has format version {}, and this program reads {FORMAT}",
            stored["version"]
        );
        return Err(io::Error::new(io::ErrorKind::InvalidData, problem));
    }
    Ok(Some(stored["value"].take()))
}

/// The lock is a file of its own, because saving replaces the other.
fn lock(root: &Path, file: &Path) -> io::Result<fs::File> {
    let session = file.parent().unwrap_or(root);
    create_private_dir(root)?;
    if !session.exists() {
        expire(&root.join("sessions"));
        create_private_dir(session)?;
    }
    let lock = fs::File::create(file.with_extension("lock"))?;
    lock.lock()?;
    Ok(lock)
}

fn expire(sessions: &Path) {
    for session in fs::read_dir(sessions).into_iter().flatten().flatten() {
        let age = session
            .metadata()
            .and_then(|found| found.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        let is_ours = session.file_name().to_str().is_some_and(|name| {
            name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
        });
        if is_ours && age.is_some_and(|age| age > KEPT_FOR) {
            // Another process may be sweeping too, and the next new session tries again.
            let _ = fs::remove_dir_all(session.path());
        }
    }
}

//! Values that last for a session.

mod expiry;
mod finite;

use crate::event::Event;
use crate::support::fs::{create_locked, replace, with_path};
use crate::support::platform::create_private_dir;
use crate::support::text::digest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::{fs, io};

const FORMAT: u64 = 1;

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

impl<T> State<T> {
    /// The state that another process has in this [`file`](Self::file).
    pub(crate) fn at(file: &Path) -> Self {
        Self {
            // The file is in `sessions/ID/`.
            root: file.ancestors().nth(3).unwrap_or(file).to_owned(),
            file: file.to_owned(),
            value: PhantomData,
        }
    }

    /// A value that all sessions share, and that does not expire.
    pub(super) fn outside_sessions(root: PathBuf, folder: &str, name: &str) -> Self {
        Self {
            file: root.join(folder).join(format!("{name}.json")),
            root,
            value: PhantomData,
        }
    }

    pub(crate) fn file(&self) -> &Path {
        &self.file
    }

    /// Windows cannot replace a file that is being read, so there each read and each save holds a
    /// lock. It is not the lock of [`update`](Self::update), which a reader must not wait for.
    fn in_turn<R>(&self, access: impl FnOnce() -> io::Result<R>) -> io::Result<R> {
        let turn = || create_locked(&self.file.with_extension("turn"));
        let _turn = cfg!(windows).then(turn).transpose()?;
        access()
    }
}

impl<T: Default + Serialize + DeserializeOwned> State<T> {
    /// The value as it is now.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or does not hold a `T`.
    pub fn get(&self) -> io::Result<T> {
        let value = match self.in_turn(|| fs::read(&self.file)) {
            Ok(bytes) => decode(&bytes).map_err(|error| {
                let problem = format!("{error}. Delete that file to reset the value");
                io::Error::new(error.kind(), problem)
            }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
            Err(error) => Err(error),
        };
        with_path(&self.file, value)
    }

    /// Changes the value and saves it. Other processes wait, so no update is lost.
    ///
    /// Do not update the same key from inside `change`: it would wait for itself.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or written, or does not hold a `T`, or if the new value could
    /// not be read back, as with a NaN. The file is then left as it was.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> io::Result<R> {
        let _lock = with_path(&self.root, lock(&self.root, &self.file))?;
        let mut value = self.get()?;
        let result = change(&mut value);
        let text = encode(&value).map_err(|error| {
            let problem = format!("the state was not saved, as it could not be read back: {error}");
            io::Error::new(io::ErrorKind::InvalidData, problem)
        })?;
        let saved = self.in_turn(|| replace(&self.file, text.as_bytes(), Some(0o600)));
        with_path(&self.file, saved)?;
        Ok(result)
    }
}

/// Returns only text that [`decode`] accepts.
fn encode<T: Serialize + DeserializeOwned>(value: &T) -> io::Result<String> {
    finite::check(value)?;
    let text = json!({ "version": FORMAT, "value": serde_json::to_value(value)? }).to_string();
    decode::<T>(text.as_bytes())?;
    Ok(text)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    let mut stored: Value = serde_json::from_slice(bytes)?;
    if stored["version"] != FORMAT {
        let problem = format!(
            "it has format version {}, and this program reads {FORMAT}",
            stored["version"]
        );
        return Err(io::Error::new(io::ErrorKind::InvalidData, problem));
    }
    Ok(serde_json::from_value(stored["value"].take())?)
}

/// The lock is a file of its own, because saving replaces the file that holds the value.
fn lock(root: &Path, file: &Path) -> io::Result<fs::File> {
    let session = file.parent().unwrap_or(root);
    create_private_dir(root)?;
    if !session.exists() {
        let sessions = root.join("sessions");
        if sessions.exists() {
            expiry::request(&sessions);
        }
        create_private_dir(session)?;
    }
    create_locked(&file.with_extension("lock"))
}

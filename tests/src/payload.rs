//! The fixtures, and payloads made from them.

use crate::TestHost;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures")
}

/// The bytes of a fixture, such as `claude/Stop.active`.
pub fn fixture(name: &str) -> Vec<u8> {
    fs::read(folder().join(format!("{name}.json")))
        .unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The names of a host's fixtures, in order.
pub fn fixtures(host: impl AsRef<str>) -> Vec<String> {
    let host = host.as_ref();
    let files = fs::read_dir(folder().join(host)).unwrap();
    let mut names: Vec<_> = files
        .map(|file| {
            format!(
                "{host}/{}",
                file.unwrap().path().file_stem().unwrap().display()
            )
        })
        .collect();
    assert!(!names.is_empty(), "{host} has no fixtures");
    names.sort();
    names
}

/// The JSON of a fixture, with methods that change it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Payload(pub Value);

impl Payload {
    /// A fixture, such as `claude/Stop.active`.
    pub fn fixture(name: &str) -> Self {
        let text = String::from_utf8(fixture(name)).unwrap();
        Self(text.trim_start_matches('\u{feff}').parse().unwrap())
    }

    /// A plain case of a unified event. A tool event is about a shell call.
    pub fn of(host: impl AsRef<str>, event: &str) -> Self {
        let host = TestHost::get(host);
        Self::fixture(&format!("{host}/{}", host.fixture_name(event)))
    }

    /// The agent is about to run `command`.
    pub fn shell(host: impl AsRef<str>, command: &str) -> Self {
        Self::of(host, "PreToolUse").with("tool_input/command", command)
    }

    /// The agent is about to write one line to a file.
    pub fn write(host: impl AsRef<str>, path: &str, line: &str) -> Self {
        (TestHost::get(host).write)(path, line)
    }

    /// Sets a field. A path such as `tool_input/command` reaches into an object.
    pub fn with(mut self, path: &str, value: impl Into<Value>) -> Self {
        *path
            .split('/')
            .fold(&mut self.0, |object, key| &mut object[key]) = value.into();
        self
    }

    /// Takes out a field at the top.
    pub fn without(mut self, key: &str) -> Self {
        self.0.as_object_mut().unwrap().remove(key);
        self
    }

    /// Moves the agent to `folder`, in the way that its host would say so.
    pub fn in_folder(self, folder: impl AsRef<Path>) -> Self {
        let folder = folder.as_ref().to_str().unwrap();
        match self.0.get("workspace_roots") {
            Some(_) => self.with("workspace_roots", [folder]),
            None => self.with("cwd", folder),
        }
    }

    /// Spells the folder and the transcript's path as Windows does.
    pub fn on_windows(mut self) -> Self {
        for key in ["cwd", "transcript_path", "transcriptPath"] {
            if let Some(Value::String(path)) = self.0.get_mut(key) {
                *path = path.replace("/home", "C:/Users").replace('/', "\\");
            }
        }
        self
    }

    /// As one line of JSON.
    pub fn text(&self) -> String {
        self.0.to_string()
    }
}

impl From<Payload> for Vec<u8> {
    fn from(payload: Payload) -> Self {
        payload.text().into_bytes()
    }
}

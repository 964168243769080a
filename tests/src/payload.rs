//! The fixtures, and payloads made from them.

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
pub fn fixtures(host: &str) -> Vec<String> {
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

/// A fixture, to be changed.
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
    pub fn of(host: &str, event: &str) -> Self {
        let name = match (host, event) {
            ("claude", "SessionStart") => "SessionStart.startup".into(),
            ("claude", "SessionEnd") => "SessionEnd.other".into(),
            ("codex", "PreCompact" | "PostCompact") => format!("{event}.auto"),
            ("copilot", "PostToolUseFailure") => "PostToolUseFailure.read".into(),
            ("cursor", "UserPromptSubmit") => "beforeSubmitPrompt".into(),
            ("gemini", "UserPromptSubmit") => "BeforeAgent".into(),
            ("gemini", "PreToolUse") => "BeforeTool.shell".into(),
            ("gemini", "PostToolUse") => "AfterTool.shell".into(),
            ("gemini", "PostToolUseFailure") => "AfterTool.shell_nonzero".into(),
            ("gemini", "Stop") => "AfterAgent".into(),
            ("gemini", "Notification") => "Notification.exec".into(),
            (_, "Notification") => "Notification.permission_prompt".into(),
            (_, "PreToolUse" | "PermissionRequest" | "PostToolUse" | "PostToolUseFailure") => {
                format!(
                    "{event}.{}",
                    if host == "claude" { "Bash" } else { "shell" }
                )
            }
            _ => event.to_owned(),
        };
        let (initial, rest) = name.split_at(1);
        let initial = if host == "cursor" {
            &initial.to_lowercase()
        } else {
            initial
        };
        Self::fixture(&format!("{host}/{initial}{rest}"))
    }

    /// The agent is about to run `command`.
    pub fn shell(host: &str, command: &str) -> Self {
        Self::of(host, "PreToolUse").with("tool_input/command", command)
    }

    /// The agent is about to write one line to a file.
    pub fn write(host: &str, path: &str, line: &str) -> Self {
        let (name, path_key, text_key) = match host {
            "claude" => ("PreToolUse.Write", "file_path", "content"),
            "cursor" => ("preToolUse.write", "file_path", "content"),
            "gemini" => ("BeforeTool.write", "file_path", "content"),
            "copilot" => ("PreToolUse.write", "path", "file_text"),
            _ => {
                let text =
                    format!("*** Begin Patch\n*** Add File: {path}\n+{line}\n*** End Patch\n");
                return Self::fixture("codex/PreToolUse.apply_patch_add")
                    .with("tool_input/command", text);
            }
        };
        let input = serde_json::json!({ path_key: path, text_key: format!("{line}\n") });
        Self::fixture(&format!("{host}/{name}")).with("tool_input", input)
    }

    /// Sets a field. `/` leads into an object.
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

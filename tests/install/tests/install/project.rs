//! A scratch git repository and a scratch home.

use crate::crates;
use serde_json::Value;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

/// Each host with its config, and its names for session start and for before and after a tool.
pub(crate) const HOSTS: [(&str, &str, [&str; 3]); 5] = [
    (
        "claude",
        ".claude/settings.json",
        ["SessionStart", "PreToolUse", "PostToolUse"],
    ),
    (
        "cursor",
        ".cursor/hooks.json",
        ["sessionStart", "preToolUse", "postToolUse"],
    ),
    (
        "codex",
        ".codex/hooks.json",
        ["SessionStart", "PreToolUse", "PostToolUse"],
    ),
    (
        "gemini",
        ".gemini/settings.json",
        ["SessionStart", "BeforeTool", "AfterTool"],
    ),
    (
        "copilot",
        ".github/hooks/agent-hooks.json",
        ["SessionStart", "PreToolUse", "PostToolUse"],
    ),
];

#[derive(Clone)]
pub(crate) struct Project {
    scratch: Arc<tempfile::TempDir>,
    pub(crate) root: PathBuf,
    pub(crate) home: PathBuf,
    pub(crate) variables: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command, stdin: &str) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(stdin.as_bytes())
            .expect("the command reads all of its input");
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in {self:#?}"
        );
        self
    }

    #[track_caller]
    pub(crate) fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in {self:#?}"
        );
        self
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Project {
    pub(crate) fn new() -> Self {
        let scratch = Arc::new(tempfile::tempdir().unwrap());
        let top = scratch.path().canonicalize().unwrap();
        let project = Self {
            root: top.join("it's my \"app\""),
            home: top.join("a home"),
            variables: Vec::new(),
            scratch,
        };
        fs::create_dir_all(project.root.join("sub")).unwrap();
        fs::create_dir_all(project.home.join("bin")).unwrap();
        project.git(&["init", "-q"]);
        project
    }

    /// The same home, with another checkout.
    pub(crate) fn beside(&self, name: &str) -> Self {
        Self {
            root: self.scratch.path().canonicalize().unwrap().join(name),
            ..self.clone()
        }
    }

    pub(crate) fn with(&self, name: &'static str, value: impl Into<String>) -> Self {
        let mut project = self.clone();
        project.variables.push((name, value.into()));
        project
    }

    /// Puts `cargo` on the `PATH` of commands.
    pub(crate) fn with_cargo(self) -> Self {
        Ran::of(
            self.command("sh")
                .args(["-c", "cat >~/bin/cargo && chmod +x ~/bin/cargo"]),
            &crates::cargo_script(),
        )
        .exits(0);
        self
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("HOME", &self.home)
            .env("PATH", format!("{}/bin:/usr/bin:/bin", self.home.display()));
        command.envs(self.variables.clone()).current_dir(&self.root);
        command
    }

    pub(crate) fn git(&self, args: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        Ran::of(self.command("git").args(identity).args(args), "")
            .exits(0)
            .stdout
    }

    /// Builds the crate in `folder`, as `cargo run` would, and gives the binary.
    pub(crate) fn build(&self, folder: &str, binary: &str) -> PathBuf {
        let (folder, mut cargo) = (self.path(folder), self.command("cargo"));
        cargo.args([
            "build",
            "--release",
            "--bin",
            binary,
            "--target-dir",
            "target",
        ]);
        Ran::of(cargo.current_dir(&folder), "").exits(0);
        folder.join("target/release").join(binary)
    }

    /// `line` is split at its spaces.
    pub(crate) fn run(&self, binary: &Path, line: &str) -> Ran {
        Ran::of(self.command(binary).args(line.split(' ')), "")
    }

    /// Runs a command of the standard crate.
    pub(crate) fn team(&self, line: &str) -> Ran {
        self.run(&crates::standard(), line)
    }

    /// A path in the project, or with `~/` in the home.
    pub(crate) fn path(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/")
            .map_or_else(|| self.root.join(path), |rest| self.home.join(rest))
    }

    pub(crate) fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    #[track_caller]
    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub(crate) fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub(crate) fn edit_json(&self, path: &str, change: impl FnOnce(&mut Value)) {
        let mut value = self.json(path);
        change(&mut value);
        self.write(path, format!("{value:#}\n"));
    }

    /// Every file and folder of the project and the home, apart from git's own.
    pub(crate) fn snapshot(&self) -> BTreeMap<PathBuf, String> {
        let (mut found, mut folders) =
            (BTreeMap::new(), vec![self.root.clone(), self.home.clone()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder)
                .unwrap()
                .map(|child| child.unwrap().path())
                .filter(|path| !path.ends_with(".git"))
            {
                folders.extend(path.is_dir().then(|| path.clone()));
                found.insert(
                    path.clone(),
                    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned(),
                );
            }
        }
        found
    }
}

/// The last entry for `event`, whether or not it is in a group.
pub(crate) fn entry<'a>(config: &'a Value, event: &str) -> &'a Value {
    let item = config["hooks"][event]
        .as_array()
        .and_then(|items| items.last())
        .unwrap_or(&Value::Null);
    item.pointer("/hooks/0").unwrap_or(item)
}

//! A scratch git repository and a scratch home.

use crate::crates;
use agent_hooks_tests::{Ran, Sandbox, walk};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A sandbox whose project is a git repository. Its folders have names that need quoting.
#[derive(Clone)]
pub(crate) struct Project {
    sandbox: Sandbox,
    variables: Vec<(&'static str, String)>,
}

impl Project {
    pub(crate) fn new() -> Self {
        let project = Self {
            sandbox: Sandbox::with_names("it's my \"app\"", "a home"),
            variables: Vec::new(),
        };
        for folder in ["sub", "~/bin"] {
            fs::create_dir(project.path(folder)).unwrap();
        }
        project.git(&["init", "-q"]);
        project
    }

    pub(crate) fn root(&self) -> &Path {
        &self.sandbox.project
    }

    pub(crate) fn home(&self) -> &Path {
        &self.sandbox.home
    }

    /// The same home, with the folder `name` as the project. That folder is not created.
    pub(crate) fn beside(&self, name: &str) -> Self {
        let mut other = self.clone();
        other.sandbox.project = self.sandbox.path(name);
        other
    }

    /// The same project, with one more variable for its commands.
    pub(crate) fn with(&self, name: &'static str, value: impl Into<String>) -> Self {
        let mut project = self.clone();
        project.variables.push((name, value.into()));
        project
    }

    /// Puts `cargo` on the `PATH` of commands.
    pub(crate) fn with_cargo(self) -> Self {
        self.put_program("cargo", &crates::cargo_script());
        self
    }

    /// Puts a shell script on the `PATH`. Another process writes it, so that no thread here can
    /// fork while it is open for writing.
    pub(crate) fn put_program(&self, name: &str, script: &str) {
        let line = format!("cat >~/bin/{name} && chmod +x ~/bin/{name}");
        Ran::of(
            self.command("sh").args(["-c", &line]),
            &format!("#!/bin/sh\n{script}\n"),
        )
        .exits(0);
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.sandbox.command(program);
        command
            .env(
                "PATH",
                format!("{}/bin:/usr/bin:/bin", self.home().display()),
            )
            .envs(self.variables.clone());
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

    /// Runs `binary` with the words of `line` as its arguments.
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
            .map_or_else(|| self.root().join(path), |rest| self.home().join(rest))
    }

    pub(crate) fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        self.sandbox.write(self.path(path), text);
    }

    #[track_caller]
    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub(crate) fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// A host's config, in the shape that most have: `{"hooks": {EVENT: [ENTRY]}}`.
    #[track_caller]
    pub(crate) fn config(&self, path: &str) -> Value {
        if self.path(path).extension() == Some("toml".as_ref()) {
            let tables: Value = toml::from_str(&self.read(path)).unwrap();
            let entries = tables["hooks"].as_array().unwrap().iter();
            let by_event =
                |entry: &Value| (entry["type"].as_str().unwrap().to_owned(), json!([entry]));
            return json!({ "hooks": entries.map(by_event).collect::<Map<_, _>>() });
        }
        if self.path(path).extension() == Some("js".as_ref()) {
            let shim = self.read(path);
            let (_, rest) = shim.split_once("const INSTALLED = ").unwrap();
            let installed: Value = rest.split_once(';').unwrap().0.parse().unwrap();
            let events = installed["events"].as_object().unwrap().iter();
            let listed = events.map(|(event, entry)| (event.clone(), json!([entry])));
            return json!({ "hooks": listed.collect::<Map<_, _>>() });
        }
        match self.json(path) {
            config if config.get("hooks").is_some() => config,
            events => json!({ "hooks": events }),
        }
    }

    pub(crate) fn edit_json(&self, path: &str, change: impl FnOnce(&mut Value)) {
        let mut value = self.json(path);
        change(&mut value);
        self.write(path, format!("{value:#}\n"));
    }

    /// Every file and folder of the project and the home, apart from git's own and the state
    /// folder, where any slow call is journalled.
    pub(crate) fn snapshot(&self) -> BTreeMap<PathBuf, String> {
        let paths = [self.root(), self.home()].into_iter().flat_map(walk);
        paths
            .filter(|path| !path.iter().any(|part| part == ".git"))
            .filter(|path| !path.starts_with(self.home().join(".local")))
            .map(|path| {
                let bytes = fs::read(&path).unwrap_or_default();
                (path, String::from_utf8_lossy(&bytes).into_owned())
            })
            .collect()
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

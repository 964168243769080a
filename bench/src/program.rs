//! The programs that are compared, and the check of their answers.

use crate::payload::Payload;
use crate::process::{self, Finished};
use crate::{Result, bench_dir, project, succeed};
use serde_json::Value;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Says nothing, whatever it is given.
    Floor,
    Compiled,
    /// So slow that a few runs are enough.
    Script,
}

pub struct Program {
    pub name: &'static str,
    pub kind: Kind,
    path: PathBuf,
    args: Vec<OsString>,
}

impl Program {
    pub fn floor() -> Result<Self> {
        Ok(Self::new("floor", Kind::Floor, build("floor")?))
    }

    /// The floor linked as `install` links, which is the true limit. `None` where that is the same.
    pub fn static_floor() -> Result<Option<Self>> {
        if !cfg!(all(target_os = "linux", target_env = "gnu")) {
            return Ok(None);
        }
        let target_dir = bench_dir().join("target/static");
        let mut cargo = cargo("rustc", "floor", &target_dir);
        cargo.args(["--", "-C", "target-feature=+crt-static"]);
        succeed(cargo.args(["-C", "relocation-model=static"]))?;
        let path = copy_of("floor", &target_dir)?;
        Ok(Some(Self::new("static floor", Kind::Floor, path)))
    }

    /// The binary that `install` builds in `project`.
    pub fn ours(project: &Path) -> Result<Self> {
        project::install(project)?;
        let args = ["--host", "claude", "--event", "PreToolUse"];
        Ok(Self::new("agent-hooks", Kind::Compiled, project.join(project::BINARY)).args(args))
    }

    /// `polyhook`, and the scripts whose interpreters are on `PATH`.
    pub fn peers() -> Result<Vec<Self>> {
        let mut peers = vec![Self::new("polyhook", Kind::Compiled, build("peer")?)];
        for (name, needs, script) in [
            ("bash + jq", &["bash", "jq"][..], "guard.sh"),
            ("Node", &["node"], "guard.js"),
            ("Bun", &["bun"], "guard.js"),
        ] {
            let found: Option<Vec<_>> = needs.iter().copied().map(on_path).collect();
            if let Some(mut found) = found {
                let script = bench_dir().join("scripts").join(script);
                peers.push(Self::new(name, Kind::Script, found.remove(0)).args([script]));
            } else {
                eprintln!("{name} is left out: it is not on PATH");
            }
        }
        Ok(peers)
    }

    pub fn shell(name: &'static str, kind: Kind, line: &str) -> Self {
        Self::new(name, kind, "/bin/sh".into()).args(["-c", line])
    }

    fn new(name: &'static str, kind: Kind, path: PathBuf) -> Self {
        let args = Vec::new();
        Self {
            name,
            kind,
            path,
            args,
        }
    }

    fn args(mut self, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn time(&self, payload: &Payload) -> Result<Finished> {
        self.checked(process::run(&mut self.command(), &payload.bytes)?, payload)
    }

    /// The peak of resident memory, in MiB.
    pub fn weigh(&self, payload: &Payload) -> Result<f64> {
        let (finished, peak) = process::weighed(&self.command(), &payload.bytes)?;
        self.checked(finished, payload).map(|_| peak)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.args);
        command
    }

    /// Takes any of the forms in which Claude Code accepts a denial.
    fn checked(&self, run: Finished, payload: &Payload) -> Result<Finished> {
        let reply: Value = serde_json::from_str(&run.stdout).unwrap_or_default();
        let own = &reply["hookSpecificOutput"];
        let reason = match run.code {
            Some(2) => Some(run.stderr.as_str()),
            Some(0) if own["permissionDecision"] == "deny" => {
                own["permissionDecisionReason"].as_str()
            }
            Some(0) if reply["decision"] == "block" => reply["reason"].as_str(),
            _ => None,
        };
        let is_right = match payload.denial.filter(|_| self.kind != Kind::Floor) {
            Some(expected) => reason.is_some_and(|reason| reason.contains(expected)),
            None => run.code == Some(0) && reason.is_none() && run.stderr.is_empty(),
        };
        if !is_right {
            let (name, expected) = (self.name, payload.denial.unwrap_or("no opinion"));
            return Err(format!("{name} should say {expected:?}, and gave {run:?}").into());
        }
        Ok(run)
    }
}

/// `cargo build --release` for one package alone, so that no other adds to its features.
pub fn cargo_build(package: &str, target_dir: &Path) -> Command {
    cargo("build", package, target_dir)
}

fn cargo(subcommand: &str, package: &str, target_dir: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args([
            subcommand,
            "--release",
            "--package",
            package,
            "--target-dir",
        ])
        .arg(target_dir)
        .current_dir(bench_dir());
    cargo
}

fn build(package: &str) -> Result<PathBuf> {
    let target_dir = bench_dir().join("target");
    succeed(&mut cargo_build(package, &target_dir))?;
    copy_of(package, &target_dir)
}

/// `install` publishes a copy, and the kernel may map one faster than the linker's own output.
fn copy_of(package: &str, target_dir: &Path) -> Result<PathBuf> {
    let copy = target_dir.join(package);
    fs::write(&copy, fs::read(target_dir.join("release").join(package))?)?;
    fs::set_permissions(&copy, fs::Permissions::from_mode(0o755))?;
    Ok(copy)
}

fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

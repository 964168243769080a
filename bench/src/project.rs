//! A git repository with the crate of 50 handlers in it, installed as a user would install it.

use crate::program::{Kind, Program};
use crate::{Result, bench_dir, repository, succeed};
use serde_json::{Value, json};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{fs, io};

/// The binary that `install` builds.
pub const BINARY: &str = ".agent-hooks/fifty/local/bin/fifty";

/// Writes the crate into `project` and installs it for Claude Code, unless that has been done.
pub fn install(project: &Path) -> Result<()> {
    if project.join(BINARY).exists() {
        return Ok(());
    }
    let (hooks, local) = (
        project.join("hooks"),
        project.join(".agent-hooks/fifty/local"),
    );
    // The dependencies are compiled once for all runs.
    let target_dir = bench_dir().join("target/installed");
    for folder in [&hooks.join("src"), &local, &target_dir] {
        fs::create_dir_all(folder)?;
    }
    symlink(&target_dir, local.join("target"))?;
    let library = json!(repository().join("agent-hooks"));
    let manifest = format!(
        "[package]\nname = 'fifty'\nedition = '2024'\n[dependencies]\nagent-hooks.path = {library}\n"
    );
    fs::write(hooks.join("Cargo.toml"), manifest)?;
    fs::copy(bench_dir().join("Cargo.lock"), hooks.join("Cargo.lock"))?;
    let source = fs::read(bench_dir().join("programs/fifty/src/main.rs"))?;
    fs::write(hooks.join("src/main.rs"), source)?;
    succeed(
        Command::new(env!("CARGO"))
            .args(["run", "--release", "--target-dir"])
            .arg(local.join("target"))
            .args(["--", "install", "--host", "claude"])
            .current_dir(hooks)
            .stdout(io::stderr()),
    )
}

/// The command that `install` gave Claude Code to run before a tool.
pub fn entry(project: &Path) -> Result<String> {
    let settings: Value =
        serde_json::from_slice(&fs::read(project.join(".claude/settings.json"))?)?;
    let command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str();
    Ok(command.ok_or("no command was installed")?.to_owned())
}

/// That command, for an agent that was started in `checkout`.
pub fn entry_in(checkout: &Path) -> Result<Program> {
    let line = format!(
        "export CLAUDE_PROJECT_DIR={}; {}",
        quoted(checkout),
        entry(checkout)?
    );
    Ok(Program::shell("first call", Kind::Compiled, &line))
}

/// Prebuilds the crate, and pushes everything to a new bare repository at `remote`.
pub fn publish(project: &Path, remote: &Path) -> Result<()> {
    install(project)?;
    git(project, &["init", "--quiet", "--bare"], remote)?;
    git(project, &["remote", "add", "origin"], remote)?;
    succeed(
        Command::new(project.join(BINARY))
            .arg("prebuild")
            .stdout(io::stderr()),
    )?;
    git(project, &["add"], ".")?;
    let identity = [
        "-c",
        "user.name=bench",
        "-c",
        "user.email=bench@example.com",
    ];
    git(
        project,
        &[&identity[..], &["commit", "--quiet", "--message"]].concat(),
        "Hooks",
    )?;
    git(project, &["push", "--quiet", "origin"], "HEAD")
}

pub fn git(folder: &Path, words: &[&str], last: impl AsRef<std::ffi::OsStr>) -> Result<()> {
    succeed(
        Command::new("git")
            .args(words)
            .arg(last)
            .current_dir(folder),
    )
}

pub fn quoted(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}

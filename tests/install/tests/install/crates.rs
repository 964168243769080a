//! The hook crates that the tests install, and a `cargo` that builds them quickly.

use agent_hooks_tests::{Ran, TestHost};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError};

pub(crate) const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
pub(crate) const SCRATCH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/install");

/// The ids of the hosts that have a config of their own.
pub(crate) fn installed_ids() -> Vec<&'static str> {
    TestHost::installed().map(|(host, _)| host.id).collect()
}

/// The start of a crate that targets those hosts, and ships two rules.
pub(crate) static HEAD: LazyLock<String> = LazyLock::new(|| {
    let hosts = installed_ids().join(", ");
    format!(
        r#"
use agent_hooks::prelude::*;
hooks_main!(hosts = [{hosts}], rules = ["git.md", "style.md"]);
"#
    )
});

pub(crate) const GUARD: &str = r#"
#[hook(PreToolUse, tool = "Bash", timeout = "2m")]
fn no_danger(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    call.command()?.contains("danger").then(|| Reply::deny("first edition"))
}
"#;

pub(crate) const OBSERVER: &str = r#"
#[hook(PostToolUse)]
fn watch(call: &PostToolUse) {
    std::fs::write(call.project_root().join("watched"), "").unwrap();
}
"#;

pub(crate) fn write(folder: &Path, name: &str, source: &str) {
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n[dependencies]\nagent-hooks.path = \"{REPOSITORY}/agent-hooks\"\n[workspace]\n"
    );
    fs::create_dir_all(folder.join("src")).unwrap();
    let files = [
        ("Cargo.toml", &*manifest),
        ("src/main.rs", source),
        ("git.md", "Never force a push.\n"),
        ("style.md", "Be brief.\n"),
        (".gitignore", "/target\n"),
    ];
    for (file, text) in files {
        fs::write(folder.join(file), text).unwrap();
    }
    lock(folder);
}

/// Gives a crate the workspace's lock file, so that it builds without a network.
pub(crate) fn lock(folder: &Path) {
    fs::copy(
        format!("{REPOSITORY}/Cargo.lock"),
        folder.join("Cargo.lock"),
    )
    .unwrap();
}

/// Runs the real `cargo`, offline and without optimising, in a cleared environment too.
fn cargo_line() -> String {
    let home = std::env::home_dir().unwrap();
    let cargo_home = std::env::var_os("CARGO_HOME").map_or(home.join(".cargo"), PathBuf::from);
    let toolchain = Path::new(env!("CARGO")).parent().unwrap().display();
    format!(
        "PATH='{toolchain}':$PATH CARGO_HOME='{}' CARGO_NET_OFFLINE=true CARGO_PROFILE_RELEASE_OPT_LEVEL=0 exec cargo \"$@\"",
        cargo_home.display()
    )
}

/// A script to put on `PATH` as `cargo`. It counts its calls in `~/builds`, waits while `~/hold`
/// exists, and starts a new target folder with the dependencies already built.
pub(crate) fn cargo_script() -> String {
    standard();
    format!(
        r#"echo >>"$HOME/builds"
while [ -e "$HOME/hold" ]; do sleep 0.05; done
for word; do
  [ "$last" = --target-dir ] && [ ! -d "$word" ] && mkdir -p "$word" && cp -Rp '{SCRATCH}/seed/release' "$word"
  last=$word
done
{}
"#,
        cargo_line()
    )
}

/// Copies what is in `from` into `to`, which need not exist.
pub(crate) fn copy_folder(from: impl AsRef<Path>, to: &Path) {
    fs::create_dir_all(to).unwrap();
    succeed(
        Command::new("cp")
            .arg("-R")
            .arg(from.as_ref().join("."))
            .arg(to),
    );
}

#[track_caller]
fn succeed(command: &mut Command) -> Ran {
    Ran::of(command, "").exits(0)
}

/// A cargo command for the crate in `folder`, in the target folder that all these crates share.
pub(crate) fn shared_cargo(folder: &Path, subcommand: &str) -> Command {
    let mut cargo = Command::new("sh");
    cargo
        .env_clear()
        .env("PATH", "/usr/bin:/bin")
        .args(["-c", &cargo_line(), "sh", subcommand, "--release"])
        .args(["--target-dir", &format!("{SCRATCH}/target")])
        .current_dir(folder);
    cargo
}

/// The binary of a crate that lies outside every project, with `parts` as its source.
pub(crate) fn binary(name: &str, parts: &[&str]) -> PathBuf {
    let source = parts.concat();
    build_once(name, &source, |folder| write(folder, name, &source))
}

/// Builds the crate that `create` writes, once for each `name` and `variant`. The binary is put
/// beside the crate's manifest.
pub(crate) fn build_once(name: &str, variant: &str, create: impl FnOnce(&Path)) -> PathBuf {
    static BUILT: LazyLock<Mutex<HashMap<String, PathBuf>>> = LazyLock::new(Mutex::default);
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let serial = built.len();
    let compile = || {
        let folder = Path::new(SCRATCH).join(format!("crate-{serial}"));
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        create(&folder);
        succeed(&mut shared_cargo(&folder, "build"));
        if serial == 0 {
            // Without their fingerprints, cargo builds the hook crates afresh in a copy of the seed.
            let seed = "rm -rf seed && mkdir seed && cp -Rp target/release seed \
                && rm -rf seed/release/.fingerprint/team-* seed/release/.fingerprint/pinned-*";
            succeed(Command::new("sh").args(["-c", seed]).current_dir(SCRATCH));
        }
        // Another process copies, so that no thread here can fork while the file is open for writing.
        let binary = format!("{SCRATCH}/target/release/{name}");
        succeed(Command::new("cp").arg(binary).arg(&folder));
        folder.join(name)
    };
    built
        .entry(format!("{name}{variant}"))
        .or_insert_with(compile)
        .clone()
}

/// The crate `team`, with one guard and one observer.
pub(crate) fn standard() -> PathBuf {
    binary("team", &[&HEAD, GUARD, OBSERVER])
}

/// The `agent-hooks` program.
pub(crate) fn program() -> PathBuf {
    let main = "fn main() -> std::process::ExitCode { agent_hooks::__private::init_main() }";
    binary("init", &[main])
}

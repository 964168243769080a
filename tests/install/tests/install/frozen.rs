//! Today's code, with the first samples of the lock, the record, the relay and the second entry text.

use crate::crates::{self, REPOSITORY};
use crate::project::Project;
use crate::wired::{Moment, Shell, Wired, assert_denial};
use std::fs;

const LOCK: &str = ".agent-hooks/team/prebuilt/x86_64-unknown-linux-gnu.lock";
const HOSTS: [&str; 6] = ["claude", "cursor", "codex", "gemini", "copilot", "vscode"];

/// The sample project on a machine without Rust, whose repository has fetched today's binary.
fn sample() -> Wired {
    let project = Project::new();
    let fixture = format!("{REPOSITORY}/fixtures/releases/prebuilt");
    crates::copy_folder(format!("{fixture}/project"), project.root());
    crates::copy_folder(format!("{fixture}/home"), project.home());
    // A fetched binary's record is its lock.
    let build = ".git/agent-hooks/team/builds/0";
    project.write(&format!("{build}/record"), project.read(LOCK));
    for copy in [&format!("{build}/hooks"), ".git/agent-hooks/team/last"] {
        let mut command = project.command("cp");
        assert!(
            command
                .arg(crates::standard())
                .arg(copy)
                .status()
                .unwrap()
                .success()
        );
    }
    Wired {
        project,
        shell: Shell::Sh,
    }
}

#[test]
fn the_entries_answer_the_lock_matches_and_codex_needs_no_new_review() {
    let wired = sample();
    for host in HOSTS {
        assert_denial(
            wired.call(host, Moment::Before("danger")),
            host,
            "first edition",
        );
    }
    assert_eq!(wired.launch("status --json").json()["binary"], "current");
    wired.launch("prebuild --check").exits(0);

    let reviewed = wired.project.read(".codex/hooks.json");
    wired.launch("install").exits(0);
    assert_eq!(wired.project.read(".codex/hooks.json"), reviewed);
    wired.launch("uninstall").exits(0);
    for made in [
        ".agent-hooks",
        ".claude",
        ".codex",
        ".cursor",
        ".gemini",
        ".github",
    ] {
        assert!(!wired.project.path(made).exists(), "{made}");
    }
}

#[test]
fn the_relay_answers() {
    let wired = sample();
    let project = &wired.project;
    let mut relays = fs::read_dir(project.path("~/.agent-hooks"))
        .unwrap()
        .flatten();
    let script = relays
        .find(|it| it.path().is_dir())
        .unwrap()
        .path()
        .join("run.sh");
    let root = project.root().to_str().unwrap().replace('\'', r"'\''");
    let text = fs::read_to_string(&script).unwrap();
    fs::write(script, text.replace("/home/user/shop", &root)).unwrap();

    let in_subfolder = Wired {
        project: project.beside(project.path("sub").to_str().unwrap()),
        ..wired
    };
    let config = project.json("~/.claude/settings.json");
    project.write("sub/sub/file", "");
    let ran = in_subfolder.call_entry("claude", &config, "PreToolUse", "danger");
    assert_denial(ran, "claude", "first edition");
}

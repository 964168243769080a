//! Today's code, with the first samples of the lock, the record, the relay and later hosts' entries.

use crate::crates::{self, REPOSITORY};
use crate::project::Project;
use crate::wired::{Moment, PUBLISHED, Shell, Wired, assert_denial};
use agent_hooks_tests::TestHost;
use std::fs;

const LOCK: &str = ".agent-hooks/team/prebuilt/x86_64-unknown-linux-gnu.lock";

/// The project and the home of the sample `name`, on a machine without Rust.
fn sample(name: &str) -> Wired {
    let project = Project::new();
    let fixture = format!("{REPOSITORY}/fixtures/releases/{name}");
    crates::copy_folder(format!("{fixture}/project"), project.root());
    crates::copy_folder(format!("{fixture}/home"), project.home());
    Wired {
        project,
        shell: Shell::Sh,
    }
}

/// Copies today's binary to `path`.
fn put_binary(project: &Project, path: &str) {
    fs::create_dir_all(project.path(path).parent().unwrap()).unwrap();
    let mut command = project.command("cp");
    let copied = command.arg(crates::standard()).arg(path).status();
    assert!(copied.unwrap().success());
}

/// The sample with a lock, whose repository has fetched today's binary.
fn prebuilt() -> Wired {
    let wired = sample("prebuilt");
    let project = &wired.project;
    // A fetched binary's record is its lock.
    let build = ".git/agent-hooks/team/builds/0";
    project.write(&format!("{build}/record"), project.read(LOCK));
    put_binary(project, &format!("{build}/hooks"));
    put_binary(project, ".git/agent-hooks/team/last");
    wired
}

/// The sample for Qwen Code, Factory Droid and Mistral Vibe, in a session that today's binary answers.
fn qwen_droid_vibe() -> Wired {
    let wired = sample("qwen-droid-vibe");
    put_binary(&wired.project, PUBLISHED);
    wired.begin_session(&crates::standard());
    wired
}

#[track_caller]
fn assert_entries_deny(wired: &Wired, hosts: &[&str]) {
    for host in hosts {
        let ran = wired.call(host, Moment::Before("danger"));
        assert_denial(ran, host, "first edition");
    }
}

#[track_caller]
fn assert_uninstall_removes(wired: &Wired, folders: &[&str]) {
    wired.launch("uninstall").exits(0);
    for folder in folders {
        assert!(!wired.project.path(folder).exists(), "{folder}");
    }
}

/// Checks that `host`, started in a subfolder, is denied by the relay's entry in the user's `config`.
#[track_caller]
fn assert_relay_denies(wired: &Wired, host: &str, config: &str) {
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
        shell: wired.shell,
    };
    project.write("sub/sub/file", "");
    let event = TestHost::get(host).event_name("PreToolUse");
    let ran = in_subfolder.call_entry(host, &project.config(config), event, "danger");
    assert_denial(ran, host, "first edition");
}

#[test]
fn the_entries_answer_the_lock_matches_and_codex_needs_no_new_review() {
    let wired = prebuilt();
    let hosts = ["claude", "cursor", "codex", "gemini", "copilot", "vscode"];
    assert_entries_deny(&wired, &hosts);
    assert_eq!(wired.launch("status --json").json()["binary"], "current");
    wired.launch("prebuild --check").exits(0);

    let reviewed = wired.project.read(".codex/hooks.json");
    wired.launch("install").exits(0);
    assert_eq!(wired.project.read(".codex/hooks.json"), reviewed);
    let made = [
        ".agent-hooks",
        ".claude",
        ".codex",
        ".cursor",
        ".gemini",
        ".github",
    ];
    assert_uninstall_removes(&wired, &made);
}

#[test]
fn the_entries_of_qwen_droid_and_vibe_answer_and_can_be_removed() {
    let wired = qwen_droid_vibe();
    assert_entries_deny(&wired, &["qwen", "droid", "vibe"]);
    assert_uninstall_removes(&wired, &[".agent-hooks", ".qwen", ".factory", ".vibe"]);
}

#[test]
fn the_relays_answer() {
    assert_relay_denies(&prebuilt(), "claude", "~/.claude/settings.json");
    let wired = qwen_droid_vibe();
    assert_relay_denies(&wired, "qwen", "~/.qwen/settings.json");
    assert_relay_denies(&wired, "vibe", "~/.vibe/hooks.toml");
}

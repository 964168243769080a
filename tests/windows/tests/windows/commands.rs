//! The commands that write and inspect an installation.

use crate::project::{INSTALL_DIR, Project};
use agent_hooks_tests::{Sandbox, walk};
use std::fs;

const SETTINGS: &str = ".claude/settings.json";
/// As Notepad saves it.
const USERS_OWN: &str = "{\r\n  \"model\": \"é\"\r\n}\r\n";

#[test]
fn uninstall_leaves_what_install_found() {
    let project = Project::new();
    let settings = project.root().join(SETTINGS);
    fs::create_dir(settings.parent().unwrap()).unwrap();
    fs::write(&settings, USERS_OWN).unwrap();
    let before = walk(project.root());

    project.run("install").exits(0);
    let text = fs::read_to_string(&settings).unwrap();
    assert!(text.contains("PreToolUse"), "{text}");
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    project.run("status").exits(0);

    project.run("uninstall").exits(0);
    assert_eq!(fs::read_to_string(&settings).unwrap(), USERS_OWN);
    assert_eq!(walk(project.root()), before);
}

/// Teammates on other systems check these files out.
#[test]
fn what_is_committed_names_no_path_of_this_machine() {
    let project = Project::after("install");
    let local = project.root().join(INSTALL_DIR).join("local");
    let git = project.root().join(".git");
    for file in walk(project.root()) {
        if file.is_file() && !file.starts_with(&local) && !file.starts_with(&git) {
            let text = fs::read_to_string(&file).unwrap();
            assert!(!text.contains("Zoë"), "{}: {text}", file.display());
            assert!(!text.contains('\r'), "{}: {text}", file.display());
        }
    }
}

/// Windows lets a running program be renamed, but not replaced.
#[test]
fn install_replaces_a_binary_that_is_running() {
    let project = Project::after("install");
    let binary = project.root().join(INSTALL_DIR);
    let binary = binary.join("local/bin/windows-tests.exe");
    let current = fs::read(&binary).unwrap();
    // Bytes at the end make it another edition, which still runs.
    fs::remove_file(&binary).unwrap();
    fs::write(&binary, [&current[..], b"old"].concat()).unwrap();
    let sandbox = Sandbox::default();
    let mut running = sandbox.hook(&binary).before_tool("claude").start();

    project.run("install").exits(0);
    assert!(fs::read(&binary).unwrap() == current);
    running.send(
        agent_hooks_tests::Payload::shell("claude", "danger")
            .text()
            .as_bytes(),
    );
    running.wait().denies("claude", "danger");
}

fn doctor_probes(host: &str) {
    let project = Project::after(&format!("install --host {host}"));
    let doctor = || project.run(&format!("doctor --host {host}"));
    doctor().exits(0);
    let launcher = project.root().join(INSTALL_DIR).join("run.ps1");
    fs::write(launcher, "[Console]::Error.WriteLine('spoilt'); exit 1").unwrap();
    doctor().exits(1);
}

#[test]
fn doctor_probes_with_powershell() {
    doctor_probes("copilot");
}

#[test]
fn doctor_probes_with_cmd() {
    doctor_probes("qwen");
}

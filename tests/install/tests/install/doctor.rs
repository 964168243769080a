//! `doctor`.

use crate::project::Project;
use agent_hooks_tests::{Ran, TestHost};
use serde_json::{Value, json};

/// Runs `doctor` without the hosts that review hooks, since nobody has reviewed them here.
pub(crate) fn doctor(project: &Project) -> Ran {
    let mut words = vec!["doctor"];
    for (host, _) in TestHost::installed().filter(|(_, install)| !install.needs_review) {
        words.extend(["--host", host.id]);
    }
    project.team(&words.join(" "))
}

/// Puts `value` at a JSON pointer in a host's config, and checks that `doctor` fails with `finding`.
#[track_caller]
pub(crate) fn assert_found(host: &str, pointer: &str, value: Value, finding: &str) {
    let project = healthy();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    let file = TestHost::get(host).install.as_ref().unwrap().config;
    project.edit_json(file, |config| {
        config.pointer_mut(parent).unwrap()[key] = value;
    });
    project
        .team(&format!("doctor --host {host}"))
        .exits(1)
        .says(finding);
}

pub(crate) fn healthy() -> Project {
    let project = Project::new();
    project.team("install").exits(0);
    doctor(&project).exits(0).never_says("fix:");
    project
}

#[test]
fn it_runs_the_commands_but_no_handler_and_writes_nothing() {
    let project = healthy();
    let before = project.snapshot();
    project.team("doctor");
    assert_eq!(project.snapshot(), before);
    project.write(
        ".agent-hooks/team/local/bin/team",
        "#!/bin/sh\necho broken >&2; exit 3\n",
    );
    doctor(&project)
        .exits(1)
        .says("does not reach the binary: broken");
    std::fs::remove_dir_all(project.path(".agent-hooks/team/local")).unwrap();
    doctor(&project)
        .exits(1)
        .says("it is missing")
        .says("/team install`")
        .never_says("cargo run");
}

#[test]
fn it_finds_what_a_host_would_reject_or_switch_off() {
    let cases = [
        (
            "claude",
            "/disableAllHooks",
            json!(true),
            "`disableAllHooks`",
        ),
        (
            "claude",
            "/hooks/PermissionRequest",
            json!([{"command": "a"}]),
            "not a group",
        ),
        ("cursor", "/hooks/PreToolUse", json!([]), "Cursor's events"),
        (
            "cursor",
            "/hooks/stop",
            json!([{"command": "curl https://example.com"}]),
            "strips as a comment",
        ),
        ("codex", "/version", json!(1), "another host's schema"),
    ];
    for (host, pointer, value, finding) in cases {
        assert_found(host, pointer, value, finding);
    }
    doctor(&healthy().with("AGENT_HOOKS", "off"))
        .exits(1)
        .says("AGENT_HOOKS=off");
}

#[test]
fn comments_are_found_where_they_make_the_host_ignore_the_file() {
    let project = healthy();
    let file = ".claude/settings.json";
    project.write(file, format!("// ours\n{}", project.read(file)));
    doctor(&project).exits(1).says("it has comments");
}

#[test]
fn a_launcher_with_crlf_is_found() {
    let project = healthy();
    project.write(
        ".agent-hooks/team/run.sh",
        project
            .read(".agent-hooks/team/run.sh")
            .replace('\n', "\r\n"),
    );
    doctor(&project)
        .exits(1)
        .says("run.sh")
        .never_says("does not reach the binary");
}

#[test]
fn a_double_install_is_a_warning() {
    let project = healthy();
    project.team("install --global --no-build").exits(0);
    doctor(&project).exits(0).says("installed twice");
}

#[test]
fn codex_hooks_await_review_and_trust_is_never_written() {
    let project = healthy();
    project
        .team("doctor --host codex")
        .exits(1)
        .says("not trusted")
        .says("needs review in /hooks");
    assert!(!project.path("~/.codex").exists());
    let stale = json!(format!(
        "{}/.codex/hooks.json:pre_tool_use:0:0",
        project.root().display()
    ));
    let config = format!(
        "[projects.{}]\ntrust_level = \"trusted\"\n[hooks.state.{stale}]\ntrusted_hash = \"sha256:00\"\n",
        json!(project.root())
    );
    project.write(
        "~/.codex/config.toml",
        config + "[features]\nhooks = false\n",
    );
    project
        .team("doctor --host codex")
        .exits(1)
        .never_says("not trusted")
        .says("PreToolUse")
        .says("hooks = false");
}

#[test]
fn a_config_that_cannot_be_read_is_not_mended_by_installing() {
    for text in [&b"{\"a\": \"\xff\"}"[..], b"{\"a\": \"\t\"}", b"[]", b"{"] {
        let project = healthy();
        project.write(".claude/settings.json", text);
        doctor(&project)
            .exits(1)
            .says(".claude/settings.json: line 1")
            .says("fix: correct that file")
            .never_says("-- install");
    }
}

#[test]
fn install_also_says_when_a_setting_switches_hooks_off() {
    for (host, file, text) in [
        (
            "claude",
            ".claude/settings.local.json",
            r#"{"disableAllHooks": true}"#,
        ),
        (
            "codex",
            "~/.codex/config.toml",
            "[features]\nhooks = false\n",
        ),
        (
            "gemini",
            "~/.gemini/settings.json",
            r#"{"hooksConfig": {"enabled": false}}"#,
        ),
        (
            "copilot",
            ".github/copilot/settings.json",
            r#"{"disableAllHooks": true}"#,
        ),
    ] {
        let project = Project::new();
        let install = format!("install --no-build --host {host}");
        project.team(&install).never_says("hooks off");
        project.write(file, text);
        project.team(&install).exits(0).says("hooks off");
        project
            .team(&format!("doctor --host {host}"))
            .exits(1)
            .says("hooks off");
    }
}

#[test]
fn a_start_up_file_that_prints_is_named() {
    let project = healthy();
    project.write("~/greeting", "echo Welcome\n");
    project
        .with("BASH_ENV", project.path("~/greeting").to_str().unwrap())
        .team("doctor --host copilot")
        .exits(1)
        .says(r#"a start-up file of bash prints "Welcome""#)
        .says("greeting, which BASH_ENV names")
        .never_says("install`");
    project.write("~/.bash_profile", "echo Welcome\n");
    project
        .with("SHELL", "/bin/bash")
        .team("doctor --host cursor")
        .exits(1)
        .says("look in ~/.bash_profile");
}

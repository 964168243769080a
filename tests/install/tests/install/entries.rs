//! The text of the entries, and the shells that must be able to run it.

use crate::crates::REPOSITORY;
use crate::project::{Project, entry};
use crate::wired::{Shell, Wired, assert_denial};
use agent_hooks_tests::{Payload, Ran, TestHost};
use serde_json::Value;
use std::{env, fs};

fn installed() -> Project {
    let project = Project::new();
    project.team("install").exits(0);
    project
}

/// The same project with only git on its `PATH`, and `dirname` for the script that starts PowerShell.
fn without_sh(project: &Project) -> Project {
    let link = r#"ln -s "$(command -v git)" "$(command -v dirname)" ~/bin"#;
    Ran::of(project.command("sh").args(["-c", link]), "").exits(0);
    project.with("PATH", project.path("~/bin").to_str().unwrap())
}

fn guard_line(project: &Project, host: &str) -> String {
    let host = TestHost::get(host);
    let install = host.install.as_ref().unwrap();
    let config = project.config(install.config);
    let line = &entry(&config, host.event_name("PreToolUse"))[install.command_key];
    line.as_str().unwrap().to_owned()
}

/// Grok Build also starts these entries, and refuses a command that names an unset variable.
#[test]
fn a_command_names_no_variable_of_its_own() {
    let project = Project::new();
    project.team("install --no-build --required").exits(0);
    for (host, install) in TestHost::with_commands() {
        let line = guard_line(&project, host.id);
        for after in line.split('$').skip(1) {
            let known = ["(", "5/", "{AGENT_HOOKS:-}"];
            let is_hosts = install
                .root_variable
                .is_some_and(|name| after[1..].starts_with(name));
            assert!(
                is_hosts || known.iter().any(|start| after.starts_with(start)),
                "{line}"
            );
        }
    }
}

/// These are the forms in Cursor's SDK. It also runs Claude Code's entry.
#[test]
fn cursor_may_append_the_payload_as_a_here_document() {
    let project = installed();
    for config in ["cursor", "claude"] {
        let payload = Payload::shell(config, "danger").0;
        let line = format!("{} <<'EOF'\n{payload}\nEOF", guard_line(&project, config));
        assert_denial(
            Ran::of(project.command("bash").args(["-c", &line]), ""),
            config,
            "edition",
        );
    }
}

#[test]
#[ignore = "needs PowerShell, named by AGENT_HOOKS_PWSH"]
fn cursor_may_pipe_the_payload_in_powershell() {
    let project = without_sh(&installed());
    for config in ["cursor", "claude"] {
        let (payload, line) = (
            Payload::shell(config, "é danger").0,
            guard_line(&project, config),
        );
        for script in [
            format!("@'\n{payload}\n'@ | & {line}"),
            format!("'{payload}' | & {{ $input | {line} }}"),
        ] {
            let mut command = project.command(env::var_os("AGENT_HOOKS_PWSH").unwrap());
            assert_denial(
                Ran::of(command.args(["-c", &script]), ""),
                config,
                "edition",
            );
        }
    }
}

#[test]
#[ignore = "needs PowerShell, named by AGENT_HOOKS_PWSH"]
fn in_powershell_no_entry_needs_a_posix_shell() {
    let project = installed();
    project.team("install --global").exits(0);
    let wired = Wired {
        project: without_sh(&project),
        shell: Shell::PowerShell,
    };
    wired.assert_denies("danger", "first edition");
    project.team("uninstall").exits(0);
    for (host, install) in TestHost::with_commands() {
        let config = project.config(&format!("~/{}", install.user_config));
        let ran = wired.call_entry(host.id, &config, host.event_name("PreToolUse"), "danger");
        assert_denial(ran, host.id, "first edition");
    }
}

#[test]
fn only_renew_moves_codex_on_from_its_old_entries() {
    const CONFIG: &str = ".codex/hooks.json";
    let released = format!("{REPOSITORY}/fixtures/releases/1b5fe06/project/{CONFIG}");
    let released = fs::read_to_string(released)
        .unwrap()
        .replace("pinned", "team");
    let guard = |config: Value| entry(&config, "PreToolUse").clone();
    let (old, new) = (
        guard(released.parse().unwrap()),
        guard(installed().json(CONFIG)),
    );
    assert_ne!(old, new);

    let project = Project::new();
    project.write(CONFIG, &released);
    project
        .team("install --no-build")
        .exits(0)
        .says("`install --renew`");
    assert_eq!(guard(project.json(CONFIG)), old);
    project.team("install --check").exits(0);
    project
        .team("install --no-build --renew")
        .exits(0)
        .says("tell everyone who uses them to review");
    assert_eq!(guard(project.json(CONFIG)), new);
    project
        .team("install --no-build --renew")
        .exits(0)
        .never_says("tell everyone");

    // `--required` changes what the entry does, so it cannot stay.
    project.write(CONFIG, &released);
    project.team("install --no-build --required").exits(0);
    assert!(guard_line(&project, "codex").contains("deny"));
}

//! The installed entries, run as each host runs them.

use crate::hosts::{self, Runner};
use crate::project::{INSTALL_DIR, Project};
use agent_hooks_tests::{Payload, Ran, TestHost};
use serde_json::Value;
use std::fs;

const DANGER: &str = r#"echo "danger" 'é 应用 🦀' $HOME"#;

fn shell(runner: &Runner, project: &Project, line: &str) -> Ran {
    runner.call(project, "PreToolUse", Payload::shell(runner.host, line))
}

/// Checks for the host's own form of a denial, and gives the reason. PowerShell ends lines with CRLF.
#[track_caller]
fn denial(ran: Ran, host: &str) -> String {
    denial_with(TestHost::get(host).replies.denial_code, ran, host)
}

#[track_caller]
fn denial_with(code: i32, ran: Ran, host: &str) -> String {
    let host = TestHost::get(host);
    let ran = ran.exits(code);
    let reason = ran.reason();
    assert_eq!(ran.json(), host.denial(&reason).parse::<Value>().unwrap());
    reason
}

/// Only the config's owner is installed, so that a host which has borrowed it does not stand down.
fn guards(runner: &Runner) {
    let project = Project::after(&format!("install --required --host {}", runner.owner));
    let host = runner.host;
    assert_eq!(denial(shell(runner, &project, DANGER), host), DANGER);
    shell(runner, &project, "ls").passes(host).logs(&[]);

    fs::remove_dir_all(project.root().join(INSTALL_DIR)).unwrap();
    let code = TestHost::get(runner.owner).replies.blind_denial_code;
    let reason = denial_with(code, shell(runner, &project, "ls"), runner.owner);
    assert!(reason.contains("launcher"), "{reason}");
}

#[test]
fn claude_is_guarded() {
    guards(&hosts::CLAUDE);
}

#[test]
fn cursor_is_guarded() {
    guards(&hosts::CURSOR);
}

#[test]
fn codex_is_guarded() {
    guards(&hosts::CODEX);
}

#[test]
fn gemini_is_guarded() {
    guards(&hosts::GEMINI);
}

#[test]
fn copilot_is_guarded() {
    guards(&hosts::COPILOT);
}

#[test]
fn qwen_is_guarded() {
    guards(&hosts::QWEN);
}

#[test]
fn qwen_is_guarded_in_powershell() {
    guards(&hosts::QWEN_IN_POWERSHELL);
}

#[test]
fn droid_is_guarded() {
    guards(&hosts::DROID);
}

#[test]
fn vibe_is_guarded() {
    guards(&hosts::VIBE);
}

/// `cmd.exe` looks for a program in the current folder first.
#[test]
fn a_projects_own_powershell_script_is_not_run() {
    let (project, runner) = (Project::after("install --host qwen"), hosts::QWEN);
    fs::write(project.root().join("powershell.cmd"), "@exit 0\r\n").unwrap();
    let ran = shell(&runner, &project, DANGER);
    assert_eq!(denial(ran, runner.host), DANGER);
}

#[test]
fn copilot_is_guarded_by_claudes_entry() {
    guards(&hosts::COPILOT_WITH_CLAUDES_CONFIG);
}

#[test]
fn cursor_is_guarded_by_claudes_entry() {
    guards(&hosts::CURSOR_WITH_CLAUDES_CONFIG);
}

#[test]
fn a_session_starts_and_an_observer_finds_the_project() {
    let (project, runner) = (Project::after("install"), hosts::COPILOT);
    let call = |event| runner.call(&project, event, Payload::of(runner.host, event));
    call("SessionStart").exits(0).says("The hooks are on");
    call("PostToolUse").passes(runner.host).logs(&[]);
    assert!(project.root().join("watched").exists());
}

#[test]
fn a_global_entry_finds_the_home() {
    let (project, runner) = (Project::after("install --global"), hosts::CODEX);
    let install = TestHost::get(runner.owner).install.as_ref().unwrap();
    let config = project.home().join(install.user_config);
    let payload = Payload::shell(runner.host, DANGER);
    let ran = runner.call_in(&config, &project, "PreToolUse", payload);
    assert_eq!(denial(ran, runner.host), DANGER);
}

#[test]
fn a_clone_that_can_get_no_binary_says_so() {
    let (project, runner) = (Project::after("install"), hosts::CODEX);
    fs::remove_dir_all(project.root().join(INSTALL_DIR).join("local")).unwrap();
    let payload = Payload::of(runner.host, "SessionStart");
    let reply = runner
        .call(&project, "SessionStart", payload)
        .exits(0)
        .json();
    let message = reply["systemMessage"].as_str().unwrap();
    assert!(message.contains("Hooks are off"), "{message}");
}

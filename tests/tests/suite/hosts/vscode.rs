//! VS Code runs the entries of Copilot CLI and Claude Code, as well as its own.

use crate::SCRIPTED;
use agent_hooks_tests::{Payload, Sandbox, TestHost};
use serde_json::json;

const NOT_A_TARGET: &str = env!("CARGO_BIN_EXE_without_vscode");

/// Gives each of `hosts` an entry for `program`, starts them all as VS Code would, and gives the
/// reasons of those that deny.
fn denials(program: &str, hosts: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::default();
    for host in hosts {
        // Under Wine, the path that Cargo gave has no drive.
        let program = std::path::absolute(program).unwrap().display().to_string();
        let command = format!("'{}' --host {host}", program.replace('\\', "/"));
        let config = json!({ "version": 1, "hooks": { "PreToolUse": [{ "bash": command, "powershell": command }] } });
        let path = TestHost::get(host).install.as_ref().unwrap().config;
        sandbox.write(format!("project/{path}"), config.to_string());
    }
    let denial = |host: &&str| {
        let hook = if program == SCRIPTED {
            crate::scripted(&sandbox, &[("first", "deny=No")])
        } else {
            sandbox.hook(program)
        };
        let ran = hook
            .before_tool(host)
            .run(Payload::shell("vscode", "ls").in_folder(sandbox.path("project")));
        (!ran.stdout.is_empty()).then(|| ran.denies_naming("vscode", &[]).reason())
    };
    hosts.iter().filter_map(denial).collect()
}

#[test]
fn where_it_is_a_target_each_handler_runs_once() {
    for hosts in [
        &["copilot"][..],
        &["claude"],
        &["copilot", "claude"],
        &["vscode", "copilot", "claude"],
    ] {
        assert_eq!(denials(SCRIPTED, hosts), ["No"], "{hosts:?}");
    }
}

#[test]
fn where_it_is_not_each_guard_of_the_other_two_runs_once() {
    assert_eq!(denials(NOT_A_TARGET, &["copilot"]), ["both"]);
    assert_eq!(denials(NOT_A_TARGET, &["claude"]), ["both\nclaude"]);
    assert_eq!(
        denials(NOT_A_TARGET, &["copilot", "claude"]),
        ["both", "claude"]
    );
}

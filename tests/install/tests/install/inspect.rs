//! `list`, `status`, `try` and the help.

use crate::crates::{GUARD, HEAD, binary, installed_ids};
use crate::project::Project;
use agent_hooks_tests::{Payload, Ran, TestHost};
use serde_json::json;

#[test]
fn list_shows_handlers_with_their_places() {
    let project = Project::new();
    project
        .team("list")
        .exits(0)
        .says("tool=Bash timeout=120s")
        .says("src/main.rs:5")
        .never_says("\x1b");
    let listed = project.team("list --json --host codex").json();
    let guard = json!({
        "name": "no_danger", "module": "team", "file": "src/main.rs", "line": 5, "event": "PreToolUse", "native_event": null,
        "tools": ["Bash"], "native_tools": [], "path": null, "touches": null, "writes": null,
        "hosts": ["codex"], "guard": true, "mode": "enforce", "background": null, "timeout_ms": 120_000,
    });
    assert_eq!(
        (&listed["handlers"][0], &listed["handlers"][1]["guard"]),
        (&guard, &json!(false))
    );
}

#[test]
fn status_tells_installed_from_stale_and_absent() {
    let project = Project::new();
    project
        .team("install --no-build --host claude --host cursor")
        .exits(0);
    project.edit_json(".cursor/hooks.json", |config| {
        config["hooks"]["preToolUse"] = json!([]);
    });
    let status = project.team("status --json").exits(0).json();
    let words: Vec<_> = status["hosts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|host| &host["status"])
        .collect();
    let mut expected = vec!["installed", "stale"];
    expected.resize(installed_ids().len(), "absent");
    assert_eq!(words, expected);
    assert_eq!(
        (&status["binary"], &status["off"]),
        (&json!("missing"), &json!(false))
    );
    project
        .with("AGENT_HOOKS", "off")
        .team("status")
        .exits(0)
        .says("AGENT_HOOKS=off");
}

#[test]
fn commands_act_on_the_top_of_the_repository() {
    let project = Project::new();
    Ran::of(
        project
            .command(crate::crates::standard())
            .args(["install", "--no-build"])
            .current_dir(project.path("sub")),
        "",
    )
    .exits(0);
    assert!(project.path(".claude/settings.json").exists());
}

#[test]
fn try_shows_every_hosts_answer() {
    let project = Project::new();
    let denied = project
        .team("try shell danger")
        .exits(0)
        .says("handlers no_danger");
    for (host, _) in TestHost::installed() {
        assert!(
            denied.stdout.contains(&host.denial("first edition")),
            "{denied:?}"
        );
        assert!(
            denied
                .stdout
                .contains(&format!("{host:7}  deny: first edition")),
            "{denied:?}"
        );
    }
    project
        .team("try shell ls --host codex")
        .exits(0)
        .says("codex    pass")
        .never_says("claude");
    project
        .team("try prompt hello")
        .exits(0)
        .says("none matched");
    project.team("try dance").exits(1).says("shell 'COMMAND'");
    let paths = binary(
        "team",
        &[
            &HEAD,
            GUARD,
            r#"#[hook(PreToolUse, path = "sub/*")] fn fence(_: &PreToolUse) -> Reply<PreToolUse> { Reply::deny("fenced") }"#,
        ],
    );
    project
        .run(&paths, "try edit sub/a")
        .exits(0)
        .says("deny: fenced")
        .never_says("pass");
    project
        .run(&paths, "try write a text")
        .exits(0)
        .never_says("deny");
    for (host, _) in TestHost::installed() {
        project.write("p.json", Payload::of(host, "PreToolUse").text());
        project
            .team("try payload p.json")
            .exits(0)
            .says(&format!("{host:7}  pass"))
            .says("handlers no_danger");
    }
}

#[test]
fn help_is_there_for_every_command() {
    let project = Project::new();
    for line in ["--help", "help", "install --help", "rule -h"] {
        project.team(line).exits(0).says("Usage: team COMMAND");
    }
    assert!(!project.path(".claude").exists());
}

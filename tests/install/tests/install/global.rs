//! `--global`.

use crate::crates::{self, GUARD, HEAD, binary};
use crate::project::{Project, entry};
use agent_hooks_tests::{Ran, TestHost};
use std::path::PathBuf;

fn with_notify() -> PathBuf {
    let notify = r#"#[hook(Native, name = "notify", hosts = [codex])] fn done(event: &Native) { println!("{}", event.session_id()); }"#;
    binary("team", &[&HEAD, GUARD, notify])
}

#[test]
fn the_users_configs_are_wired_and_restored() {
    let project = Project::new();
    let mine = "# mine\nmodel = \"small\"\n\n[features]\nx = true\n";
    project.write("~/.codex/config.toml", mine);
    let original = project.snapshot();
    // There is no cargo here, so `install` publishes the running program.
    project
        .run(&with_notify(), "install --global")
        .exits(0)
        .says("Rust is not installed");
    assert!(
        project
            .snapshot()
            .keys()
            .all(|path| original.contains_key(path) || path.starts_with(project.home()))
    );
    for (_, install) in TestHost::with_commands() {
        assert!(
            project
                .read(&format!("~/{}", install.user_config))
                .contains("${HOME}/.agent-hooks/team")
        );
    }
    let settings = project.json("~/.claude/settings.json");
    let command = entry(&settings, "PreToolUse")["command"].as_str().unwrap();
    let payload = r#"{"tool_name": "Bash", "tool_input": {"command": "danger"}}"#;
    Ran::of(project.command("sh").args(["-c", command]), payload)
        .exits(2)
        .says("first edition");

    let config = project.read("~/.codex/config.toml");
    let argv: Vec<String> = serde_json::from_str(
        config
            .strip_suffix(mine)
            .unwrap()
            .strip_prefix("notify = ")
            .unwrap(),
    )
    .unwrap();
    let notice = r#"{"type": "agent-turn-complete", "thread-id": "t-1"}"#;
    Ran::of(project.command(&argv[0]).args(&argv[1..]).arg(notice), "")
        .exits(0)
        .says("t-1");

    project
        .run(&with_notify(), "install --global --check")
        .exits(0);
    project.run(&with_notify(), "uninstall --global").exits(0);
    assert_eq!(project.snapshot(), original);
}

#[test]
fn another_programs_notify_is_left_alone() {
    let project = Project::new();
    let theirs = "notify = [\n  \"say\", # aloud\n]\n";
    project.write("~/.codex/config.toml", theirs);
    project
        .run(&with_notify(), "install --global --no-build")
        .exits(0)
        .says("another program's");
    assert_eq!(project.read("~/.codex/config.toml"), theirs);
    project.run(&with_notify(), "uninstall --global").exits(0);
    assert_eq!(project.read("~/.codex/config.toml"), theirs);
}

#[test]
fn notify_needs_global_and_a_config_that_parses() {
    let project = Project::new();
    project
        .run(&with_notify(), "install --no-build")
        .exits(0)
        .says("install --global");
    assert!(!project.path("~/.codex").exists());
    project.write("~/.codex/config.toml", "a = 1\nb = = 2\n");
    project
        .run(&with_notify(), "install --global")
        .exits(1)
        .says("config.toml: line 2");
}

#[test]
fn a_hosts_own_variable_moves_its_folder() {
    let project = Project::new();
    project
        .with("CODEX_HOME", project.path("~/elsewhere").to_str().unwrap())
        .team("install --global --no-build")
        .exits(0);
    assert!(project.path("~/elsewhere/hooks.json").exists() && !project.path("~/.codex").exists());
}

#[test]
fn the_steps_that_are_left_suit_the_scope() {
    let project = Project::new();
    project
        .team("install --no-build --global")
        .exits(0)
        .says("review the hooks in `/hooks`")
        .never_says("the project's root");
}

#[test]
fn a_second_crate_of_the_same_name_is_refused() {
    let project = Project::new();
    project.team("install --global --no-build").exits(0);
    let before = project.snapshot();
    project
        .run(&with_notify(), "install --global")
        .exits(1)
        .says("the name `team` is taken by the crate in /");
    assert_eq!(project.snapshot(), before);
    project.team("install --global --no-build").exits(0);
    project.run(&with_notify(), "uninstall --global").exits(0);
    project
        .run(&with_notify(), "install --global --no-build")
        .exits(0);
}

#[test]
fn the_program_hands_a_command_to_the_users_launcher() {
    let project = Project::new();
    project.team("install --global").exits(0);
    let status = project
        .run(&crates::program(), "status --global --json")
        .exits(0)
        .json();
    assert_eq!(status["binary"], "current");
    for command in ["list", "log", "backtest", "try stop"] {
        project
            .run(&crates::program(), &format!("{command} --global"))
            .exits(0);
    }
    project
        .run(&crates::program(), "status")
        .exits(1)
        .says("no hook crate");
}

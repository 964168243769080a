use crate::HOOKS;
use agent_hooks::prelude::*;
use agent_hooks::serde_json::{self, Value};
use agent_hooks::testing::{Scene, Session};
use std::fs;
use std::path::Path;

/// The lines of each project's log.
fn logs(session: &Session) -> Vec<Vec<Value>> {
    let projects = fs::read_dir(session.data_dir().join("projects")).unwrap();
    let texts = projects
        .map(|project| fs::read_to_string(project.unwrap().path().join("traces.jsonl")).unwrap());
    texts
        .map(|text| {
            text.lines()
                .map(|line| serde_json::from_str(line).unwrap())
                .collect()
        })
        .collect()
}

fn replayed(fixtures: &[&str]) -> Vec<Value> {
    let session = Session::new(&HOOKS);
    for fixture in fixtures {
        let file =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../fixtures/{fixture}.json"));
        session.replay(file).assert_silent();
    }
    logs(&session).concat()
}

#[test]
fn every_host_leaves_the_same_trace() {
    for host in HOOKS.hosts() {
        let project = tempfile::tempdir().unwrap();
        let session = Session::new(&HOOKS).host(host).project(&project);
        for scene in [
            Scene::session_start(),
            Scene::prompt("Fix it"),
            Scene::edit("src/a.rs", "a", "b").after(),
            Scene::shell("cargo test").after(),
            Scene::stop(),
            Scene::stop().retry(),
            Scene::stop(),
            Scene::session_end(),
        ] {
            session.play(scene).assert_silent();
        }
        let lines = logs(&session).concat();
        let events: Vec<_> = lines.iter().map(|line| &line["event"]).collect();
        assert_eq!(
            events,
            [
                "session_start",
                "edit",
                "shell",
                "turn",
                "turn",
                "session_end"
            ],
            "{host}"
        );
        assert_eq!(lines[1]["files"], json!(["src/a.rs"]));
        assert_eq!(lines[2]["command"], "cargo test");
        for line in &lines {
            assert_eq!(line["version"], 1);
            assert_eq!(line["host"]["name"], host.id());
            assert_eq!(line["session"], lines[0]["session"]);
            assert_eq!(Path::new(line["project"].as_str().unwrap()), project.path());
        }
    }
}

#[test]
fn hosts_share_a_projects_log_and_projects_do_not() {
    let (session, other) = (Session::new(&HOOKS), tempfile::tempdir().unwrap());
    session.play(Scene::stop()).assert_silent();
    let session = session.project(&other);
    session.play(Scene::stop()).assert_silent();
    assert!(logs(&session).iter().map(Vec::len).eq([5, 5]));
}

#[test]
fn a_tab_edit_is_an_edit() {
    let line = &replayed(&["cursor/afterTabFileEdit"])[0];
    assert_eq!(
        (&line["files"], &line["by"]),
        (&json!(["src/main.rs"]), &json!("tab"))
    );
    assert_eq!(
        line["host"],
        json!({ "name": "cursor", "version": "3.30.14", "model": null })
    );
}

#[test]
fn a_patch_lists_all_its_files() {
    let line = &replayed(&["codex/PostToolUse.apply_patch_multi"])[0];
    assert_eq!(line["files"], json!(["b.txt", "src/a.txt", "gone.txt"]));
}

#[test]
fn notify_is_a_turn_unless_stop_has_reported_it() {
    assert_eq!(replayed(&["codex/notify"])[0]["event"], "turn");
    assert_eq!(replayed(&["codex/Stop", "codex/notify"]).len(), 1);
}

#[test]
fn the_model_is_remembered_for_events_that_lack_it() {
    assert_eq!(
        replayed(&["codex/SessionStart", "codex/notify"])[1]["host"]["model"],
        "gpt-5.5"
    );
}

#[test]
fn a_failed_command_is_marked_where_the_host_tells() {
    for (fixture, failed) in [
        ("claude/PostToolUseFailure.Bash", json!(true)),
        ("cursor/postToolUseFailure.shell", json!(true)),
        ("gemini/AfterTool.shell_nonzero", json!(true)),
        ("copilot/PostToolUse.shell_nonzero", json!(true)),
        ("copilot/PostToolUse.shell", json!(false)),
        ("codex/PostToolUse.shell_failed", json!(null)),
    ] {
        assert_eq!(replayed(&[fixture])[0]["failed"], failed, "{fixture}");
    }
}

#[test]
fn a_log_that_cannot_be_written_blocks_nothing() {
    let session = Session::new(&HOOKS);
    fs::create_dir_all(session.data_dir()).unwrap();
    fs::write(session.data_dir().join("projects"), "").unwrap();
    for output in session
        .play(Scene::stop())
        .assert_failed("traces.jsonl")
        .outputs()
    {
        assert!(
            output.exit_code() != 2 && !output.stdout().contains("decision"),
            "{output:?}"
        );
    }
}

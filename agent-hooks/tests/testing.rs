//! The test kit: its samples against captured payloads, and its assertions against wrong answers.

use agent_hooks::prelude::*;
use agent_hooks::testing::{Played, Scene, Session};
use agent_hooks::{Options, run};
use serde_json::Value;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::{fs, io};

hooks_library!(hosts = [claude, cursor, codex, gemini, copilot]);

thread_local! {
    static SEEN: RefCell<Vec<(Event, String)>> = const { RefCell::new(Vec::new()) };
}

fn see(event: &Event, summary: String) {
    SEEN.with_borrow_mut(|seen| seen.push((event.clone(), summary)));
}

fn describe(call: &ToolCall) -> String {
    let added: String = call
        .edits()
        .iter()
        .map(|edit| edit.added().trim_end())
        .collect();
    let subject = call
        .command()
        .map_or_else(|| call.paths().join(" "), str::to_owned);
    format!("{:?} {subject} {added}", call.tool())
        .trim_end()
        .to_owned()
}

#[hook(SessionStart)]
fn start(event: &SessionStart) {
    see(event, "start".to_owned());
}

#[hook(SessionEnd)]
fn end(event: &SessionEnd) {
    see(event, "end".to_owned());
}

#[hook(UserPromptSubmit)]
fn prompt(event: &UserPromptSubmit) -> io::Result<()> {
    see(event, format!("prompt {}", event.prompt()));
    match event.prompt() {
        "fail" => Err(io::Error::other("out of order")),
        _ => Ok(()),
    }
}

#[hook(PreToolUse)]
fn before(call: &PreToolUse) -> Reply<PreToolUse> {
    see(call, format!("before {}", describe(call)));
    match call.command() {
        Some("deny") => Reply::deny("not that"),
        Some("ask") => Reply::ask_or_deny("sure?"),
        Some("rewrite") => Reply::rewrite_command("rewritten"),
        Some("panic") => panic!("not that"),
        _ => Reply::pass(),
    }
}

#[hook(PreToolUse, tool = "Bash", hosts = [claude])]
fn approve(call: &PreToolUse) -> Option<Reply<PreToolUse, Claude>> {
    (call.command()? == "approve").then(|| Reply::approve().message("approved"))
}

#[hook(PostToolUse)]
fn after(call: &PostToolUse) -> io::Result<Option<Reply<PostToolUse>>> {
    see(call, format!("after {}", describe(call)));
    let is_news = call.output().is_some_and(|text| text.contains("news")) && call.once("news")?;
    Ok(is_news.then(|| Reply::pass().context("first news")))
}

#[hook(Stop)]
fn stop(event: &Stop) -> Option<Reply<Stop>> {
    let said = event.last_message()?;
    see(event, format!("stop {said} {}", event.is_retry()));
    (said == "half done").then(|| Reply::keep_working("finish it"))
}

fn seen(played: &Played) -> Vec<(Event, String)> {
    played.assert_passed();
    SEEN.take()
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures")
}

#[track_caller]
fn complaint<T>(test: impl FnOnce() -> T) -> String {
    let panic = catch_unwind(AssertUnwindSafe(|| drop(test()))).expect_err("it should not hold");
    *panic.downcast().unwrap()
}

/// Each scene, what a handler sees of it, and how many hosts have it.
fn scenes() -> Vec<(Scene, String, usize)> {
    let calls = [
        (Scene::shell("echo \"é\"\nls"), "Bash echo \"é\"\nls", 5),
        (
            Scene::write("a b/c.txt", "one\n+two\n"),
            "Edit a b/c.txt one\n+two",
            5,
        ),
        (Scene::edit("a.txt", "old", "new"), "Edit a.txt new", 5),
        (Scene::delete("a.txt"), "Edit a.txt", 3),
        (Scene::read("a.txt"), "Read a.txt", 4),
    ];
    let others = [
        (Scene::session_start(), "start"),
        (Scene::session_end(), "end"),
        (Scene::prompt("hello"), "prompt hello"),
        (Scene::stop().last_message("bye"), "stop bye false"),
        (Scene::stop().retry(), "stop Done. true"),
    ];
    let calls = calls.into_iter().flat_map(|(scene, summary, hosts)| {
        [
            (scene.clone(), format!("before {summary}"), hosts),
            (scene.after(), format!("after {summary}"), hosts),
        ]
    });
    calls
        .chain(others.map(|(scene, summary)| (scene, summary.to_owned(), 5)))
        .collect()
}

#[test]
fn a_scene_means_the_same_on_every_host() {
    for (scene, expected, hosts) in scenes() {
        let summaries: Vec<_> = seen(&scene.play(&HOOKS))
            .into_iter()
            .map(|seen| seen.1)
            .collect();
        assert_eq!(summaries, vec![expected; hosts]);
    }
}

#[test]
fn a_sample_is_detected_as_its_host() {
    let state = tempfile::tempdir().unwrap();
    for (scene, summary, _) in scenes() {
        let session = Session::new(&HOOKS);
        for (event, _) in seen(&session.play(scene)) {
            let options = Options::new()
                .stdin(event.raw().to_string())
                .state_dir(state.path());
            assert_eq!(run(&HOOKS, options).stderr(), "");
            assert_eq!(SEEN.take()[0].0.host(), event.host(), "{summary}");
        }
    }
}

/// Whether every field of `sample` is in `real`, with the same type.
fn fits(sample: &Value, real: &Value) -> bool {
    match (sample, real) {
        (Value::Object(sample), Value::Object(real)) => sample.iter().all(|(key, value)| {
            let is_name = key == "hook_event_name" || key == "tool_name";
            real.get(key).is_some_and(|real| {
                if is_name {
                    value == real
                } else {
                    fits(value, real)
                }
            })
        }),
        (Value::Null, _) | (_, Value::Null) => true,
        _ => std::mem::discriminant(sample) == std::mem::discriminant(real),
    }
}

#[test]
fn a_sample_has_the_shape_of_a_fixture() {
    let mut unlike = Vec::new();
    for (scene, summary, _) in scenes() {
        for (event, _) in seen(&scene.play(&HOOKS)) {
            let mut files = fs::read_dir(fixtures().join(event.host().id())).unwrap();
            let has_twin = files.any(|file| {
                let real = serde_json::from_slice(&fs::read(file.unwrap().path()).unwrap());
                real.is_ok_and(|real| fits(event.raw(), &real))
            });
            if !has_twin {
                unlike.push(format!("{}: {summary}", event.host()));
            }
        }
    }
    // Cursor's `Delete` has a fixture only for after the call.
    assert_eq!(unlike, ["cursor: before Edit a.txt"]);
}

#[test]
fn each_assertion_accepts_its_own_answer_alone() {
    type Assertion = for<'a> fn(&'a Played) -> &'a Played;
    let cases: [(Scene, Assertion); 7] = [
        (Scene::shell("ls"), Played::assert_passed),
        (Scene::shell("deny"), |played| {
            played.assert_denied("not that")
        }),
        (Scene::shell("ask"), |played| played.assert_asked("sure")),
        (Scene::shell("approve"), Played::assert_approved),
        (Scene::shell("rewrite"), |played| {
            played.assert_rewritten("rewritten")
        }),
        (Scene::shell("panic"), |played| {
            played.assert_failed("not that")
        }),
        (Scene::stop().last_message("half done"), |played| {
            played.assert_kept_working("finish")
        }),
    ];
    for (row, (scene, _)) in cases.iter().enumerate() {
        let played = scene.clone().play(&HOOKS).on(Host::CLAUDE);
        for (column, (_, assertion)) in cases.iter().enumerate() {
            let holds = catch_unwind(AssertUnwindSafe(|| assertion(&played))).is_ok();
            assert_eq!(holds, row == column, "assertion {column} on {scene:?}");
        }
    }
}

#[test]
fn texts_must_match() {
    let played = Scene::shell("deny").play(&HOOKS);
    assert!(complaint(|| played.assert_denied("other")).contains("a denial with \"other\""));
    let played = Scene::shell("ls").output("news").play(&HOOKS);
    played.assert_passed().assert_context("first");
    complaint(|| played.assert_context("second"));
    complaint(|| played.assert_message(""));
    complaint(|| played.assert_silent());
    Scene::shell("approve")
        .play(&HOOKS)
        .on(Host::CLAUDE)
        .assert_message("approved");
    Scene::shell("rewrite")
        .play(&HOOKS)
        .assert_rewritten("rewritten");
}

#[test]
fn a_denial_stands_for_an_ask_only_where_the_host_cannot_ask() {
    Scene::shell("ask")
        .play(&HOOKS)
        .assert_asked_or_denied("sure");
    let text = complaint(|| {
        Scene::shell("deny")
            .play(&HOOKS)
            .assert_asked_or_denied("")
            .clone()
    });
    assert!(
        text.contains("on claude:") && !text.contains("on codex:"),
        "{text}"
    );
}

#[test]
fn a_failure_that_blocks_nothing_is_no_pass() {
    let played = Scene::prompt("fail").play(&HOOKS);
    played.assert_failed("out of order");
    for host in HOOKS.hosts() {
        assert!(complaint(|| played.on(host).assert_passed().clone()).contains("the hook failed"));
    }
}

#[test]
fn a_complaint_has_the_host_the_payload_and_the_reply() {
    let played = Session::new(&HOOKS)
        .host(Host::GEMINI)
        .play(Scene::shell("deny"));
    let text = complaint(|| played.assert_passed());
    for part in [
        "on gemini:",
        "run_shell_command",
        r#"{"decision":"deny","reason":"not that"}"#,
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert_eq!(played.outputs().count(), 1);
}

#[test]
fn no_host_at_all_is_a_failure() {
    let session = Session::new(&HOOKS).host(Host::CODEX);
    assert!(complaint(|| session.play(Scene::read("a"))).contains("no host has the scene"));
    assert!(complaint(|| session.replay(fixtures().join("gemini"))).contains("no payload"));
    assert!(
        complaint(|| session.play(Scene::stop()).on(Host::CLAUDE)).contains("nothing was played")
    );
}

#[test]
fn state_lasts_as_long_as_the_session() {
    let news = Scene::shell("ls").output("news");
    let session = Session::new(&HOOKS);
    session.play(news.clone()).assert_context("first");
    session.play(news.clone()).assert_silent();
    news.play(&HOOKS).assert_context("first");
    let project = SEEN.take()[0].0.cwd().to_owned();
    assert!(project.is_dir());
    drop(session);
    assert!(!project.parent().unwrap().exists());
}

#[test]
fn retries_reach_the_cap_and_a_new_turn_starts_afresh() {
    let (session, stop) = (
        Session::new(&HOOKS),
        Scene::stop().last_message("half done"),
    );
    session.play(stop.clone()).assert_kept_working("finish");
    for _ in 0..2 {
        session
            .play(stop.clone().retry())
            .assert_kept_working("finish");
    }
    session.play(stop.clone().retry()).assert_passed();
    session.play(stop).assert_kept_working("finish");
}

#[test]
fn an_edit_is_the_whole_file_on_cursor() {
    let project = tempfile::tempdir().unwrap();
    fs::write(project.path().join("a"), "one two").unwrap();
    let session = Session::new(&HOOKS).project(&project).host(Host::CURSOR);
    assert_eq!(
        seen(&session.play(Scene::edit("a", "two", "2")))[0].1,
        "before Edit a one 2"
    );
    let done = Scene::edit("a", "one", "one two").after();
    assert_eq!(seen(&session.play(done))[0].1, "after Edit a one two");
}

#[test]
fn a_recording_is_replayed_in_order_in_the_chosen_project() {
    let (folder, project) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (fixture, name) in [
        (
            "copilot/SessionStart.camel.json",
            "copilot.SessionStart.999-7.json",
        ),
        (
            "claude/PreToolUse.Edit.json",
            "claude.PreToolUse.1000-6.json",
        ),
        ("claude/Stop.json", "claude.Stop.1001-5.json"),
        ("README.md", "README.md"),
    ] {
        fs::copy(fixtures().join(fixture), folder.path().join(name)).unwrap();
    }
    let seen = seen(&Session::new(&HOOKS).project(&project).replay(&folder));
    let summaries: Vec<_> = seen.iter().map(|seen| &seen.1).collect();
    assert_eq!(
        summaries,
        ["start", "before Edit a.txt bye", "stop done false"]
    );
    assert_eq!(seen[1].0.cwd(), project.path());
    assert_eq!(seen[2].0.cwd(), project.path().join("sub"));
}

#[test]
fn any_other_file_is_replayed_by_detection() {
    let session = Session::new(&HOOKS);
    let played = session.replay(fixtures().join("cursor/preToolUse.windows-bom.json"));
    assert_eq!(seen(&played.on(Host::CURSOR)).len(), 1);
    session
        .replay(fixtures().join("README.md"))
        .assert_failed("");
    assert!(complaint(|| session.replay("missing.json")).contains("missing.json"));
}

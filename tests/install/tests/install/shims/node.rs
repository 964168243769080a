//! The shims at work, in a stand-in for each host.

use super::{FROZEN, OPENCODE, PI};
use crate::crates::{self, GUARD, HEAD, binary};
use crate::prebuilt;
use crate::project::Project;
use crate::wired::{PUBLISHED, Shell, Wired, source};
use agent_hooks_tests::{Ran, TestHost};
use serde_json::{Value, json};
use std::{env, fs};

/// Each interface for plugins, with the shim that serves it.
const APIS: [(&str, &str); 3] = [("opencode", OPENCODE), ("opencode2", OPENCODE), ("pi", PI)];

/// A guard on each side of a call, and a handler that fails at every stop.
const GUARDS: &str = r#"
use agent_hooks::prelude::*;
hooks_main!(hosts = [opencode, pi]);

#[hook(PreToolUse)]
fn before(call: &PreToolUse) -> Reply<PreToolUse> {
    match call.command().unwrap().split_at(3) {
        ("no ", rest) => Reply::deny(rest),
        ("do ", rest) => Reply::rewrite_command(rest),
        _ => Reply::pass(),
    }
}

#[hook(PostToolUse, on_error = deny)]
fn after(_: &PostToolUse) -> Reply<PostToolUse> {
    Reply::redact(["output"])
}

#[hook(Stop)]
fn stop(_: &Stop) -> Result<(), String> {
    Err("no luck".to_owned())
}
"#;

/// Plays a session in `project` through the text `shim`, and gives the `Report` of `host.mjs`.
fn play(project: &Project, api: &str, shim: &str, command: &str) -> Value {
    let folders = env::var_os("PATH").unwrap();
    let mut programs = env::split_paths(&folders).map(|folder| folder.join("node"));
    let node = programs.find(|program| program.is_file());
    let mut process = project.command(node.expect("`node` is on the PATH"));
    process.args(["--input-type=module", "--eval", include_str!("host.mjs")]);
    let request = json!({ "api": api, "shim": shim, "command": command });
    Ran::of(&mut process, &request.to_string()).exits(0).json()
}

/// The same through each of the project's own shims.
fn play_all(project: &Project, command: &str) -> [Value; 3] {
    APIS.map(|(api, file)| play(project, api, &project.read(file), command))
}

#[track_caller]
fn assert_all_say(reports: &[Value], key: &str, text: &str) {
    for report in reports {
        assert!(report[key].to_string().contains(text), "{report}");
    }
}

fn guarded() -> Project {
    let project = Project::new();
    let program = binary("team", &[GUARDS]);
    project.run(&program, "install").exits(0);
    project
}

/// Makes the binary of `project` run `script` at `event`, and have no opinion at any other.
fn misbehave(project: &Project, event: &str, script: &str) {
    let pass = TestHost::get("pi").replies.pass;
    let whole = format!("[ \"$4\" = {event} ] || exec echo '{pass}'\n{script}");
    project.put_program("team", &whole);
    fs::rename(project.path("~/bin/team"), project.path(PUBLISHED)).unwrap();
}

#[test]
#[ignore = "needs Node"]
fn text_stays_text_in_both_directions() {
    let project = guarded();
    let text = "'\"`touch a` $(touch b) ${x} %s \\n é😀\u{2028}\r\n".repeat(20_000);
    let before = project.snapshot();
    for report in play_all(&project, &format!("no {text}")) {
        assert!(report["denial"] == text && report["ran"].is_null());
    }
    for report in play_all(&project, &format!("do {text}")) {
        assert!(report["ran"] == text);
        assert_eq!(report["output"], "the [redacted]");
    }
    assert_eq!(project.snapshot(), before);
}

#[test]
#[ignore = "needs Node"]
fn a_binary_that_gives_no_reply_denies_a_call_and_withholds_an_output() {
    let project = guarded();
    for (script, cause) in [
        ("kill -KILL $$", "ended with SIGKILL"),
        (r#"echo '{"agent_hooks_shim":1}'; exit 101"#, "code 101"),
        ("exit 0", "not a reply"),
        ("echo junk", "not a reply"),
        ("echo null", "not a reply"),
        ("echo '[]'", "not a reply"),
        (r#"echo '{"agent_hooks_shim":2}'"#, "not a reply"),
    ] {
        for (event, key) in [("PreToolUse", "denial"), ("PostToolUse", "output")] {
            misbehave(&project, event, script);
            assert_all_say(&play_all(&project, "pwd"), key, cause);
        }
    }
}

#[test]
#[ignore = "needs Node"]
fn a_binary_that_hangs_denies_although_its_child_holds_the_pipes() {
    let project = guarded();
    let script = "while [ -e .git ]; do sleep 1; done & wait";
    misbehave(&project, "PreToolUse", script);
    let reports = APIS.map(|(api, file)| {
        let shim = project.read(file);
        let hasty = shim.replace(r#""timeoutSec": 100"#, r#""timeoutSec": 1"#);
        play(&project, api, &hasty, "pwd")
    });
    assert_all_say(&reports, "denial", "did not answer in 1 s");
}

#[test]
#[ignore = "needs Node"]
fn without_a_guard_a_failure_is_told_and_blocks_nothing() {
    let project = Project::new();
    project.team("install").exits(0);
    misbehave(&project, "PostToolUse", "echo junk");
    let reports = play_all(&project, "pwd");
    assert_all_say(&reports, "output", "the output");
    assert_all_say(&reports, "told", "not a reply");
}

#[test]
#[ignore = "needs Node"]
fn a_failure_at_a_stop_is_told_to_the_user_alone_and_starts_no_turn() {
    let reports = play_all(&guarded(), "pwd");
    assert_all_say(&reports, "told", "no luck");
    assert_eq!(reports[1]["wentOn"], false);
    assert!(!reports[1]["toldModel"].as_str().unwrap().contains("luck"));
}

#[test]
#[ignore = "needs Node"]
fn the_hosts_event_loop_runs_while_a_hook_does() {
    let project = guarded();
    let denial = TestHost::get("pi").denial("pong");
    let script = format!(": >ping; until [ -e pong ]; do sleep 0.05; done; echo '{denial}'");
    misbehave(&project, "PreToolUse", &script);
    for (api, file) in APIS {
        let report = play(&project, api, &project.read(file), "pwd");
        assert_eq!(report["denial"], "pong");
        for signal in ["ping", "pong"] {
            fs::remove_file(project.path(signal)).unwrap();
        }
    }
}

#[test]
#[ignore = "needs Node"]
fn a_missing_binary_or_launcher_is_told_and_denies_only_if_required() {
    for missing in [".agent-hooks/team/local", ".agent-hooks"] {
        for (flag, key, text) in [
            ("--required", "denial", "Hooks are "),
            ("--no-required", "ran", "danger"),
        ] {
            let project = Project::new();
            project.team(&format!("install {flag}")).exits(0);
            fs::remove_dir_all(project.path(missing)).unwrap();
            let reports = play_all(&project, "danger");
            assert_all_say(&reports, key, text);
            assert_all_say(&reports, "told", "Hooks are off");
            let off = project.with("AGENT_HOOKS", "off");
            assert_all_say(&play_all(&off, "danger"), "ran", "danger");
        }
    }
}

#[test]
#[ignore = "needs Node"]
fn a_fresh_clone_without_rust_is_guarded() {
    let reports = play_all(&prebuilt::teammate(Shell::Sh).project, "danger");
    assert_all_say(&reports, "denial", "second edition");
}

#[test]
#[ignore = "needs Node"]
fn the_users_own_shim_guards_any_project() {
    let project = Project::new();
    let program = binary("team", &[&HEAD, GUARD]);
    project.run(&program, "install --global").exits(0);
    let reports = APIS.map(|(api, _)| {
        let host = TestHost::get(api.trim_end_matches('2'));
        let file = format!("~/{}", host.install.as_ref().unwrap().user_config);
        play(&project, api, &project.read(&file), "danger")
    });
    assert_all_say(&reports, "denial", "first edition");
}

#[test]
#[ignore = "needs Node"]
fn a_subfolder_is_guarded_by_opencode_itself_and_through_a_relay_on_pi() {
    let project = Wired::new(Shell::Sh, &source("first"), &["--subfolders"]).project;
    let relays = fs::read_dir(project.path("~/.pi/agent/extensions"));
    let relay = fs::read_to_string(relays.unwrap().next().unwrap().unwrap().path()).unwrap();
    let inside = project.beside(project.path("sub").to_str().unwrap());
    let plugin = project.read(OPENCODE);
    let reports = [
        ("opencode", &plugin),
        ("opencode2", &plugin),
        ("pi", &relay),
    ]
    .map(|(api, shim)| play(&inside, api, shim, "danger"));
    assert_all_say(&reports, "denial", "first edition");

    // At the root, Pi has loaded the project's own shim.
    let elsewhere = project.beside(project.home().to_str().unwrap());
    for start in [&project, &elsewhere] {
        let report = play(start, "pi", &relay, "danger");
        assert_eq!(
            [&report["ran"], &report["told"]],
            [&json!("danger"), &json!([])]
        );
    }
}

#[test]
#[ignore = "needs Node"]
fn the_first_shims_work_with_todays_launcher_and_binary() {
    let project = Project::new();
    project.team("install").exits(0);
    crates::copy_folder(format!("{}/project", *FROZEN), project.root());
    assert_all_say(&play_all(&project, "danger"), "denial", "first edition");
    assert_all_say(&play_all(&project, "pwd"), "output", "the output");
}

//! Today's code, with the files that release 1b5fe06 left on users' machines.
//!
//! New installs may differ from the old ones, so nothing here compares the two, except where Codex
//! would ask for a new review.

use crate::crates::{self, REPOSITORY};
use crate::project::Project;
use crate::wired::{Moment, Shell, Wired, assert_denial};
use agent_hooks_tests::Ran;
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};

/// The release's hosts: the id, the event before a tool, the project's config and the user's.
#[rustfmt::skip]
const RELEASED_HOSTS: [[&str; 4]; 5] = [
    ["claude", "PreToolUse", ".claude/settings.json", ".claude/settings.json"],
    ["cursor", "preToolUse", ".cursor/hooks.json", ".cursor/hooks.json"],
    ["codex", "PreToolUse", ".codex/hooks.json", ".codex/hooks.json"],
    ["gemini", "BeforeTool", ".gemini/settings.json", ".gemini/settings.json"],
    ["copilot", "PreToolUse", ".github/hooks/agent-hooks.json", ".copilot/hooks/agent-hooks.json"],
];

const PROJECT_INSTALLS: [&str; 2] = ["project", "project-required"];
const GLOBAL_INSTALLS: [&str; 2] = ["global", "global-required"];
const STATE: &str = "~/.local/state/agent-hooks";

fn fixture(path: &str) -> PathBuf {
    Path::new(REPOSITORY)
        .join("fixtures/releases/1b5fe06")
        .join(path)
}

fn read_fixture(path: &str) -> String {
    fs::read_to_string(fixture(path)).unwrap()
}

/// Writes the release's hook crate, with today's library as its dependency.
fn write_crate(folder: &Path) {
    crates::copy_folder(fixture("crate"), folder);
    for manifest in ["Cargo.toml", "library/Cargo.toml"] {
        let text = read_fixture(&format!("crate/{manifest}"));
        let library = format!("{REPOSITORY}/agent-hooks");
        fs::write(folder.join(manifest), text.replace("AGENT_HOOKS", &library)).unwrap();
    }
    crates::lock(folder);
}

/// The release's hook crate, built with today's library outside every project.
fn pinned() -> PathBuf {
    crates::build_once("pinned", "", write_crate)
}

/// A machine with the user's own files, and over them what `install` wrote into that fixture.
fn machine(install: Option<&str>) -> Project {
    let project = Project::new();
    crates::copy_folder(fixture("original/project"), project.root());
    crates::copy_folder(fixture("original/home"), project.home());
    match install {
        Some(name) if is_global(name) => {
            crates::copy_folder(fixture(name), project.home());
            project.write("~/.codex/config.toml", codex_settings(&project, name));
        }
        Some(name) => crates::copy_folder(fixture(name), project.root()),
        None => {}
    }
    project
}

/// The `config.toml` of a global install, with `notify` pointing into this machine's home.
fn codex_settings(project: &Project, install: &str) -> String {
    read_fixture(&format!("{install}/.codex/config.toml"))
        .replace("/home/user", project.home().to_str().unwrap())
}

fn is_global(install: &str) -> bool {
    GLOBAL_INSTALLS.contains(&install)
}

fn wired(project: &Project) -> Wired {
    Wired {
        project: project.clone(),
        shell: Shell::Sh,
    }
}

/// Calls each entry as the release wrote it, whatever the configs hold by now.
fn assert_old_entries_answer(project: &Project, install: &str) {
    let wired = wired(project);
    for [host, before_tool, in_project, in_home] in RELEASED_HOSTS {
        let file = if is_global(install) {
            in_home
        } else {
            in_project
        };
        let text = read_fixture(&format!("{install}/{file}")).replace("// My settings", "");
        let config: Value = text.parse().unwrap();
        // This comes first, because a guard waits for the first build.
        let denied = wired.call_entry(host, &config, before_tool, "danger");
        assert_denial(denied, host, "Policy forbids danger");
        let idle = wired.with("AGENT_HOOKS_NO_BUILD", "1");
        for event in config["hooks"].as_object().unwrap().keys() {
            idle.call_entry(host, &config, event, "ls")
                .exits(0)
                .says(&format!("reached {event} on {host}"));
        }
    }
    if is_global(install) {
        let config = codex_settings(project, install);
        let notify = config
            .lines()
            .find_map(|line| line.strip_prefix("notify = "));
        let words: Vec<String> = serde_json::from_str(notify.unwrap()).unwrap();
        let notice = r#"{"type": "agent-turn-complete", "thread-id": "t-1"}"#;
        Ran::of(project.command(&words[0]).args(&words[1..]).arg(notice), "")
            .exits(0)
            .says("reached notify on codex");
    }
}

fn scope_flag(install: &str) -> &'static str {
    if is_global(install) { " --global" } else { "" }
}

/// Runs a plain `install`, and checks what it must keep.
fn upgrade(project: &Project, program: &Path, install: &str) {
    let scope = scope_flag(install);
    let run = |line: &str| project.run(program, &format!("{line}{scope}")).exits(0);
    run("install");
    run("install --check");
    let status = run("status --json").json();
    assert_eq!(
        status["required"],
        install.ends_with("required"),
        "{status}"
    );
    for [host, ..] in RELEASED_HOSTS {
        let status = run(&format!("status --json --host {host}")).json();
        assert_eq!(status["hosts"][0]["status"], "installed", "{status}");
    }
    run("rule list --host codex")
        .says("installed")
        .never_says("absent");

    // Codex skips an entry that has changed or moved until the user reviews it again.
    let released = read_fixture(&format!("{install}/.codex/hooks.json"));
    if is_global(install) {
        assert_eq!(project.read("~/.codex/hooks.json"), released);
        assert_eq!(
            project.read("~/.codex/config.toml"),
            codex_settings(project, install)
        );
    } else {
        assert_eq!(project.read(".codex/hooks.json"), released);
    }
}

/// Runs `uninstall`, and checks that the user's own files are all that is left.
fn uninstall(project: &Project, program: &Path, install: &str) {
    let line = format!("uninstall{}", scope_flag(install));
    project.run(program, &line).exits(0);
    // The crate and the tools are the test's own, and state and caches outlive an install.
    let kept = ["hooks", "~/bin", "~/builds", "~/.local", "~/.cache"];
    let files = |project: &Project| -> Vec<_> {
        let top = project.root().parent().unwrap();
        let mut files = project.snapshot();
        files.retain(|path, _| !kept.iter().any(|name| path.starts_with(project.path(name))));
        files
            .into_iter()
            .map(|(path, text)| (path.strip_prefix(top).unwrap().to_owned(), text))
            .collect()
    };
    assert_eq!(files(project), files(&machine(None)), "{install}");
}

#[test]
fn the_crate_passes_its_own_tests_and_replays_the_recording() {
    let mut cargo = crates::shared_cargo(pinned().parent().unwrap(), "test");
    Ran::of(cargo.env("RECORDING", fixture("recording")), "")
        .exits(0)
        .says("5 passed");
}

#[test]
fn a_project_install_builds_answers_upgrades_and_uninstalls() {
    for install in PROJECT_INSTALLS {
        let project = machine(Some(install)).with_cargo();
        write_crate(&project.path("hooks"));
        assert_old_entries_answer(&project, install);
        assert_eq!(wired(&project).builds(), 1);

        // This is where the old launchers look for the binary.
        let built = project.path(".agent-hooks/pinned/local/bin/pinned");
        upgrade(&project, &built, install);
        for [host, ..] in RELEASED_HOSTS {
            let denied = wired(&project).call(host, Moment::Before("danger"));
            assert_denial(denied, host, "Policy forbids danger");
        }
        assert_old_entries_answer(&project, install);
        uninstall(&project, &pinned(), install);
    }
}

#[test]
fn a_global_install_answers_upgrades_and_uninstalls() {
    for install in GLOBAL_INSTALLS {
        let project = machine(Some(install));
        // A global launcher builds nothing, so the binary is put where it looks.
        let folder = project.path("~/.agent-hooks/pinned/local/bin");
        fs::create_dir_all(&folder).unwrap();
        Ran::of(project.command("cp").arg(pinned()).arg(folder), "").exits(0);
        assert_old_entries_answer(&project, install);

        upgrade(&project, &pinned(), install);
        assert_old_entries_answer(&project, install);
        uninstall(&project, &pinned(), install);
    }
}

#[test]
fn uninstall_needs_no_upgrade_first() {
    for install in PROJECT_INSTALLS.into_iter().chain(GLOBAL_INSTALLS) {
        uninstall(&machine(Some(install)), &pinned(), install);
    }
}

/// A machine with the state that the release saved.
fn with_state() -> Project {
    let project = Project::new();
    crates::copy_folder(fixture("state"), &project.path(STATE));
    project
}

/// Sends `program` a recorded payload of `host`: 0 is its tool call, and 1 is its stop.
fn send_recorded(project: &Project, program: &Path, host: &str, index: usize) -> Ran {
    let mut names: Vec<_> = fs::read_dir(fixture("recording"))
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.starts_with(host))
        .collect();
    names.sort_by_key(|name| name.split('.').nth(2).map(str::to_owned));
    let event = names[index].split('.').nth(1).unwrap();
    let payload = read_fixture(&format!("recording/{}", names[index]));
    let mut command = project.command(program);
    Ran::of(command.args(["--host", host, "--event", event]), &payload).exits(0)
}

/// The records that follow the released ones in a log. Those must still be there, byte for byte.
fn appended(project: &Project, log: &str) -> Vec<Value> {
    let now = project.read(&format!("{STATE}/{log}"));
    let added = now.strip_prefix(&read_fixture(&format!("state/{log}")));
    added
        .unwrap()
        .lines()
        .map(|line| line.parse().unwrap())
        .collect()
}

#[test]
fn a_session_goes_on_with_its_state_and_its_log() {
    let project = with_state();
    for [host, ..] in RELEASED_HOSTS {
        send_recorded(&project, &pinned(), host, 0).says("call 2, first: false");
    }
    let records = appended(&project, "data/pinned/calls.jsonl");
    assert_eq!(records.len(), RELEASED_HOSTS.len());
    for (record, [host, ..]) in records.iter().zip(RELEASED_HOSTS) {
        let fields = ["version", "host", "calls"].map(|key| &record[key]);
        assert_eq!(fields, [&json!(2), &json!(host), &json!(2)]);
    }
}

#[test]
fn the_retries_that_were_counted_still_count() {
    // The crate allows two retries, and the release has counted one.
    for (project, expected) in [
        (with_state(), [true, false]),
        (Project::new(), [true, true]),
    ] {
        for [host, ..] in RELEASED_HOSTS {
            let is_sent_back = |_| {
                let reply = send_recorded(&project, &pinned(), host, 1).json();
                reply["reason"] == "Run the tests" || reply["followup_message"] == "Run the tests"
            };
            assert_eq!([0, 1].map(is_sent_back), expected, "{host}");
        }
    }
}

#[test]
fn the_trace_example_goes_on_with_its_traces() {
    let trace = crates::build_once("trace", "", |folder| {
        crates::write(folder, "trace", "");
        crates::copy_folder(
            format!("{REPOSITORY}/examples/trace/src"),
            &folder.join("src"),
        );
    });
    let project = with_state();
    for [host, ..] in RELEASED_HOSTS {
        send_recorded(&project, &trace, host, 0);
    }
    // The release has traced this turn, and marked it with `once`.
    send_recorded(&project, &trace, "codex", 1);

    let mut hosts = Vec::new();
    for folder in fs::read_dir(fixture("state/data/trace/projects")).unwrap() {
        let id = folder.unwrap().file_name().into_string().unwrap();
        for record in appended(&project, &format!("data/trace/projects/{id}/traces.jsonl")) {
            assert_eq!(record["event"], "shell", "{record}");
            hosts.push(record["host"]["name"].as_str().unwrap().to_owned());
        }
    }
    hosts.sort();
    assert_eq!(hosts, ["claude", "codex", "copilot", "cursor", "gemini"]);
}

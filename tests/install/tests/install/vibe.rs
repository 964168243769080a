//! Mistral Vibe has no session start, and skips the hooks of a folder that is not trusted.

use crate::doctor::healthy;
use crate::project::entry;
use crate::wired::{MAIN, Shell, Wired, source};
use agent_hooks_tests::{Payload, Ran};
use serde_json::json;
use std::thread;
use std::time::{Duration, Instant};

/// Runs the entry for `event` in `session`. A tool event is about the shell line `line`.
fn send(wired: &Wired, session: &str, event: &str, line: &str) -> Ran {
    let payload = match event {
        "pre_tool" => Payload::shell("vibe", line),
        _ => Payload::of("vibe", "Stop"),
    };
    let config = wired.project.config(".vibe/hooks.toml");
    let mut command = wired.project.command("sh");
    command.args(["-c", entry(&config, event)["command"].as_str().unwrap()]);
    let payload = payload
        .in_folder(wired.project.root())
        .with("session_id", session);
    Ran::of(&mut command, &payload.text()).exits(0)
}

/// The build is not waited for, so there is a moment when even its lock is missing.
fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_mins(10), "the build hangs");
        thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn the_first_call_of_a_session_starts_the_rebuild_and_says_so_once() {
    let wired = Wired::new(Shell::Sh, &source("first"), &[]);
    send(&wired, "one", "pre_tool", "ls").passes("vibe");
    wired.project.write("~/builds", "");
    wired.project.write(MAIN, source("second"));
    send(&wired, "one", "pre_tool", "ls").passes("vibe");
    send(
        &wired.with("AGENT_HOOKS_NO_BUILD", "1"),
        "two",
        "pre_tool",
        "ls",
    )
    .says("have changed");
    assert_eq!(wired.builds(), 0);

    assert!(
        send(&wired, "three", "pre_tool", "ls")
            .stdout
            .contains("have changed")
    );
    send(&wired, "three", "pre_tool", "ls").passes("vibe");
    wait_until(|| send(&wired, "three", "pre_tool", "danger").reason() == "second edition");
    wired.wait_for_build();
    send(&wired, "three", "post_agent", "").passes("vibe");
}

#[test]
fn the_first_stop_tells_of_a_rebuild_that_failed() {
    let wired = Wired::new(Shell::Sh, &source("first"), &[]);
    wired.project.write(MAIN, "fn main() {");
    send(&wired, "one", "pre_tool", "ls").says("have changed");
    wait_until(|| {
        wired
            .project
            .path(".agent-hooks/team/local/failed")
            .exists()
    });
    let idle = wired.with("AGENT_HOOKS_NO_BUILD", "1");
    assert!(
        send(&idle, "one", "post_agent", "")
            .stdout
            .contains("do not compile")
    );
    send(&idle, "one", "post_agent", "").passes("vibe");
    assert_eq!(
        send(&idle, "one", "pre_tool", "danger").reason(),
        "first edition"
    );
}

#[test]
fn doctor_reads_the_nearest_decision_on_trust_and_writes_none() {
    let project = healthy();
    let doctor = || project.team("doctor --host vibe");
    doctor().exits(1).says("not trusted");
    assert!(!project.path("~/.vibe").exists());
    let (root, above) = (json!(project.root()), json!(project.root().parent()));
    for (records, code) in [
        (format!("trusted = [{root}]"), 0),
        (format!("\u{feff}# mine\r\ntrusted = [{above}]\r\n"), 0),
        (format!("trusted = [{above}]\nuntrusted = [{root}]"), 1),
    ] {
        project.write("~/.vibe/trusted_folders.toml", records);
        doctor().exits(code);
    }
}

//! Background handlers, in the test kit and in real processes.

use agent_hooks::Host;
use agent_hooks::testing::{Scene, Session};
use agent_hooks_tests::{DEFAULT_HOSTS, Payload, Ran, Sandbox, walk};
use background_hooks::HOOKS;
use std::fs;
use std::time::{Duration, Instant};

const PROGRAM: &str = env!("CARGO_BIN_EXE_background-hooks");

fn ran(command: &str) -> Scene {
    Scene::shell(command).after()
}

#[test]
fn context_arrives_once_at_the_next_event_that_can_carry_it() {
    let session = Session::new(&HOOKS);
    session.play(ran("every say heron")).assert_silent();
    session.play(Scene::shell("deny")).assert_denied("No");
    session.play(ran("ls")).assert_context("heron");
    session.play(ran("ls")).assert_silent();
    session.play(Scene::stop()).assert_silent();
}

#[test]
fn context_waits_on_a_host_that_would_drop_it() {
    let session = Session::new(&HOOKS);
    session.play(ran("every say heron")).assert_silent();
    let before = session.play(Scene::shell("ls"));
    before.on(Host::CLAUDE).assert_context("heron");
    before.on(Host::GEMINI).assert_silent();
    let after = session.play(ran("ls"));
    after.on(Host::CLAUDE).assert_silent();
    after.on(Host::GEMINI).assert_context("heron");
}

#[test]
fn a_stop_sends_the_agent_back_until_the_cap() {
    let session = Session::new(&HOOKS);
    let mut stop = Scene::stop();
    for _ in 0..3 {
        session.play(ran("every say heron")).assert_silent();
        session.play(stop).assert_kept_working("heron");
        stop = Scene::stop().retry();
    }
    session.play(ran("every say heron")).assert_silent();
    let last = session.play(stop);
    last.assert_passed();
    last.on(Host::CLAUDE)
        .assert_message("Still unresolved: heron");
}

#[test]
fn a_stop_does_not_wait_for_its_own_job() {
    let session = Session::new(&HOOKS).host(Host::CLAUDE);
    session
        .play(Scene::stop().last_message("review"))
        .assert_silent();
    session
        .play(Scene::prompt("Go on"))
        .assert_context("reviewed");
}

#[test]
fn messages_and_failures_reach_the_user() {
    let session = Session::new(&HOOKS).host(Host::CODEX);
    session.play(ran("every tell heron")).assert_silent();
    session
        .play(ran("every error egret"))
        .assert_message("heron");
    let cause = "`every` returned an error: egret";
    session.play(Scene::stop()).assert_failed(cause);
    session.play(Scene::stop()).assert_silent();
}

/// One session of one host, with real processes.
struct Real {
    sandbox: Sandbox,
    host: &'static str,
}

impl Real {
    fn new(host: &'static str) -> Self {
        let sandbox = Sandbox::default();
        Self { sandbox, host }
    }

    fn send(&self, payload: Payload) -> Ran {
        let payload = payload.in_folder(&self.sandbox.project);
        let payload = payload
            .with("session_id", "one")
            .with("conversation_id", "one");
        self.sandbox
            .hook(PROGRAM)
            .args(["--host", self.host])
            .run(payload)
    }

    fn after(&self, command: &str) -> Ran {
        self.send(Payload::of(self.host, "PostToolUse").with("tool_input/command", command))
    }

    fn stop(&self) -> Ran {
        self.send(Payload::of(self.host, "Stop"))
    }

    fn started(&self) -> Vec<String> {
        let files = fs::read_dir(&self.sandbox.project).unwrap();
        let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut words: Vec<_> = names
            .filter_map(|name| name.strip_prefix("started-").map(str::to_owned))
            .collect();
        words.sort();
        words
    }

    fn await_starts(&self, count: usize) {
        let end = Instant::now() + Duration::from_mins(1);
        while self.started().len() < count {
            assert!(Instant::now() < end, "only {:?} started", self.started());
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn release(&self) {
        self.sandbox.write("project/go", "");
    }
}

#[test]
fn the_host_is_answered_first_and_a_stop_waits() {
    for host in DEFAULT_HOSTS {
        let real = Real::new(host);
        real.after("every hold heron").passes(host).logs(&[]);
        real.await_starts(1);
        real.release();
        assert_eq!(real.stop().reason(), "heron");
        real.stop().passes(host).logs(&[]);
    }
}

#[test]
fn latest_skips_to_the_newest_event_and_keeps_only_its_result() {
    let real = Real::new("claude");
    real.after("latest hold a").passes("claude");
    real.await_starts(1);
    for word in ["b", "c", "d"] {
        real.after(&format!("latest hold {word}")).passes("claude");
    }
    real.release();
    assert_eq!(real.stop().reason(), "d");
    assert_eq!(real.started(), ["a", "d"]);
}

#[test]
fn processes_jobs_and_results_are_bounded() {
    let real = Real::new("claude");
    for count in 0..64 {
        real.after(&format!("every hold {count}")).passes("claude");
    }
    real.await_starts(4);
    real.after("every hold 64")
        .says("`every` could not be started")
        .says("64 events behind");
    assert_eq!(real.started(), ["0", "1", "2", "3"]);
    real.release();
    let stop = real.stop().says("the oldest 32 were dropped");
    assert_eq!(
        (stop.reason().lines().count(), real.started().len()),
        (32, 64)
    );
}

#[test]
fn a_long_result_is_cut_and_no_payload_stays_behind() {
    let real = Real::new("claude");
    real.send(Payload::shell("claude", "ls")).passes("claude");
    real.after("every flood é").passes("claude");
    let stop = Payload::of("claude", "Stop");
    assert_eq!(real.send(stop).reason(), "é".repeat(4000) + " [cut]");
    let holds_command = |file: &std::path::PathBuf| {
        // The journal has the command if the call was slow.
        !file.ends_with("current.jsonl")
            && fs::read_to_string(file).is_ok_and(|text| text.contains("every flood"))
    };
    assert_eq!(
        walk(&real.sandbox.home).into_iter().find(holds_command),
        None
    );
}

#[test]
fn every_kind_of_failure_is_reported_and_blocks_nothing() {
    let mut cases = vec![
        ("every panic heron", "`every` panicked at"),
        ("every exit now", "`every` called `process::exit`"),
    ];
    if cfg!(unix) {
        cases.push(("every kill itself", "`every` ended without a result"));
        cases.push(("every kill runner", "`every` was killed"));
    }
    for (command, cause) in cases {
        let real = Real::new("claude");
        real.after(command).passes("claude");
        let told =
            format!("[agent-hooks] Work in the background has failed:\n[agent-hooks] {cause}");
        let stop = real.stop().exits(0).never_says("decision");
        let message = &stop.reply()["systemMessage"];
        assert!(message.as_str().unwrap().starts_with(&told), "{message}");
    }
}

#[test]
fn a_handler_is_ended_at_its_timeout() {
    let real = Real::new("claude");
    real.send(Payload::shell("claude", "brief hold a"))
        .passes("claude");
    real.stop().mentions(&["`brief` timed out", "300 ms"]);
}

#[test]
#[cfg(unix)] // Windows cannot catch `process::abort`.
fn a_crash_of_another_handler_loses_no_job() {
    let real = Real::new("claude");
    let crash = real.send(Payload::shell("claude", "brief say crash"));
    crash.denies_naming("claude", &["`guard`", "aborted"]);
    assert_eq!(real.stop().reason(), "crash");
}

#[test]
fn commands_show_and_subscribe_background_handlers() {
    let sandbox = Sandbox::default();
    let run = |args: &[&str]| sandbox.hook(PROGRAM).args(args).run("");
    run(&["list"]).says("background=latest");
    run(&["try", "shell", "brief say heron"])
        .exits(0)
        .says("context  heron");
    run(&["try", "shell", "brief error egret"])
        .exits(1)
        .says("error: egret");
    run(&["install", "--no-build", "--host", "claude"]).exits(0);
    let config = fs::read_to_string(sandbox.path("project/.claude/settings.json")).unwrap();
    for event in ["UserPromptSubmit", "PostToolUseFailure", "Stop"] {
        assert!(config.contains(&format!("--event {event} ")), "{config}");
    }
    assert!(!config.contains("Subagent"), "{config}");
}

#[test]
fn a_job_knows_what_the_guards_decided() {
    let session = Session::new(&HOOKS);
    session
        .play(Scene::shell("brief verdict deny"))
        .assert_denied("No");
    session
        .play(ran("ls"))
        .assert_context("guard said deny: No");

    let real = Real::new("claude");
    assert_eq!(
        real.send(Payload::shell("claude", "brief verdict deny"))
            .reason(),
        "No"
    );
    assert_eq!(real.stop().reason(), "guard said deny: No");
}

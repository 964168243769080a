//! Handlers that cannot answer.

use crate::{FIRST_EXAMPLE, play, scripted};
use agent_hooks_tests::{ErrorExit, HOSTS, Payload, Ran, Sandbox, TestHost};
use serde_json::json;
use std::path::Path;
use std::process::Command;

/// A script, and what the reason must say of it.
type Failure = (&'static str, &'static str);

const CAUGHT: &[Failure] = &[
    ("error=no policy", "returned an error: no policy"),
    ("panic=boom", "boom"),
    ("panic_value", "panicked"),
    ("slice=ééé", "char boundary"),
];

const FATAL: &[Failure] = &[
    ("exit=0", "process::exit"),
    ("exit=2", "process::exit"),
    ("exit_on_thread", "process::exit"),
    ("overflow", "stack overflow"),
    ("overflow_on_thread", "stack overflow"),
    #[cfg(unix)]
    ("abort", "aborted"),
    #[cfg(unix)]
    ("run=kill -TERM $PPID; sleep 1", "signal"),
];

fn every_failure() -> impl Iterator<Item = Failure> {
    CAUGHT.iter().chain(FATAL).copied()
}

fn call(host: impl AsRef<str>) -> Payload {
    Payload::shell(host, "ls")
}

/// Checks that a failure beside a guard blocks nothing, and reaches the user where it can.
#[track_caller]
fn assert_only_reported(ran: &Ran, host: &TestHost) {
    let line = ran.stderr.lines().next().unwrap();
    match host.replies.error_exit {
        ErrorExit::Always => ran.answers("", 1),
        ErrorExit::UnlessGuarded | ErrorExit::Never => ran.tells(host, line),
    };
}

#[test]
fn a_guard_that_fails_denies_and_the_reason_names_it_and_the_cause() {
    for host in HOSTS {
        for (script, cause) in every_failure() {
            let ran = play(&[("second", script)], call(host));
            ran.denies_naming(host, &["`second`", cause])
                .mentions(&["`second`", cause]);
        }
    }
}

#[test]
fn a_guard_that_outlives_its_timeout_denies() {
    for host in HOSTS {
        for script in ["sleep", "spin"] {
            let ran = play(&[("hasty", script)], call(host).with("tool_name", "hasty"));
            ran.denies_naming(host, &["`hasty`", "timed out", "100 ms"]);
        }
    }
}

#[test]
fn a_panic_denies_in_a_build_that_aborts() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("abort");
    let built = Command::new(env!("CARGO"))
        .args([
            "build",
            "--offline",
            "--bin",
            "scripted",
            "--config",
            "profile.dev.panic='abort'",
            "--config",
            "profile.dev.debug=false",
        ])
        .arg("--target-dir")
        .arg(&target)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(
        built.status.success(),
        "{}",
        String::from_utf8_lossy(&built.stderr)
    );
    let sandbox = Sandbox::default();
    let hook = || sandbox.hook(target.join("debug/scripted"));
    for host in HOSTS {
        // The observer would run if the panic unwound.
        let ran = hook()
            .env("first", "panic=a \"b\"\n\\c")
            .env("observer", "print=unwound")
            .run(call(host));
        ran.denies_naming(host, &["`first`", "panicked", "a \"b\" \\c"]);
        assert!(!ran.stderr.contains("unwound"), "{ran:#?}");
        assert_only_reported(&hook().env("observer", "panic=boom").run(call(host)), host);
    }
}

#[test]
fn a_failed_permission_guard_refuses() {
    for host in TestHost::firing("PermissionRequest") {
        let place = host.replies.permission_pointer.unwrap();
        for (script, cause) in every_failure() {
            let ran = play(
                &[("permission", script)],
                Payload::of(host, "PermissionRequest"),
            );
            let refusal = json!({ "behavior": "deny", "message": ran.reason() });
            assert_eq!(
                (ran.reply().pointer(place), ran.code),
                (Some(&refusal), host.replies.denial_code)
            );
            assert!(ran.reason().contains(cause), "{ran:#?}");
        }
    }
}

#[test]
fn an_approval_does_not_survive_a_guard_that_fails() {
    play(&[("first", "panic"), ("third", "approve")], call("claude"))
        .denies_naming("claude", &["`first`"]);
}

#[test]
fn an_error_or_a_panic_stops_no_other_handler() {
    for (script, cause) in CAUGHT {
        let ran = play(
            &[
                ("first", script),
                ("second", "deny=No"),
                ("observer", "print=seen"),
            ],
            call("codex"),
        );
        ran.denies_naming("codex", &[cause, "\nNo"])
            .mentions(&["seen"]);
    }
}

#[test]
fn other_handlers_report_their_failure_and_block_nothing() {
    for host in HOSTS {
        for (script, cause) in every_failure() {
            assert_only_reported(
                play(&[("lenient", script)], call(host)).mentions(&["`lenient`", cause]),
                host,
            );
        }
        let slow = play(&[], call(host).with("tool_name", "hasty_observer"));
        assert_only_reported(slow.mentions(&["`hasty_observer`", "timed out"]), host);
    }
}

#[test]
fn a_fatal_failure_sends_what_was_merged_before_it() {
    for host in HOSTS {
        let slow = play(
            &[("second", "deny=No")],
            call(host).with("tool_name", "hasty_observer"),
        );
        let crashes = FATAL
            .iter()
            .map(|(script, _)| play(&[("first", "deny=No"), ("observer", script)], call(host)));
        for ran in crashes.chain([slow]) {
            assert_eq!(
                (ran.reason().as_str(), ran.code),
                ("No", host.replies.denial_code)
            );
            ran.mentions(&["observer`"]);
        }
    }
}

#[test]
fn a_failure_locks_nobody_out_and_sends_nobody_back_to_work() {
    for (handler, event) in [
        ("start", "SessionStart"),
        ("prompt", "UserPromptSubmit"),
        ("stop", "Stop"),
    ] {
        for host in TestHost::firing(event) {
            for (script, cause) in every_failure() {
                let ran = play(&[(handler, script)], Payload::of(host, event));
                ran.mentions(&[handler, cause])
                    .reports_error(host, ran.stderr.lines().next().unwrap());
            }
        }
    }
}

#[test]
fn the_default_deadline_is_shorter_than_a_hosts_own_short_limit() {
    for (host, hosts_limit) in [("claude", 1500), ("codex", 1000)] {
        let ran = play(&[("end", "sleep")], Payload::of(host, "SessionEnd"));
        let limit = ran
            .answers("", 1)
            .mentions(&["timed out"])
            .stderr
            .rsplit(' ')
            .nth(1)
            .unwrap();
        assert!(limit.parse::<u32>().unwrap() < hosts_limit, "{ran:#?}");
    }
}

#[test]
fn a_call_that_a_guard_cannot_read_is_denied() {
    for host in HOSTS {
        for input in [
            json!({}),
            json!(null),
            json!("ls"),
            json!({ "command": ["ls"], "file_path": 1, "path": "" }),
        ] {
            play(&[], call(host).with("tool_input", input.clone()))
                .denies_naming(host, &["`first`", "command cannot be found"]);
            let write = Payload::write(host, "a", "").with("tool_input", input);
            play(&[], write).denies_naming(host, &["`secrets`", "path cannot be found"]);
        }
        let nameless = call(host).without("tool_name");
        scripted(&Sandbox::default(), &[])
            .before_tool(host)
            .run(nameless)
            .denies_naming(host, &["names no tool"]);
    }
    let other_tool = Payload::fixture("claude/PreToolUse.Read").with("tool_input", json!({}));
    Sandbox::default()
        .hook(FIRST_EXAMPLE)
        .run(other_tool)
        .passes("claude");
}

/// Reading a named pipe blocks forever, as reading from a stalled network drive does.
#[test]
#[cfg(unix)]
fn a_stall_before_the_first_guard_denies() {
    let sandbox = Sandbox::default();
    assert!(
        Command::new("mkfifo")
            .arg(sandbox.path("project/.git"))
            .status()
            .unwrap()
            .success()
    );
    let cases: [(&str, &[&str]); 2] = [
        ("codex", &[]),
        ("copilot", &["--host", "claude", "--event", "PreToolUse"]),
    ];
    let waiting = cases.map(|(host, args)| {
        let mut running = scripted(&sandbox, &[]).args(args).start();
        running.send(
            Payload::write(host, ".env", "")
                .in_folder(sandbox.path("project"))
                .text()
                .as_bytes(),
        );
        (host, running)
    });
    for (host, running) in waiting {
        running
            .wait()
            .denies_blindly(host, &["`secrets`", "timed out"]);
    }
}

#[test]
fn a_panic_that_a_handler_survives_is_still_reported() {
    play(&[("first", "panic_on_thread")], call("codex"))
        .passes("codex")
        .mentions(&["panicked", "elsewhere"]);
}

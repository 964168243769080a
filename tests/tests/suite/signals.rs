//! Signals, resource limits, `exec`, and processes that outlive the hook.

use crate::{SCRIPTED, play};
use agent_hooks_tests::{HOSTS, Hook, Payload, Sandbox};
use std::fs::{self, File};
use std::thread;
use std::time::{Duration, Instant, UNIX_EPOCH};

const LAUNCHING: &str = env!("CARGO_BIN_EXE_launching");

#[track_caller]
fn wait_until(is_done: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(
            start.elapsed() < Duration::from_mins(1),
            "it never happened"
        );
        thread::sleep(Duration::from_millis(20));
    }
}

/// The scripted binary, with files limited to a few kilobytes.
fn with_small_files(sandbox: &Sandbox, script: &str) -> Hook {
    let shell = sandbox.hook("sh").env("first", script);
    shell.args(["-c", r#"ulimit -f 8; exec "$0""#, SCRIPTED])
}

#[test]
fn a_guard_that_a_signal_ends_denies() {
    let signals =
        "ABRT ALRM BUS FPE HUP ILL INT PROF QUIT SEGV SYS TERM TRAP USR1 USR2 VTALRM XCPU XFSZ";
    for host in HOSTS {
        for signal in signals.split(' ') {
            let script = format!("run=kill -{signal} $PPID");
            play(&[("first", &script)], Payload::shell(host, "ls"))
                .denies_naming(host, &["gave no answer", "`first`"]);
        }
    }
}

#[test]
fn a_guard_that_prints_past_the_limit_on_file_size_denies() {
    let script = format!("print={}", "x".repeat(10_000));
    for host in HOSTS {
        with_small_files(&Sandbox::default(), &script)
            .run(Payload::shell(host, "ls"))
            .denies_naming(host, &["`first`", "`ulimit -f`"]);
    }
}

#[test]
fn a_limit_on_file_size_does_not_disturb_a_guard_that_stays_under_it() {
    for host in HOSTS {
        with_small_files(&Sandbox::default(), "print=short")
            .run(Payload::shell(host, "ls"))
            .passes(host)
            .logs(&["short"]);
    }
}

/// This is the limit that `docs/failure.md` states.
#[test]
fn after_exec_the_host_gets_only_the_new_programs_exit_code() {
    let ran = Sandbox::default()
        .hook(LAUNCHING)
        .run(Payload::shell("claude", "exec"));
    assert_eq!((ran.stdout.as_str(), ran.code), ("", 7));
}

#[test]
fn old_sessions_are_deleted_only_after_the_guard_has_answered() {
    let sandbox = Sandbox::default();
    let sessions = sandbox.project.join("sessions");
    for number in 0..100 {
        let folder = sessions.join(format!("{number:032x}"));
        fs::create_dir_all(&folder).unwrap();
        File::open(folder)
            .unwrap()
            .set_modified(UNIX_EPOCH)
            .unwrap();
    }
    let call = Payload::shell("claude", "save state and count sessions");
    sandbox
        .hook(LAUNCHING)
        .env("AGENT_HOOKS_STATE_DIR", &sandbox.project)
        .run(call.in_folder(&sandbox.project))
        .denies("claude", "101");
    wait_until(|| fs::read_dir(&sessions).unwrap().count() == 1);
}

#[cfg(target_os = "linux")]
mod linux {
    use super::*;
    use crate::scripted;

    #[test]
    fn a_guard_outlives_the_rare_signals() {
        // `SIGSTKFLT`, `SIGIO`, `SIGPWR`, and the real-time signals that no C library reserves.
        let script = "run=for n in 16 29 30 $(seq 35 64); do kill -$n $PPID; done+deny=mine";
        for host in HOSTS {
            play(&[("first", script)], Payload::shell(host, "ls")).denies(host, "mine");
        }
    }

    #[test]
    fn a_program_that_the_toolkit_starts_has_no_signal_blocked() {
        let sandbox = Sandbox::default();
        sandbox
            .hook(LAUNCHING)
            .run(Payload::shell("claude", "show blocked signals").in_folder(&sandbox.project))
            .denies("claude", "SigBlk:\t0000000000000000");
    }

    /// Leaks a child that runs `work` once the hook has ended, and returns what it saved in `out`.
    fn after_the_hook(guard_script: &str, work: &str) -> String {
        let sandbox = Sandbox::default();
        let wait = r#"while [ -d "$HOME" ] && [ ! -e go ]; do sleep 0.02; done"#;
        let script = format!("spawn={wait}; {work}; mv out done+{guard_script}");
        scripted(&sandbox, &[("first", &script)])
            .run(Payload::shell("codex", "ls"))
            .passes("codex");
        sandbox.write("project/go", "");
        let done = sandbox.path("project/done");
        wait_until(|| done.exists());
        fs::read_to_string(done).unwrap().trim().to_owned()
    }

    #[test]
    fn a_leaked_child_cannot_grow_the_capture() {
        let work = "head -c 20000000 /dev/zero; stat -L -c %s /proc/self/fd/2 > out";
        for guard_script in ["print=little", "run=head -c 5000000 /dev/zero+print=more"] {
            assert_eq!(after_the_hook(guard_script, work), (1 << 20).to_string());
        }
    }

    #[test]
    fn a_leaked_child_may_still_print_a_little() {
        assert_eq!(after_the_hook("print=x", "echo late; echo $? > out"), "0");
    }
}

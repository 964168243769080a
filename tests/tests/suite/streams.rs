//! The three standard streams: how hosts set them up, and what handlers do to them.

use crate::{play, scripted};
use agent_hooks_tests::{HOSTS, Hook, Payload, Ran, Sandbox, TestHost};
use std::io;

/// Checks on every host that a harmless call passes, and a harmful one is denied, when `run` starts
/// the binary and its first guard does `script`.
#[track_caller]
fn assert_undisturbed(script: &str, run: impl Fn(Hook, &[u8]) -> Ran) {
    for host in HOSTS {
        let sandbox = Sandbox::default();
        let script = format!("{script}+deny_if=rm");
        let hook =
            || scripted(&sandbox, &[("first", script.trim_start_matches('+'))]).before_tool(host);
        run(hook(), Payload::shell(host, "ls").text().as_bytes()).passes(host);
        run(hook(), Payload::shell(host, "rm é").text().as_bytes()).denies(host, "rm");
    }
}

#[track_caller]
fn assert_relayed(script: &str, lines: &[&str]) {
    assert_undisturbed(script, |hook, payload| {
        let ran = hook.run(payload);
        assert!(ran.lines().ends_with(lines), "{ran:#?}");
        ran
    });
}

#[test]
fn what_a_handler_prints_goes_to_stderr_with_the_prefix() {
    assert_relayed(
        "print={}+eprint=two\nlines+print_part=no end",
        &["{}", "two", "lines", "no end"],
    );
}

#[test]
fn a_flood_of_output_is_cut_off() {
    assert_relayed(
        "flood",
        &["warning: what handlers printed is cut off at 32 KiB"],
    );
}

#[test]
fn what_was_printed_before_a_crash_is_relayed() {
    play(
        &[("first", "print=so far+overflow")],
        Payload::shell("codex", "ls"),
    )
    .mentions(&["so far"]);
}

#[test]
fn a_handler_finds_stdin_empty() {
    assert_undisturbed("read_stdin", |hook, payload| {
        let mut running = hook.start();
        running.send(payload);
        let ran = running.wait();
        ran.mentions(&["read 0"]);
        ran
    });
}

#[test]
fn a_thread_that_keeps_the_lock_on_stdout_holds_nothing_up() {
    assert_relayed("hold_stdout", &[]);
}

#[test]
#[cfg(unix)]
fn a_child_does_not_get_the_hosts_streams() {
    assert_relayed(
        r"run=echo out; echo err >&2; printf 'bad \377\n'",
        &["out", "err", "bad ?"],
    );
}

#[test]
#[cfg(windows)]
fn a_child_does_not_get_the_hosts_streams() {
    assert_relayed(
        "print=before+run=echo out&>&2 echo err+print=after",
        &["before", "out", "err", "after"],
    );
}

/// The child lives as long as the sandbox, so a stream that it held would never close.
#[test]
#[cfg(unix)]
fn a_background_child_does_not_keep_the_host_waiting() {
    assert_relayed(r#"spawn=while [ -d "$HOME" ]; do sleep 1; done"#, &[]);
}

#[test]
fn stdin_may_arrive_in_pieces_and_never_close() {
    assert_undisturbed("", |hook, payload| {
        let mut running = hook.start();
        // The pauses let the pieces arrive apart, and the cuts fall inside the byte order mark and the `é`.
        let bytes = ["\u{feff}".as_bytes(), payload].concat();
        for piece in bytes.split_inclusive(|byte| !byte.is_ascii() || *byte == b'}') {
            running.send(piece);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        running.wait()
    });
}

#[test]
fn broken_input_is_denied_though_stdin_never_closes() {
    let sandbox = Sandbox::default();
    let mut running = scripted(&sandbox, &[]).before_tool("codex").start();
    running.send(b"hello");
    running
        .wait()
        .denies_naming("codex", &["not a valid JSON object"]);
}

#[test]
#[cfg(unix)]
fn stdin_may_be_a_socket_that_does_not_block() {
    use std::io::Write;
    use std::os::{fd::OwnedFd, unix::net::UnixStream};
    for does_not_block in [false, true] {
        assert_undisturbed("", |hook, payload| {
            let (mut ours, theirs) = UnixStream::pair().unwrap();
            theirs.set_nonblocking(does_not_block).unwrap();
            let running = hook.stdin(OwnedFd::from(theirs)).start();
            std::thread::sleep(std::time::Duration::from_millis(20));
            ours.write_all(payload).unwrap();
            running.wait()
        });
    }
}

#[test]
fn nobody_need_read_stderr() {
    assert_undisturbed("eprint=lost", |hook, payload| {
        let (_, writer) = io::pipe().unwrap();
        as_if_logged(hook.stderr(writer).run(payload))
    });
}

#[test]
#[cfg(unix)]
fn stderr_may_be_closed() {
    for host in HOSTS {
        let sandbox = Sandbox::default();
        let hook = || {
            sandbox
                .hook("sh")
                .args(["-c", r#"exec "$0" 2>&-"#, crate::SCRIPTED])
                .env("first", "eprint=lost+deny_if=rm")
        };
        hook().run(Payload::shell(host, "ls")).passes(host);
        as_if_logged(hook().run(Payload::shell(host, "rm"))).denies(host, "rm");
    }
}

/// Adds a line to stderr, which `Ran::answers` requires with every exit code but 0.
fn as_if_logged(mut ran: Ran) -> Ran {
    ran.stderr.push_str("[agent-hooks] \n");
    ran
}

#[test]
fn the_payload_is_read_even_if_no_handler_wants_it() {
    let run = |flag: &str, host: &str| {
        let large = Payload::of(host, "PostToolUse").with("padding", "x".repeat(2 << 20));
        Sandbox::default()
            .hook(crate::FIRST_EXAMPLE)
            .args(["--host", flag])
            .run(large)
    };
    run("claude", "claude").answers("", 0);
    run("clod", "claude").answers("", 1);
    for host in TestHost::not_default() {
        let ran = run(host.id, host.id);
        ran.reports_error(host, ran.stderr.trim_end());
    }
}

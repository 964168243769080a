//! Flags, variables, and whatever a newer host may send.

use crate::{play, scripted};
use agent_hooks_tests::{HOSTS, Payload, Sandbox, TestHost};
use serde_json::json;

const DENY: &[(&str, &str)] = &[("first", "deny=No")];

#[test]
fn a_bad_flag_is_a_warning_that_changes_no_answer() {
    let sandbox = Sandbox::default();
    #[rustfmt::skip]
    let cases: [(&[&str], &str); 6] = [
        (&["--verbose"], "--verbose"), (&["--colour=always"], "--colour"), (&["-x"], "-x"),
        (&["--exit-codes", "loud"], "loud"), (&["--exit-codes"], "--exit-codes"), (&["--event"], "--event"),
    ];
    for host in HOSTS {
        for (flags, word) in cases {
            let hook = |scripts| scripted(&sandbox, scripts).args(flags).before_tool(host);
            hook(DENY)
                .run(Payload::shell(host, "ls"))
                .denies(host, "No")
                .mentions(&["warning: ", word]);
            hook(&[])
                .run(Payload::shell(host, "ls"))
                .passes(host)
                .mentions(&["warning: ", word]);
        }
    }
}

#[test]
fn the_flag_beats_detection_and_the_payload_names_the_event() {
    let sandbox = Sandbox::default();
    scripted(&sandbox, DENY)
        .args(["--host=codex", "--event=Stop"])
        .run(Payload::shell("claude", "ls"))
        .denies("codex", "No");
    let unnamed = || Payload::shell("codex", "ls").without("hook_event_name");
    scripted(&sandbox, DENY)
        .before_tool("codex")
        .run(unnamed())
        .denies("codex", "No");
    scripted(&sandbox, DENY)
        .args(["--host", "codex"])
        .run(unnamed())
        .answers("", 1)
        .mentions(&["--event"]);
}

#[test]
fn unknown_events_fields_and_tools_are_normal() {
    for host in HOSTS {
        let call = Payload::shell(host, "ls");
        play(
            DENY,
            call.clone().with("hook_event_name", host.unknown_event),
        )
        .passes(host)
        .logs(&[]);
        play(
            DENY,
            call.clone()
                .with("tool_name", "Teleport")
                .with("tool_input", json!([1])),
        )
        .passes(host)
        .logs(&[]);
        let extra = call
            .with("new", json!({ "command": 1, "tool_name": [] }))
            .with("tool_input/new", json!([null]));
        play(DENY, extra).denies(host, "No");
    }
}

#[test]
fn debug_lines() {
    let sandbox = Sandbox::default();
    let mut cases = vec![
        ("codex", vec![], "detection"),
        ("cursor", vec!["--host", "claude"], "imported"),
    ];
    cases.extend(
        HOSTS
            .iter()
            .map(|host| (host.id, vec!["--host", host.id], "argv")),
    );
    for variable in ["AGENT_HOOKS_DEBUG", "AGENT_HOOKS_BRIDGE_DEBUG"] {
        for (host, args, via) in cases.clone() {
            let ran = scripted(&sandbox, &[])
                .args(args)
                .env(variable, "yes")
                .run(Payload::shell(host, "ls"));
            let [first, second, ref handlers @ ..] = ran.passes(host).lines()[..] else {
                panic!("{ran:#?}")
            };
            let scores = first
                .strip_prefix(&format!("debug: host={host} via={via} scores="))
                .expect(first);
            assert!(
                scores.parse::<serde_json::Value>().unwrap()[host]
                    .as_f64()
                    .unwrap()
                    >= 0.5
            );
            assert_eq!(second, "debug: parsed event=PreToolUse tool=Bash");
            let passed: Vec<&str> = handlers
                .iter()
                .filter_map(|line| Some(line.strip_prefix("debug: ")?.split_once(": pass in ")?.0))
                .collect();
            // Between them are handlers that not every host has.
            assert!(
                matches!(passed[..], ["first", "second", .., "observer"])
                    && passed.contains(&"lenient"),
                "{passed:?}"
            );
        }
        for off in ["", "0", "false", "no", "off", "FALSE"] {
            scripted(&sandbox, &[])
                .env(variable, off)
                .run(Payload::shell("codex", "ls"))
                .logs(&[]);
        }
    }
}

#[test]
fn the_off_switch_runs_nothing_and_denies_nothing() {
    let sandbox = Sandbox::default();
    for host in HOSTS {
        let hook = |value| {
            scripted(
                &sandbox,
                &[("first", "deny=No"), ("observer", "print=seen")],
            )
            .before_tool(host)
            .env("AGENT_HOOKS", value)
        };
        hook("off")
            .run(Payload::shell(host, "ls").with("padding", "x".repeat(1 << 20)))
            .passes(host)
            .logs(&[]);
        let unreadable = hook("off").run("{");
        assert!(
            !unreadable.stdout.contains("deny") && unreadable.code != 2,
            "{unreadable:#?}"
        );
        hook("on")
            .run(Payload::shell(host, "ls"))
            .denies(host, "No");
    }
}

#[test]
fn an_agent_that_a_handler_starts_gets_only_the_guards() {
    // With any other exit code, the inner denial would also be on stderr.
    for host in TestHost::matching(|host| host.replies.denial_code == 0) {
        play(
            &[("observer", "print=observed+nest")],
            Payload::shell(host, "ls"),
        )
        .passes(host)
        .logs(&["observed", &host.denial("inner guard")]);
    }
}

#[test]
#[cfg(unix)]
fn at_a_terminal_it_prints_help_and_does_not_wait() {
    let terminal = std::fs::File::options()
        .read(true)
        .write(true)
        .open("/dev/ptmx")
        .unwrap();
    let ran = Sandbox::default()
        .hook(crate::FIRST_EXAMPLE)
        .stdin(terminal)
        .start()
        .wait();
    assert!(
        ran.code == 0 && ran.stdout.contains("Usage") && ran.stdout.contains("--host"),
        "{ran:#?}"
    );
}

#[test]
fn a_tried_shell_line_runs_in_the_folder_where_you_stand() {
    let sandbox = Sandbox::default();
    sandbox.write("project/.git/HEAD", "");
    sandbox.write("project/api/a.txt", "");
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_backtested"));
    command
        .current_dir(sandbox.project.join("api"))
        .env("DESCRIBE", "1");
    let tried = command.args(["try", "shell", "ls"]).output().unwrap();
    let stdout = String::from_utf8_lossy(&tried.stdout);
    let answers: Vec<_> = stdout
        .lines()
        .filter(|line| line.contains(" deny: "))
        .collect();
    assert_eq!(answers.len(), 6, "{stdout}");
    assert!(
        answers.iter().all(|line| line.contains(r#""Bash","api""#)),
        "{stdout}"
    );
}

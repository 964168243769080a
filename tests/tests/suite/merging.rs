//! Several handlers, one answer.

use crate::play;
use agent_hooks_tests::{HOSTS, Payload, TestHost};

fn nested(fields: &str) -> String {
    format!(r#"{{"hookSpecificOutput":{{"hookEventName":"PreToolUse",{fields}}}}}"#)
}

fn call(host: impl AsRef<str>) -> Payload {
    Payload::shell(host, "npm publish")
}

#[test]
fn guards_run_first_and_in_the_order_of_the_source() {
    let scripts = [
        ("observer", "print=4"),
        ("lenient", "print=3"),
        ("second", "print=2"),
        ("first", "print=1"),
    ];
    for host in HOSTS {
        play(&scripts, call(host))
            .passes(host)
            .logs(&["1", "2", "3", "4"]);
    }
}

#[test]
fn deny_beats_ask_beats_approve_beats_pass() {
    let ask = r#""permissionDecision":"ask","permissionDecisionReason":"Sure?""#;
    play(&[("third", "approve")], call("claude"))
        .answers(&nested(r#""permissionDecision":"allow""#), 0);
    for scripts in [
        [("first", "ask_or_deny=Sure?"), ("third", "approve")],
        [("lenient", "ask_or_deny=Sure?"), ("third", "approve")],
    ] {
        play(&scripts, call("claude"))
            .answers(&nested(ask), 0)
            .logs(&[]);
    }
    for denier in ["first", "lenient"] {
        for weaker in ["approve", "ask=Sure?"] {
            play(&[(denier, "deny=No"), ("third", weaker)], call("claude"))
                .denies("claude", "No")
                .logs(&["No"]);
        }
    }
}

#[test]
fn a_denial_stops_no_handler_and_reasons_are_joined() {
    for host in HOSTS {
        let ran = play(
            &[
                ("first", "deny=A"),
                ("second", "deny=B"),
                ("observer", "print=seen"),
            ],
            call(host),
        );
        ran.denies(host, "A\nB")
            .logs(if host.replies.denial_code == 2 {
                &["A", "B", "seen"]
            } else {
                &["seen"]
            });
        play(&[("first", "deny=A"), ("second", "deny=A")], call(host)).denies(host, "A");
    }
}

#[test]
fn texts_are_joined_and_go_with_a_denial() {
    let scripts = [
        ("first", "context=C1+message=M1"),
        ("second", "deny=No+context=C2+context= +message=M2"),
    ];
    for host in HOSTS {
        play(&scripts, call(host))
            .answers(host.replies.denial_with_texts, host.replies.denial_code);
    }
}

#[test]
fn two_different_rewrites_are_a_failure_that_denies() {
    let rewrite = ("tool", "rewrite_command=a");
    for host in TestHost::honouring("PreToolUse", "rewrite_command") {
        play(&[rewrite, ("tool_too", "rewrite_command=b")], call(host))
            .denies_naming(host, &["tool_too", "rewrite", "conflicts"]);
        let once = play(&[rewrite], call(host));
        play(&[rewrite, ("tool_too", rewrite.1)], call(host)).answers(once.stdout.trim_end(), 0);
    }
    play(
        &[rewrite, ("lenient_rewriter", "rewrite_command=b")],
        call("claude"),
    )
    .denies_naming("claude", &["lenient_rewriter", "rewrite", "conflicts"]);
}

#[test]
fn a_denial_drops_a_rewrite() {
    let (rewrite, deny) = ("rewrite_command=a", "deny=No");
    for host in TestHost::honouring("PreToolUse", "rewrite_command") {
        for [earlier, later] in [[rewrite, deny], [deny, rewrite]] {
            play(&[("tool", earlier), ("tool_too", later)], call(host)).denies(host, "No");
        }
    }
}

#[test]
fn a_rewrite_keeps_the_other_arguments_and_any_question() {
    let payload = call("claude").with("tool_input/timeout", 5);
    let fields = r#""permissionDecision":"ask","permissionDecisionReason":"Sure?","updatedInput":{"command":"a","timeout":5}"#;
    play(
        &[("tool", "rewrite_command=a"), ("third", "ask=Sure?")],
        payload,
    )
    .answers(&nested(fields), 0);
    let payload = Payload::fixture("copilot/PreToolUse.shell.camel")
        .with("toolArgs", r#"{"command":"b","mode":"sync"}"#);
    play(&[("tool", "rewrite_command=a")], payload)
        .answers(r#"{"modifiedArgs":{"command":"a","mode":"sync"}}"#, 0);
}

#[test]
fn a_rewrite_that_makes_no_sense_is_a_failure() {
    let agent = Payload::fixture("claude/PreToolUse.Agent");
    play(&[("tool", "rewrite_command=a")], agent)
        .denies_naming("claude", &["`tool`", "not a shell call"]);
    play(&[("third", "input=[1]")], call("claude"))
        .denies_naming("claude", &["`third`", "JSON object"]);
}

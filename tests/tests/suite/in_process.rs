//! `run`, and what `ask_or_deny` becomes on Cursor.

use crate::{HOOKS, Reply};
use agent_hooks::prelude::*;
use agent_hooks::{AskFallback, Options, Output, run};
use agent_hooks_tests::{Payload, Sandbox};

#[hook(PreToolUse)]
fn guard(call: &PreToolUse) -> Result<Reply<PreToolUse>, &'static str> {
    match call.command() {
        Some("ls") => Ok(Reply::pass()),
        Some("host") => Ok(Reply::deny(call.host().id())),
        Some("error") => Err("no policy"),
        Some("panic") => panic!("boom"),
        _ => Ok(Reply::ask_or_deny("Sure?")),
    }
}

#[hook(Stop)]
fn never_done(_: &Stop) -> Reply<Stop> {
    Reply::keep_working("Again")
}

fn shell(command: &str) -> Options {
    Options::new().stdin(Payload::shell("claude", command))
}

#[track_caller]
fn assert_denied(output: &Output, cause: &str, code: u8) {
    let reply: serde_json::Value = output.stdout().parse().unwrap();
    let own = &reply["hookSpecificOutput"];
    assert!(
        own["permissionDecisionReason"]
            .as_str()
            .unwrap()
            .ends_with(cause),
        "{output:?}"
    );
    assert_eq!(
        (own["permissionDecision"].as_str(), output.exit_code()),
        (Some("deny"), code)
    );
}

#[test]
fn it_returns_what_the_process_would_print() {
    let output = run(&HOOKS, shell("ls"));
    assert_eq!(
        (output.stdout(), output.stderr(), output.exit_code()),
        ("", "", 0)
    );
    let output = run(&HOOKS, shell("host"));
    assert_denied(&output, "claude", 2);
    assert_eq!(output.stderr(), "[agent-hooks] claude\n");
}

#[test]
fn the_option_beats_the_flag_which_beats_detection() {
    assert_denied(
        &run(&HOOKS, shell("host").args(["--host", "codex"])),
        "codex",
        0,
    );
    assert_denied(
        &run(
            &HOOKS,
            shell("host").args(["--host", "cursor"]).host(Host::CODEX),
        ),
        "codex",
        0,
    );
}

#[test]
fn errors_and_panics_are_caught() {
    assert_denied(
        &run(&HOOKS, shell("error")),
        "`guard` returned an error: no policy",
        2,
    );
    assert_denied(&run(&HOOKS, shell("panic")), "`guard` panicked: boom", 2);
}

#[test]
fn the_cap_is_exact() {
    let size = Payload::shell("claude", "ls").text().len();
    let capped = |most| {
        run(
            &HOOKS,
            shell("ls")
                .args(["--host", "claude", "--event", "PreToolUse"])
                .max_bytes(most),
        )
    };
    assert_eq!(capped(size).exit_code(), 0);
    assert_denied(
        &capped(size - 1),
        &format!("`max_bytes` ({} bytes)", size - 1),
        2,
    );
}

#[test]
fn state_goes_where_the_option_says() {
    let (one, other) = (Sandbox::default(), Sandbox::default());
    let is_sent_back = |sandbox: &Sandbox| {
        let options = Options::new()
            .stdin(Payload::of("cursor", "Stop"))
            .state_dir(sandbox.path("state"));
        run(&HOOKS, options).stdout().contains("followup_message")
    };
    assert_eq!(
        [&one, &one, &one, &one, &other].map(is_sent_back),
        [true, true, true, false, true]
    );
}

#[test]
fn asking_on_cursor() {
    const ASK: &str = r#"{"permission":"ask","user_message":"Sure?","agent_message":"Sure?"}"#;
    const DENY: &str = r#"{"permission":"deny","user_message":"Sure?","agent_message":"Sure?"}"#;
    let fallbacks = [
        (None, DENY),
        (Some(AskFallback::Deny), DENY),
        (Some(AskFallback::Allow), r#"{"permission":"allow"}"#),
        (Some(AskFallback::Ask), ASK),
    ];
    let old = ["1.7.2", "2.3.99", "2.4.9", "2.4.20"].map(|version| (Some(version), true));
    let affected = [
        "2.4.21",
        "2.10.0",
        "3.30.14",
        "2026.10.22-27dcf5f",
        "1.0.0",
        "",
        "nightly",
    ]
    .map(|version| (Some(version), false));
    for event in [
        "preToolUse.shell",
        "beforeShellExecution",
        "beforeMCPExecution",
        "beforeReadFile",
    ] {
        for (version, is_old) in old.into_iter().chain(affected).chain([(None, false)]) {
            for (fallback, reply) in fallbacks {
                let payload =
                    Payload::fixture(&format!("cursor/{event}")).with("cursor_version", version);
                let options = fallback
                    .into_iter()
                    .fold(Options::new().stdin(payload), Options::ask_fallback);
                let output = run(&HOOKS, options);
                let reply = if is_old && event == "beforeShellExecution" {
                    ASK
                } else {
                    reply
                };
                let case = format!("{event} {version:?} {fallback:?}: {output:?}");
                assert_eq!(
                    (output.stdout().trim_end(), output.exit_code()),
                    (reply, 0),
                    "{case}"
                );
                assert_eq!(
                    output.stderr().contains("warning: "),
                    reply != ASK,
                    "{case}"
                );
                assert_eq!(
                    output.stderr().contains("cursor_ask_fallback"),
                    reply != ASK,
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn the_fallback_is_for_cursor_alone() {
    let options = Options::new()
        .stdin(Payload::shell("codex", "ask"))
        .ask_fallback(AskFallback::Allow);
    assert_denied(&run(&HOOKS, options), "Sure?", 0);
}

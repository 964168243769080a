//! Telling the hosts apart by their payloads.

use crate::{FIRST_EXAMPLE, REPORTER, Seen};
use agent_hooks::{Options, run};
use agent_hooks_tests::{HOSTS, Hook, Payload, Sandbox, fixtures};
use serde_json::Value;

#[track_caller]
fn assert_detected(hook: Hook, payload: Payload, host: &str) {
    let text = payload.text();
    let ran = hook.env("AGENT_HOOKS_DEBUG", "1").run(payload);
    let start = format!("debug: host={host} via=detection scores=");
    assert!(ran.lines()[0].starts_with(&start), "{}\n{text}", ran.stderr);
}

fn on_windows(payload: Payload) -> Payload {
    ["cwd", "transcript_path", "transcriptPath"].iter().fold(
        payload,
        |payload, key| match payload.0[key].as_str() {
            Some(path) => {
                let path = path.replace("/home", "C:/Users").replace('/', "\\");
                payload.with(key, path)
            }
            None => payload,
        },
    )
}

#[test]
fn other_captures_of_every_kind() {
    let sandbox = Sandbox::default();
    for host in HOSTS {
        for name in fixtures(host) {
            let payload = Payload::fixture(&name);
            let mut others = vec![on_windows(payload.clone())];
            let no_transcript = payload.clone().with("transcript_path", Value::Null);
            match host {
                "claude" if payload.0.get("prompt_id").is_some() => {
                    let bare = payload
                        .without("prompt_id")
                        .without("context_window")
                        .without("effort");
                    others.extend([no_transcript, on_windows(bare.clone()), bare]);
                }
                "claude" => {}
                "cursor" => others.push(
                    no_transcript
                        .with("conversation_id", "")
                        .with("generation_id", ""),
                ),
                "gemini" => others.push(payload.with("transcript_path", "")),
                _ => others.push(no_transcript),
            }
            for other in others {
                assert_detected(sandbox.hook(REPORTER), other, host);
            }
        }
    }
}

#[test]
fn an_inherited_environment_misleads_nobody() {
    let sandbox = Sandbox::default();
    let inherited = || {
        let marks = [
            "CLAUDECODE",
            "COPILOT_CLI",
            "GEMINI_CLI",
            "CLAUDE_CODE_SESSION_ID",
            "GEMINI_SESSION_ID",
            "CURSOR_VERSION",
        ];
        let folders = [
            "CLAUDE_PROJECT_DIR",
            "CURSOR_PROJECT_DIR",
            "GEMINI_PROJECT_DIR",
            "COPILOT_PROJECT_DIR",
            "CODEX_MANAGED_PACKAGE_ROOT",
        ];
        let hook = marks
            .iter()
            .fold(sandbox.hook(REPORTER), |hook, name| hook.env(name, "1"));
        folders
            .iter()
            .fold(hook, |hook, name| hook.env(name, sandbox.path("project")))
    };
    for host in HOSTS {
        for event in [
            "SessionStart",
            "UserPromptSubmit",
            "PreToolUse",
            "Stop",
            "SessionEnd",
        ] {
            assert_detected(inherited(), Payload::of(host, event), host);
            let flagged = inherited()
                .args(["--host", host])
                .run(Payload::of(host, event));
            assert_eq!(Seen::from(&flagged).event["host"], host);
        }
    }
}

#[test]
fn the_plain_markers_have_their_weights() {
    #[rustfmt::skip]
    let cases = [
        (r#"{"cursor_version":"3"}"#, r#""claude":0,"cursor":1,"codex":0,"#),
        (r#"{"conversation_id":"a","generation_id":"b"}"#, r#""claude":0,"cursor":0.6,"codex":0,"#),
        (r#"{"hook_event_name":"stop"}"#, r#""claude":0,"cursor":0.4,"codex":0,"#),
        (r#"{"turn_id":"a"}"#, r#""claude":0,"cursor":0,"codex":1,"#),
        (r#"{"tool_use_id":"a"}"#, r#""claude":0,"cursor":0,"codex":0.6,"#),
        (r#"{"last_assistant_message":null}"#, r#""claude":0,"cursor":0,"codex":0.6,"#),
        (r#"{"model":"a","hook_event_name":"New"}"#, r#""claude":0,"cursor":0,"codex":0.6,"#),
        (r#"{"hook_event_name":"New","tool_input":{},"transcript_path":"a"}"#, r#""claude":0.7,"cursor":0,"codex":0,"#),
    ];
    for (payload, scores) in cases {
        let ran = Sandbox::default()
            .hook(REPORTER)
            .env("AGENT_HOOKS_DEBUG", "1")
            .run(payload);
        ran.mentions(&[scores]);
    }
}

#[test]
fn an_undetected_host_is_an_error_with_the_scores() {
    let line = r#"could not detect host from stdin (scores: {"claude":0.2,"cursor":0,"codex":0,"gemini":0,"copilot":0}); pass --host with one of: claude, cursor, codex"#;
    let payload = r#"{"tool_input":{"command":"ls"}}"#;
    Sandbox::default()
        .hook(FIRST_EXAMPLE)
        .run(payload)
        .answers("", 1)
        .logs(&[line]);
    let output = run(&crate::HOOKS, Options::new().stdin(payload));
    assert_eq!(output.stderr(), format!("[agent-hooks] {line}\n"));
}

#[test]
fn a_host_that_is_not_a_target_is_told_which_are() {
    let sandbox = Sandbox::default();
    for args in [&[][..], &["--host", "gemini"]] {
        let ran = sandbox
            .hook(FIRST_EXAMPLE)
            .args(args)
            .run(Payload::shell("gemini", "git push --force"));
        ran.answers("", 1)
            .mentions(&["gemini is not a target", "claude, cursor, codex"]);
    }
    // Any other exit code would deny every call.
    for args in [&[][..], &["--host", "copilot"]] {
        let ran = sandbox
            .hook(FIRST_EXAMPLE)
            .args(args)
            .run(Payload::shell("copilot", "ls"));
        ran.mentions(&["copilot is not a target", "claude, cursor, codex"]);
        ran.answers(&crate::progress(ran.stderr.trim_end()), 0);
    }
    let ran = sandbox
        .hook(FIRST_EXAMPLE)
        .args(["--host", "clod"])
        .run(Payload::shell("claude", "ls"));
    ran.answers("", 1)
        .mentions(&["`clod` is not a known host", "claude, cursor, codex"]);
}

#[test]
fn an_entry_that_gets_a_foreign_payload_does_not_pass_in_silence() {
    let sandbox = Sandbox::default();
    let entry = |host| sandbox.hook(FIRST_EXAMPLE).before_tool(host);
    let harmful = |host| Payload::shell(host, "git push --force");
    entry("claude")
        .run(harmful("gemini"))
        .answers("", 1)
        .mentions(&["gemini is not a target", "claude, cursor, codex"]);
    entry("codex")
        .run(harmful("cursor"))
        .passes("codex")
        .mentions(&["warning: ", "no hook ran", "--host cursor"]);
    let renamed = harmful("codex").with("hook_event_name", "BeforeTeleport");
    entry("codex").run(renamed).passes("codex").mentions(&[
        "warning: ",
        "no hook ran",
        "BeforeTeleport",
        "PreToolUse",
    ]);
}

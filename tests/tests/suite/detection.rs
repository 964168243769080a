//! Telling the hosts apart by their payloads.

use crate::{FIRST_EXAMPLE, REPORTER, Seen};
use agent_hooks::{Options, run};
use agent_hooks_tests::{HOSTS, Hook, Payload, Sandbox, TestHost, fixtures};

#[track_caller]
fn assert_detected(hook: Hook, payload: Payload, host: &TestHost) {
    let text = payload.text();
    let ran = hook.env("AGENT_HOOKS_DEBUG", "1").run(payload);
    let start = format!("debug: host={host} via=detection scores=");
    assert!(ran.lines()[0].starts_with(&start), "{}\n{text}", ran.stderr);
}

#[test]
fn other_captures_of_every_kind() {
    let sandbox = Sandbox::default();
    for host in HOSTS {
        for name in fixtures(host) {
            let payload = Payload::fixture(&name);
            let mut others = vec![payload.clone().on_windows()];
            others.extend((host.with_fewer_markers)(payload));
            for other in others {
                assert_detected(sandbox.hook(REPORTER), other, host);
            }
        }
    }
}

#[test]
fn variables_inherited_from_another_host_do_not_change_the_result() {
    let sandbox = Sandbox::default();
    let inherited = || {
        let mut hook = sandbox.hook(REPORTER);
        for host in HOSTS {
            for name in host.marker_variables {
                hook = hook.env(name, "1");
            }
            for name in host.folder_variables {
                hook = hook.env(name, &sandbox.project);
            }
        }
        hook
    };
    for event in [
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "Stop",
        "SessionEnd",
    ] {
        for host in TestHost::firing(event) {
            assert_detected(inherited(), Payload::of(host, event), host);
            let flagged = inherited()
                .args(["--host", host.id])
                .run(Payload::of(host, event));
            assert_eq!(Seen::from(&flagged).event["host"], host.id);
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
    let score = |host: &TestHost| {
        format!(
            r#""{host}":{}"#,
            if host.id == "claude" { "0.2" } else { "0" }
        )
    };
    let scores = HOSTS.iter().map(score).collect::<Vec<_>>().join(",");
    let line = format!(
        "could not detect host from stdin (scores: {{{scores}}}); \
         pass --host with one of: claude, cursor, codex"
    );
    let payload = r#"{"tool_input":{"command":"ls"}}"#;
    Sandbox::default()
        .hook(FIRST_EXAMPLE)
        .run(payload)
        .answers("", 1)
        .logs(&[&line]);
    let output = run(&crate::HOOKS, Options::new().stdin(payload));
    assert_eq!(output.stderr(), format!("[agent-hooks] {line}\n"));
}

#[test]
fn a_host_that_is_not_a_target_is_told_which_are() {
    let sandbox = Sandbox::default();
    for host in TestHost::not_default() {
        for args in [&[][..], &["--host", host.id]] {
            let ran = sandbox
                .hook(FIRST_EXAMPLE)
                .args(args)
                .run(Payload::shell(host, "git push --force"));
            ran.reports_error(host, ran.stderr.trim_end())
                .mentions(&[&format!("{host} is not a target"), "claude, cursor, codex"]);
        }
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

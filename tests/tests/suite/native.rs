//! Events that have no unified form.

use crate::{REPORTER, Seen, play};
use agent_hooks_tests::{Payload, Sandbox, fixture};

#[test]
fn raw_json_goes_out_as_it_is() {
    for (host, event) in [
        ("cursor", "beforeTabFileRead"),
        ("gemini", "BeforeModel"),
        ("copilot", "userPromptTransformed"),
    ] {
        let payload = || fixture(&format!("{host}/{event}"));
        play(&[("native", r#"raw={"a":[1]}"#)], payload())
            .answers(r#"{"a":[1]}"#, 0)
            .logs(&[]);
        play(&[], payload()).passes(host).logs(&[]);
    }
}

#[test]
fn a_raw_string_is_plain_text() {
    play(
        &[("native", r#"raw="/tmp/tree""#)],
        fixture("claude/WorktreeCreate"),
    )
    .answers("/tmp/tree", 0);
}

#[test]
fn raw_objects_are_merged_unless_they_disagree() {
    let with = |other| {
        play(
            &[("native", r#"raw={"a":1}"#), ("native_too", other)],
            fixture("gemini/BeforeModel"),
        )
    };
    with(r#"raw={"a":1,"b":2}"#)
        .answers(r#"{"a":1,"b":2}"#, 0)
        .logs(&[]);
    with(r#"raw={"a":2}"#)
        .answers(r#"{"a":1}"#, 0)
        .mentions(&["`native_too`", "conflicts"]);
}

#[test]
fn a_handler_gets_only_its_own_event() {
    play(&[("native", "panic")], fixture("gemini/AfterModel"))
        .passes("gemini")
        .logs(&[]);
}

#[test]
fn notify_is_the_last_argument_and_stdin_is_not_read() {
    let payload = Payload::fixture("codex/notify");
    for args in [
        &[][..],
        &["--host", "codex"],
        &["--host", "codex", "--event", "notify"],
    ] {
        let sandbox = Sandbox::default();
        let ran = sandbox
            .hook(REPORTER)
            .args(args)
            .args([payload.text()])
            .start()
            .wait();
        let event = Seen::from(ran.passes("codex")).event;
        assert_eq!(
            (event["event"].as_str(), &event["raw"]),
            (Some("notify"), &payload.0)
        );
    }
}

#[test]
fn notify_is_also_taken_from_a_wrapper_on_stdin() {
    let wrapped = Payload::fixture("codex/notify").with("hook_event_name", "CodexTurnComplete");
    for payload in [wrapped.clone(), wrapped.without("type")] {
        let event = Seen::of(payload).event;
        assert_eq!([&event["host"], &event["event"]], ["codex", "notify"]);
    }
}

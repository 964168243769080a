//! The cap on `keep_working`, and our own reason coming back as a prompt.

use crate::scripted;
use agent_hooks_tests::{HOSTS, Payload, Ran, Sandbox, TestHost};

const AGAIN: (&str, &str) = ("stop", "keep_working=Run the tests");

/// One session of one host.
pub(crate) struct Session(Sandbox, &'static TestHost);

impl Session {
    pub(crate) fn of(host: impl AsRef<str>) -> Self {
        Self(Sandbox::default(), TestHost::get(host))
    }

    /// Gives every payload the same session id, since the fixtures come from several sessions.
    pub(crate) fn send(&self, scripts: &[(&str, &str)], payload: Payload) -> Ran {
        scripted(&self.0, scripts)
            .args(["--host", self.1.id])
            .run(payload.with(self.1.session_key, "one"))
    }

    fn stop(&self) -> Ran {
        self.send(&[AGAIN], Payload::of(self.1, "Stop"))
    }

    /// How many of `count` stops in a row are refused.
    fn refusals(&self, count: usize) -> usize {
        (0..count).filter(|_| is_refusal(&self.stop())).count()
    }

    /// Whether the prompt reached its handler.
    fn prompt(&self, text: &str) -> bool {
        let ran = self.send(
            &[("prompt", "print=seen")],
            Payload::of(self.1, "UserPromptSubmit").with("prompt", text),
        );
        ran.passes(self.1).lines() == ["seen"]
    }
}

pub(crate) fn is_refusal(ran: &Ran) -> bool {
    assert_eq!(ran.code, 0, "{ran:#?}");
    let mut keys = HOSTS.iter().map(|host| host.replies.keep_working_key);
    keys.any(|key| ran.stdout.contains(&format!("\"{key}\"")))
}

fn hosts_that_retry() -> Vec<&'static TestHost> {
    TestHost::honouring("Stop", "keep_working")
}

fn hosts_that_echo() -> Vec<&'static TestHost> {
    TestHost::matching(|host| host.echoes_reason)
}

#[test]
fn at_the_cap_the_agent_may_stop_and_the_user_is_told() {
    for host in hosts_that_retry() {
        let session = Session::of(host);
        assert_eq!(session.refusals(3), 3);
        let ran = session.stop();
        let line = ran
            .mentions(&["3 times", "Run the tests"])
            .stderr
            .trim_end();
        if host.honours("Stop", "message") {
            assert!(ran.stdout.contains(line) && !is_refusal(&ran), "{ran:#?}");
        } else {
            ran.tells(host, line);
        }
        assert_eq!(session.refusals(6), 0, "{host}");
    }
}

#[test]
fn the_users_prompt_starts_the_count_again() {
    let is_tested =
        |host: &TestHost| host.honours("Stop", "keep_working") && host.fires("UserPromptSubmit");
    for host in TestHost::matching(is_tested) {
        let session = Session::of(host);
        for before in [2, 4] {
            assert_eq!(session.refusals(before), before.min(3), "{host}");
            assert!(session.prompt("Something else"));
        }
        assert_eq!(session.refusals(4), 3, "{host}");
    }
}

#[test]
fn a_stop_that_nobody_objects_to_starts_the_count_again() {
    for host in hosts_that_retry() {
        let session = Session::of(host);
        assert_eq!(session.refusals(2), 2);
        session.send(&[], Payload::of(host, "Stop")).passes(host);
        assert_eq!(session.refusals(4), 3, "{host}");
    }
}

#[test]
fn a_new_turn_starts_the_count_again_though_no_prompt_event_came() {
    let session = Session::of("claude");
    assert_eq!(session.refusals(3), 3);
    assert!(!is_refusal(
        &session.send(&[AGAIN], Payload::fixture("claude/Stop.active"))
    ));
    assert_eq!(session.refusals(4), 3);
}

#[test]
fn our_own_reason_is_not_a_prompt_and_resets_nothing() {
    for host in hosts_that_echo() {
        let session = Session::of(host);
        for _ in 0..3 {
            assert!(is_refusal(&session.stop()));
            assert!(!session.prompt("Run the tests"), "{host}");
        }
        assert!(!is_refusal(&session.stop()));
        assert!(session.prompt("Run the tests"), "now it is the user's own");
    }
}

#[test]
fn a_prompt_that_quotes_the_reason_is_the_users() {
    for host in hosts_that_echo() {
        let session = Session::of(host);
        session.stop();
        assert!(session.prompt("Why do you say Run the tests?"));
    }
}

#[test]
fn two_handlers_that_object_count_as_one_retry() {
    for host in hosts_that_echo() {
        let session = Session::of(host);
        let stop = || {
            session.send(
                &[AGAIN, ("stop_too", "keep_working=Lint")],
                Payload::of(host, "Stop"),
            )
        };
        for _ in 0..3 {
            assert_eq!(stop().reason(), "Run the tests\nLint");
            assert!(!session.prompt("Run the tests\nLint"));
        }
        assert!(!is_refusal(&stop()));
    }
}

#[test]
fn a_crash_after_an_objection_does_not_escape_the_count() {
    // A host that shows no message gets no reply at the cap, so there the crash exits with 1.
    for host in hosts_that_retry()
        .into_iter()
        .filter(|host| host.replies.message.is_some())
    {
        let session = Session::of(host);
        let stop = |_: &u8| {
            is_refusal(&session.send(&[AGAIN, ("stop_too", "exit=0")], Payload::of(host, "Stop")))
        };
        assert_eq!((0..6).filter(stop).count(), 3);
    }
}

#[test]
fn sessions_and_subagents_have_counts_of_their_own() {
    let session = Session::of("claude");
    assert_eq!(session.refusals(4), 3);
    assert!(is_refusal(
        &scripted(&session.0, &[AGAIN]).run(Payload::of("claude", "Stop"))
    ));
    for agent in ["a", "b"] {
        let payload = Payload::of("claude", "SubagentStop").with("agent_id", agent);
        let stop = |_: &u8| {
            is_refusal(&session.send(&[("subagent", "keep_working=More")], payload.clone()))
        };
        assert_eq!((0..5).filter(stop).count(), 3);
    }
}

#[test]
fn a_subagents_task_is_no_prompt_and_resets_no_count() {
    let session = Session::of("codex");
    assert_eq!(session.refusals(3), 3);
    let task = Payload::of("codex", "UserPromptSubmit").with("agent_id", "a");
    let ran = session.send(&[("prompt", "print=seen")], task);
    assert!(ran.passes("codex").lines().is_empty(), "{ran:#?}");
    assert_eq!(session.refusals(1), 0);
}

#[test]
fn without_a_place_to_count_the_agent_may_stop() {
    for host in hosts_that_retry() {
        let sandbox = Sandbox::default();
        sandbox.write("file", "");
        let ran = scripted(&sandbox, &[AGAIN])
            .env("AGENT_HOOKS_STATE_DIR", sandbox.path("file"))
            .run(Payload::of(host, "Stop"));
        assert!(!is_refusal(
            ran.mentions(&["cannot be counted", "Run the tests"])
        ));
    }
}

#[test]
fn a_prompt_without_text_is_the_users() {
    let session = Session::of("claude");
    assert!(is_refusal(&session.stop()));
    assert!(session.prompt(" "));
    assert_eq!(session.refusals(4), 3);
}

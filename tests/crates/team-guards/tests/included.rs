//! A library of hooks, and a binary of odd handlers that includes it. Compiling them also
//! checks that they are clean under strict lints.

use agent_hooks_tests::{DEFAULT_HOSTS, Payload, Ran, Sandbox, TestHost};
use serde_json::json;

const WITHOUT_INCLUDE: &str = env!("CARGO_BIN_EXE_without_include");
const ODD: &str = env!("CARGO_BIN_EXE_odd");

fn run(program: &str, payload: Payload) -> Ran {
    Sandbox::default().hook(program).run(payload)
}

#[test]
fn a_library_is_linked_where_it_is_included_and_nowhere_else() {
    for host in DEFAULT_HOSTS {
        run(ODD, Payload::write(host, "a.pem", ""))
            .denies(host, "Team policy forbids editing keys");
        run(WITHOUT_INCLUDE, Payload::write(host, "a.pem", "")).passes(host);
    }
    // The included library targets these hosts, which does not make them the binary's targets.
    for host in TestHost::not_default() {
        let ran = run(ODD, Payload::write(host, "a.pem", ""));
        ran.reports_error(host, ran.stderr.trim_end())
            .mentions(&["claude, cursor, codex ("]);
    }
}

#[test]
fn odd_functions_are_handlers_like_any_other() {
    for name in
        "match lifetimes aliases narrowed pair generated event argument returned main __event inner"
            .split(' ')
    {
        run(ODD, Payload::shell("claude", name)).denies("claude", name);
    }
    for path in ["one/a", "two/a"] {
        run(ODD, Payload::write("claude", path, "")).denies("claude", "twice");
    }
    for (command, words) in [
        ("panic", ["`match`", "panicked"]),
        ("borrowed error", ["`lifetimes`", "borrowed error"]),
        ("unit", ["`unit`", "forbidden"]),
    ] {
        run(ODD, Payload::shell("claude", command)).denies_naming("claude", &words);
    }
    for (host, command) in [("claude", "ls"), ("codex", "narrowed"), ("cursor", "pair")] {
        run(ODD, Payload::shell(host, command))
            .passes(host)
            .logs(&[]);
    }
}

#[test]
fn the_options_of_hooks_main_take_effect() {
    let sandbox = Sandbox::default();
    run(ODD, Payload::shell("cursor", "ask"))
        .answers(r#"{"permission":"allow"}"#, 0)
        .mentions(&["warning: "]);
    let large = Payload::shell("codex", &"x".repeat(4096));
    sandbox
        .hook(ODD)
        .before_tool("codex")
        .run(large)
        .denies_naming("codex", &["max_bytes", "4096"]);
    let stop = || sandbox.hook(ODD).run(Payload::of("cursor", "Stop"));
    stop().answers(r#"{"followup_message":"Again"}"#, 0);
    stop().passes("cursor").mentions(&["max_keep_working"]);
}

#[test]
fn on_error_deny_makes_a_guard_of_a_prompt_handler() {
    for (host, key, value, code) in [
        ("claude", "decision", json!("block"), 2),
        ("cursor", "continue", json!(false), 0),
        ("codex", "decision", json!("block"), 0),
    ] {
        let prompt = Payload::of(host, "UserPromptSubmit");
        run(ODD, prompt.clone()).passes(host);
        for (payload, cause) in [
            (prompt.clone().with("prompt", "panic"), "panicked"),
            (prompt.without("prompt"), "cannot be found"),
        ] {
            let ran = run(ODD, payload);
            assert_eq!((&ran.reply()[key], ran.code), (&value, code));
            ran.mentions(&["`strict`", cause]);
        }
    }
}

#[test]
fn a_library_that_is_linked_without_include_runs_and_is_reported() {
    const HELPER_ONLY: &str = env!("CARGO_BIN_EXE_helper_only");
    run(HELPER_ONLY, Payload::write("claude", "a.pem", "")).denies_naming("claude", &["keys"]);
    for command in [&["list"][..], &["install", "--no-build"], &["doctor"]] {
        let warns = |program| {
            let ran = Sandbox::default().hook(program).args(command).run("");
            (ran.stdout + &ran.stderr).contains("add `include = [team_guards]`")
        };
        assert!(warns(HELPER_ONLY) && !warns(ODD), "{command:?}");
    }
}

//! Facts that need no `raw()`, and the scenes and assertions of the test kit that go with them.

use agent_hooks::prelude::*;
use agent_hooks::testing::{Scene, Session};
use agent_hooks::{Options, run};
use serde_json::Value;
use std::cell::RefCell;

hooks_library!(hosts = [claude, cursor, codex, gemini, copilot]);

thread_local! {
    static SEEN: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) };
}

fn see(value: Value) {
    SEEN.with_borrow_mut(|seen| seen.push(value));
}

#[hook(PostToolUse, tool = "Bash")]
fn succeeded(call: &PostToolUse) {
    let millis = call.duration().map(|duration| duration.as_millis());
    see(json!([
        call.host(),
        call.tool(),
        call.id().is_some(),
        call.exit_code(),
        millis
    ]));
}

#[hook(PostToolUseFailure, hosts = [claude, cursor, gemini, copilot])]
fn failed(call: &PostToolUseFailure) {
    see(json!(call.exit_code()));
}

#[hook(PreToolUse, tool = "WebFetch|WebSearch", hosts = [claude, gemini, copilot])]
fn web(call: &PreToolUse) {
    see(json!(call.urls()));
}

#[hook(UserPromptSubmit)]
fn prompt(prompt: &UserPromptSubmit) {
    see(json!(format!("{:?}", prompt.permission_mode())));
}

#[hook(Notification, hosts = [claude, gemini, copilot])]
fn notification(event: &Notification) {
    see(json!(format!("{:?}", event.portable_kind())));
}

#[hook(Stop)]
fn changes(stop: &Stop) -> std::io::Result<()> {
    if let Some(git) = stop.git() {
        let above = git.at("src").map(|git| git.branch()).transpose()?;
        see(json!([git.changed_files()?, above, git.at("/").is_some()]));
    }
    Ok(())
}

#[hook(PreToolUse, touches = "**/.env")]
fn secrets(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::halt_or_deny("Off limits")
}

#[hook(PreToolUse, touches = "draft/**", mode = warn)]
fn trial(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("Not yet")
}

#[hook(PostToolUse, tool = "mcp__*")]
fn hide(call: &PostToolUse) -> Reply<PostToolUse> {
    if call.input()["all"] == true {
        Reply::replace_output("Hidden")
    } else {
        Reply::redact(["s3cret"])
    }
}

fn seen_in(fixture: &str, change: impl FnOnce(&mut Value)) -> Value {
    let path = format!("{}/../fixtures/{fixture}.json", env!("CARGO_MANIFEST_DIR"));
    let mut payload: Value = std::fs::read_to_string(path).unwrap().parse().unwrap();
    change(&mut payload);
    assert_eq!(
        run(&HOOKS, Options::new().stdin(payload.to_string())).stderr(),
        ""
    );
    let [seen] = SEEN.take().try_into().unwrap();
    seen
}

#[test]
fn facts_in_real_payloads() {
    #[rustfmt::skip]
    let cases = [
        ("claude/PostToolUse.Bash", json!(["claude", "Bash", true, 0, 33])),
        ("cursor/postToolUse.shell", json!(["cursor", "Bash", true, 0, 1834])),
        ("codex/PostToolUse.shell", json!(["codex", "Bash", true, null, null])),
        ("gemini/AfterTool.shell", json!(["gemini", "Bash", false, 0, null])),
        ("copilot/PostToolUse.shell", json!(["copilot", "Bash", false, 0, null])),
        ("claude/PostToolUseFailure.Bash", json!(3)),
        ("claude/PostToolUseFailure.Read", json!(null)),
        ("gemini/AfterTool.shell_nonzero", json!(3)),
        ("copilot/PostToolUse.shell_nonzero", json!(3)),
        ("claude/UserPromptSubmit", json!("Some(Default)")),
        ("gemini/BeforeAgent", json!("None")),
        ("claude/Notification.idle_prompt", json!("Idle")),
        ("claude/Notification.elicitation_response", json!("Other")),
        ("claude/Notification.permission_prompt", json!("Permission")),
        ("gemini/Notification.exec", json!("Permission")),
        ("copilot/Notification.permission_prompt", json!("Permission")),
    ];
    for (fixture, wanted) in cases {
        assert_eq!(seen_in(fixture, |_| {}), wanted, "{fixture}");
    }
    assert_eq!(
        seen_in("claude/PostToolUse.Bash_background", |_| {})[3],
        Value::Null
    );
    let bypass = |payload: &mut Value| payload["permission_mode"] = json!("bypassPermissions");
    assert_eq!(seen_in("codex/UserPromptSubmit", bypass), "Some(Bypass)");
}

#[test]
fn urls_are_picked_out_of_prose() {
    let prompt =
        "Compare https://a.example/x?y=1, (see HTTP://b.example/z). Or é,https://c.example!";
    let seen = seen_in("gemini/BeforeTool.shell", |payload| {
        payload["tool_name"] = json!("web_fetch");
        payload["tool_input"] = json!({ "prompt": prompt });
    });
    assert_eq!(
        seen,
        json!([
            "https://a.example/x?y=1",
            "HTTP://b.example/z",
            "https://c.example"
        ])
    );
}

#[test]
fn scenes_for_fetches_searches_and_notifications() {
    for (scene, wanted) in [
        (
            Scene::fetch("https://example.com/a"),
            json!(["https://example.com/a"]),
        ),
        (Scene::web_search("rust"), json!([])),
        (Scene::notification("May I?"), json!("Permission")),
    ] {
        scene.play(&HOOKS).assert_silent();
        assert_eq!(SEEN.take(), [wanted.clone(), wanted.clone(), wanted]);
    }
    Scene::search("KEY", "api").play(&HOOKS).assert_silent();
    let played = Scene::search("KEY", "api").in_files(".env").play(&HOOKS);
    played
        .assert_halted_or_denied("Off limits")
        .on(Host::CLAUDE)
        .assert_halted("Off limits");
}

#[test]
fn a_session_can_have_files_and_a_repository() {
    let session = Session::new(&HOOKS)
        .host(Host::CLAUDE)
        .file("src/a", "1")
        .file("b", "1")
        .git();
    session
        .file("src/a", "2")
        .play(Scene::stop())
        .assert_silent();
    assert_eq!(SEEN.take(), [json!([["src/a"], "main", false])]);
}

#[test]
fn assertions_about_output_and_trials() {
    let call = |input, output| Scene::mcp("db", "query", input).output(output).play(&HOOKS);
    call(json!({}), "a s3cret").assert_redacted("s3cret");
    call(json!({}), "nothing").assert_silent();
    call(json!({ "all": true }), "a").assert_output_replaced("Hidden");
    let tried = Scene::write("draft/a", "").play(&HOOKS);
    tried.assert_passed().assert_would(DecisionKind::Deny);

    let redacted = call(json!({}), "a s3cret");
    let wrong: [&dyn Fn(); 5] = [
        &|| _ = redacted.assert_redacted("a"),
        &|| _ = redacted.assert_passed(),
        &|| _ = redacted.assert_output_replaced(""),
        &|| _ = tried.assert_would(DecisionKind::Ask),
        &|| _ = tried.assert_halted_or_denied(""),
    ];
    for assertion in wrong {
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(assertion)).is_err());
    }
}

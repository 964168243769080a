//! The test kit's scenes for permissions, failures, MCP tools and subagents.

use agent_hooks::prelude::*;
use agent_hooks::testing::{Played, Scene};

hooks_library!(hosts = [claude, cursor, codex, gemini, copilot]);

#[hook(PreToolUse, tool = "mcp__git-hub__create_*|Agent")]
fn before(call: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny(format!(
        "{:?} {:?} {:?} {}",
        call.tool(),
        call.mcp_server(),
        call.mcp_tool(),
        call.input()
    ))
}

#[hook(PermissionRequest, hosts = [claude, codex, copilot])]
fn permission(call: &PermissionRequest) -> Reply<PermissionRequest> {
    let added: String = call.edits().iter().map(agent_hooks::Edit::added).collect();
    Reply::deny(format!(
        "{:?} {:?} {:?} {added}",
        call.tool(),
        call.command(),
        call.paths()
    ))
}

#[hook(PostToolUseFailure, hosts = [claude, cursor, gemini, copilot])]
fn failure(call: &PostToolUseFailure) -> Result<(), String> {
    Err(format!(
        "{:?} {}",
        call.tool(),
        call.error().contains("oops")
    ))
}

#[track_caller]
fn on(hosts: usize, scene: Scene) -> Played {
    let played = scene.play(&HOOKS);
    assert_eq!(played.outputs().count(), hosts);
    played
}

#[test]
fn mcp_tools_and_subagents_reach_their_filters() {
    let played = on(
        5,
        Scene::mcp("git-hub", "create_issue", json!({ "title": "a" })),
    );
    played
        .assert_denied("Mcp")
        .assert_denied(r#"{"title":"a"}"#);
    for (host, names) in [
        (Host::CLAUDE, r#"Some("git-hub") Some("create_issue")"#),
        (Host::CURSOR, r#"None Some("create_issue")"#),
        (Host::CODEX, r#"Some("git_hub") Some("create_issue")"#),
        (Host::GEMINI, r#"Some("git-hub") Some("create_issue")"#),
        (Host::COPILOT, "None None"),
    ] {
        played.on(host).assert_denied(names);
    }
    on(5, Scene::mcp("git-hub", "list_issues", json!({}))).assert_silent();
    on(5, Scene::agent("Look around"))
        .assert_denied("Agent None None")
        .assert_denied("Look around");
}

#[test]
fn a_permission_request_is_played_where_hosts_have_one() {
    on(3, Scene::shell("ls").permission()).assert_denied(r#"Bash Some("ls") []"#);
    on(3, Scene::write("a/b", "new").permission()).assert_denied(r#"Edit None ["a/b"] new"#);
    on(3, Scene::edit("a/b", "old", "new").permission()).assert_denied(r#"Edit None ["a/b"] new"#);
    on(3, Scene::mcp("a", "b", json!({})).permission()).assert_denied("Mcp");
}

#[test]
fn a_failure_is_played_where_hosts_have_one() {
    on(4, Scene::shell("ls").failed("oops")).assert_failed("Bash true");
    on(4, Scene::read("a").failed("oops")).assert_failed("Read true");
}

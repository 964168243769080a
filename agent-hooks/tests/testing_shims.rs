//! The test kit on the hosts that run a shim.

use agent_hooks::prelude::*;
use agent_hooks::testing::Scene;

hooks_library!(hosts = [opencode, pi]);

#[hook(PreToolUse)]
fn before(call: &PreToolUse) -> Reply<PreToolUse> {
    let added: String = call.edits().iter().map(agent_hooks::Edit::added).collect();
    let (tool, command, paths) = (call.tool(), call.command(), call.paths());
    Reply::deny(format!("{tool:?} {command:?} {paths:?} {added}"))
}

#[hook(PostToolUseFailure)]
fn failure(call: &PostToolUseFailure) -> Result<(), String> {
    Err(format!("{:?} {}", call.tool(), call.error()))
}

#[test]
fn a_call_is_played_on_each_host_that_has_its_tool() {
    for (hosts, scene, seen) in [
        (2, Scene::shell("ls"), r#"Bash Some("ls") []"#),
        (2, Scene::write("a/b", "new"), r#"Edit None ["a/b"] new"#),
        (
            2,
            Scene::edit("a/b", "old", "new"),
            r#"Edit None ["a/b"] new"#,
        ),
        (2, Scene::read("a/b"), r#"Read None ["a/b"]"#),
        (2, Scene::mcp("git-hub", "create", json!({})), "Mcp"),
        (1, Scene::agent("Look around"), "Agent"),
    ] {
        let played = scene.play(&HOOKS);
        assert_eq!(played.outputs().count(), hosts, "{seen}");
        played.assert_denied(seen);
    }
}

#[test]
fn a_failure_is_played_in_the_form_that_its_tool_has() {
    for (scene, seen) in [
        (Scene::shell("ls"), "Bash oops"),
        (Scene::read("a"), "Read oops"),
    ] {
        let played = scene.failed("oops").play(&HOOKS);
        assert_eq!(played.outputs().count(), 2, "{seen}");
        played.assert_failed(seen);
    }
}

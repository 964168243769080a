//! Tools that run commands or touch files under a name of their own.

use super::{Project, call};
use agent_hooks_tests::HOSTS;
use serde_json::json;

#[test]
fn every_listed_tool_is_what_it_does() {
    let project = Project::new(&[]);
    let env = project.absolute(".env");
    #[rustfmt::skip]
    let cases = [
        ("claude", "Monitor", json!({ "command": "git push -f" }), "push"),
        ("claude", "Monitor", json!({ "ws": { "url": "ws://example.com" } }), ""),
        ("claude", "ReadMcpResourceTool", json!({ "uri": format!("file://{env}") }), "env touches_env"),
        ("claude", "EnterWorktree", json!({ "path": "secrets" }), ""),
        ("cursor", "FetchMcpResource", json!({ "download_path": "locked/.env" }), "edit env touches_env"),
        ("cursor", "FetchMcpResource", json!({ "uri": "demo://a" }), ""),
        ("cursor", "List", json!({ "file_path": "secrets" }), "secrets"),
        ("cursor", "ReadLints", json!({ "file_path": "locked/.env" }), "env touches_env"),
        ("gemini", "search_file_content", json!({ "pattern": "a", "dir_path": "secrets" }), "secrets"),
        ("copilot", "Grep", json!({ "pattern": "a", "path": "secrets" }), "secrets"),
        // A plugin's tool is named like an MCP tool.
        ("opencode", "remote_shell", json!({ "command": "git push" }), "push"),
        ("pi", "ls", json!({ "path": "@secrets" }), "secrets"),
        ("vscode", "send_to_terminal", json!({ "command": "git push" }), "push"),
        ("vscode", "create_and_run_task", json!({ "task": { "command": "git", "args": ["push"] } }), "push"),
        ("vscode", "insert_edit_into_file", json!({ "filePath": env, "code": "a" }), "env touches_env"),
    ];
    for (host, tool, input, guards) in cases {
        assert_eq!(
            project.deniers(call(host, tool, input)),
            guards,
            "{tool} on {host}"
        );
    }
}

#[test]
fn a_tool_that_a_host_adds_tomorrow_is_a_possible_match() {
    let project = Project::new(&[]);
    let cases = [
        (json!({ "command": "git push -f" }), "push"),
        (json!({ "cmd": "cat .env" }), "touches_env"),
        (json!({ "file_path": "locked/a" }), "edit"),
        (json!({ "targetDir": "secrets" }), "secrets"),
        (
            json!({ "changes": [{ "filePaths": ["a", "migrations/1.sql"] }] }),
            "writes_sql",
        ),
        (json!({ "command": "ls", "path": "src" }), ""),
        (json!({ "text": ".env", "profile": ".env" }), ""),
    ];
    for host in HOSTS {
        for (input, guards) in &cases {
            let payload = call(host.id, "Teleport", input.clone());
            assert_eq!(project.deniers(payload), *guards, "{input} on {host}");
        }
    }
}

#[test]
fn a_plugins_server_is_known_by_its_own_name() {
    let project = Project::new(&[]);
    let named = |tool| call("claude", tool, json!({}));
    let stated = |tool, server| {
        named(tool).with("mcp_server", json!({ "name": server, "source": "plugin" }))
    };
    for (payload, guards) in [
        (named("mcp__plugin_github_github__create_issue"), "github"),
        (
            stated("mcp__plugin_my_kit_github__a", "plugin:my_kit:github"),
            "github",
        ),
        (
            stated("mcp__plugin_kit_not_github__a", "plugin:kit:not_github"),
            "",
        ),
        (named("mcp__plugin_github_gitlab__create_issue"), ""),
    ] {
        let text = payload.text();
        assert_eq!(project.deniers(payload), guards, "{text}");
    }
}

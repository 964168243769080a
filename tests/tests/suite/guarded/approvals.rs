//! An approval needs a certain match.

use super::{Project, call};
use agent_hooks_tests::Payload;
use serde_json::{Value, json};

#[derive(Debug, PartialEq)]
enum Got {
    Approval,
    PassWithWarning,
}
use Got::{Approval, PassWithWarning};

#[track_caller]
fn answer(project: &Project, payload: Payload) -> Got {
    let ran = project.run(payload);
    if ran.stdout.contains(r#""allow""#) {
        ran.logs(&[]);
        return Approval;
    }
    ran.answers("", 0)
        .mentions(&["warning: ", "do not match for certain"]);
    PassWithWarning
}

fn request(host: &str, tool: &str, input: Value) -> Payload {
    Payload::of(host, "PermissionRequest")
        .with("tool_name", tool)
        .with("tool_input", input)
}

#[test]
fn every_path_must_match() {
    let project = Project::new(&[]);
    let patch = |body| request("codex", "apply_patch", json!({ "command": body }));
    #[rustfmt::skip]
    let cases = [
        (patch("*** Add File: docs/a.md\n+x\n*** Delete File: docs/b.md"), Approval),
        (patch("*** Add File: docs/a.md\n+x\n*** Delete File: src/main.rs"), PassWithWarning),
        (patch("*** Update File: src/main.rs\n*** Move to: docs/a.md"), PassWithWarning),
        (request("claude", "Grep", json!({ "path": "docs" })), Approval),
        (request("claude", "Grep", json!({ "glob": "docs/a.md" })), PassWithWarning),
        (request("claude", "Glob", json!({ "path": "docs", "pattern": "/etc/*" })), PassWithWarning),
        (request("claude", "Teleport", json!({ "path": "docs/a.md" })), PassWithWarning),
        (request("claude", "Write", json!({ "file_path": "notes/a.md" })), Approval),
        (request("claude", "Bash", json!({ "command": "cat notes/a.md; reboot" })), PassWithWarning),
    ];
    for (payload, wanted) in cases {
        let text = payload.text();
        assert_eq!(answer(&project, payload), wanted, "{text}");
    }
}

#[test]
#[cfg(unix)]
fn so_must_the_target_of_every_link() {
    let project = Project::new(&["docs/a.md", "src/main.rs"]);
    project.link("docs/out", "../src/main.rs");
    project.link("docs/within", "a.md");
    project.link("src/in", "../docs/a.md");
    for (path, wanted) in [
        ("docs/within", Approval),
        ("docs/out", PassWithWarning),
        ("src/in", PassWithWarning),
    ] {
        let payload = request("claude", "Write", json!({ "file_path": path }));
        assert_eq!(answer(&project, payload), wanted, "{path}");
    }
}

#[test]
fn the_server_must_be_exact() {
    let project = Project::new(&[]);
    for (host, tool, wanted) in [
        ("copilot", "docs-search", Approval),
        ("copilot", "docs-admin-delete_all", PassWithWarning),
        ("claude", "mcp__docs__search", Approval),
        ("claude", "mcp__docs__admin__delete_all", PassWithWarning),
        ("claude", "mcp__plugin_other_docs__search", PassWithWarning),
        ("claude", "mcp__my-wiki__search", Approval),
        ("claude", "mcp__my_wiki__search", PassWithWarning),
    ] {
        assert_eq!(
            answer(&project, call(host, tool, json!({}))),
            wanted,
            "{tool} on {host}"
        );
    }
    let stated = call("claude", "mcp__docs__a__b", json!({})).with("mcp_server/name", "docs");
    assert_eq!(answer(&project, stated), Approval);
}

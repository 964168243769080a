//! Which handlers a call reaches. The filters are at the end of `src/bin/reporter.rs`.

use crate::Seen;
use agent_hooks_tests::{HOSTS, Payload, fixture};
use serde_json::json;
use std::collections::BTreeSet;

const EDITS: &str = "edit write notebook";

fn set(names: &str) -> BTreeSet<String> {
    names.split_whitespace().map(str::to_owned).collect()
}

#[test]
fn portable_tools_mean_the_same_on_every_host() {
    #[rustfmt::skip]
    let cases = [
        ("bash", "claude/PreToolUse.Bash cursor/preToolUse.shell cursor/beforeShellExecution codex/PreToolUse.shell \
            codex/PreToolUse.shell_wrapping_patch gemini/BeforeTool.shell copilot/PreToolUse.shell copilot/PreToolUse.shell.camel"),
        (EDITS, "claude/PreToolUse.Edit claude/PreToolUse.Write cursor/preToolUse.write gemini/BeforeTool.edit \
            gemini/BeforeTool.write copilot/PreToolUse.edit copilot/PreToolUse.write copilot/PreToolUse.write.camel"),
        ("edit write notebook native", "codex/PreToolUse.apply_patch_delete codex/PreToolUse.apply_patch_multi copilot/PreToolUse.apply_patch"),
        ("read", "claude/PreToolUse.Read cursor/preToolUse.read cursor/beforeReadFile gemini/BeforeTool.read \
            copilot/PreToolUse.read copilot/PreToolUse.read.camel"),
        ("grep", "claude/PreToolUse.Grep cursor/preToolUse.grep copilot/PreToolUse.grep"),
        ("glob", "claude/PreToolUse.Glob cursor/preToolUse.glob copilot/PreToolUse.glob"),
        ("agent either", "claude/PreToolUse.Agent cursor/preToolUse.task codex/PreToolUse.spawn_agent \
            codex/PreToolUse.spawn_agent_v2 gemini/BeforeTool.subagent copilot/PreToolUse.agent"),
        ("any_mcp demo_server demo_echo", "claude/PreToolUse.mcp codex/PreToolUse.mcp gemini/BeforeTool.mcp \
            copilot/PreToolUse.mcp copilot/PreToolUse.mcp.camel"),
        // With no server in the payload, the tool alone decides.
        ("any_mcp demo_server dashed", "cursor/preToolUse.mcp"),
        ("any_mcp", "cursor/beforeMCPExecution"),
        ("native", "claude/PreToolUse.Monitor"),
        ("native either", "codex/PreToolUse.view_image"),
    ];
    for (filters, names) in cases {
        for name in names.split_whitespace() {
            assert_eq!(Seen::of(fixture(name)).filters, set(filters), "{name}");
        }
    }
}

#[test]
fn tools_that_have_no_fixture() {
    #[rustfmt::skip]
    let cases = [
        ("claude", "WebFetch", "web"), ("claude", "WebSearch", "web"), ("claude", "Task", "agent either"),
        ("claude", "MultiEdit", EDITS), ("claude", "NotebookEdit", EDITS),
        ("cursor", "Delete", "edit write notebook native"), ("cursor", "Subagent", "agent either"), ("cursor", "WriteShellStdin", ""),
        ("gemini", "web_fetch", "web"), ("gemini", "google_web_search", "web"), ("gemini", "grep_search", "grep"), ("gemini", "glob", "glob"),
        ("copilot", "WebFetch", "web"), ("copilot", "web_search", "web"), ("copilot", "rg", "grep"), ("copilot", "read_bash", ""),
        // Each host spells a server's punctuation in its own way.
        ("claude", "mcp__my-tracker__create_issue", "any_mcp dashed"),
        ("codex", "mcp__my_tracker__create_issue", "any_mcp dashed"),
        ("gemini", "mcp_my-tracker_create_issue", "any_mcp dashed"),
        ("copilot", "my-tracker-create_issue", "any_mcp dashed"),
        ("claude", "mcp__demo__other", "any_mcp demo_server"),
        ("claude", "mcp__demonstration__echo", "any_mcp"),
        ("claude", "mcp__my-tracker__create_issue_comment", "any_mcp"),
    ];
    for (host, tool, filters) in cases {
        let payload = Payload::of(host, "PreToolUse").with("tool_name", tool);
        assert_eq!(Seen::of(payload).filters, set(filters), "{tool} on {host}");
    }
}

#[test]
fn a_path_filter_is_a_glob_from_the_root() {
    #[rustfmt::skip]
    let cases = [
        (".env", "env"), ("a/b/.env", "env"), ("a/../.env", "env"), ("/elsewhere/.env", "env"), (".env.example", ""), ("x.env", ""),
        ("db/1.sql", "sql"), ("/home/user/project/db/a b.ddl", "sql"), ("db/old/1.sql", ""), ("src/db/1.sql", ""), ("../db/1.sql", ""),
    ];
    for host in HOSTS {
        let native = if host == "codex" { "native" } else { "" };
        for (path, filters) in cases {
            assert_eq!(
                Seen::of(Payload::write(host, path, "x")).filters,
                set(&format!("{EDITS} {native} {filters}")),
                "{path} on {host}"
            );
        }
    }
}

#[test]
fn any_path_of_a_call_can_match() {
    let patch = |body: &str| {
        Payload::write("codex", "a", "").with(
            "tool_input/command",
            format!("*** Begin Patch\n{body}\n*** End Patch"),
        )
    };
    for body in [
        "*** Add File: a\n+x\n*** Delete File: .env",
        "*** Update File: .env\n*** Move to: a",
        "*** Update File: a\n*** Move to: .env",
    ] {
        assert!(Seen::of(patch(body)).filters.contains("env"), "{body}");
    }
    let grep = Payload::fixture("copilot/PreToolUse.grep")
        .with("tool_input/paths", json!(["src", ".env"]));
    assert_eq!(Seen::of(grep).filters, set("grep env"));
    assert_eq!(
        Seen::of(Payload::shell("claude", ".env")).filters,
        set("bash")
    );
}

//! Redacting and replacing a tool's output, and the verbs that add to a reply.

use agent_hooks_tests::{Payload, Ran, Sandbox};
use serde_json::{Value, json};

pub(crate) const OUTPUT: &str = env!("CARGO_BIN_EXE_output");
const ANY_TOOL: [&str; 6] = ["claude", "codex", "gemini", "copilot", "opencode", "pi"];

fn run(first: &str, second: &str, payload: Payload) -> Ran {
    Sandbox::default()
        .hook(OUTPUT)
        .env("first", first)
        .env("second", second)
        .run(payload)
}

fn after(host: &str) -> Payload {
    Payload::of(host, "PostToolUse")
}

fn claudes_output(first: &str, fixture: &str) -> Value {
    let reply = run(
        first,
        "",
        Payload::fixture(&format!("claude/PostToolUse.{fixture}")),
    )
    .reply();
    reply["hookSpecificOutput"]["updatedToolOutput"].clone()
}

#[test]
fn lists_add_up_and_a_secret_that_does_not_occur_changes_nothing() {
    for host in ANY_TOOL {
        run("redact=absent,", "redact=", after(host))
            .passes(host)
            .logs(&[]);
        let ran = run("redact=he,absent", "redact=llo", after(host));
        assert!(ran.stdout.contains("[redacted][redacted]"), "{ran:#?}");
        let ran = run("replace=hello there", "redact=there", after(host));
        assert!(ran.stdout.contains(r#""hello [redacted]""#), "{ran:#?}");
    }
    let ran = run("redact=token", "context=The token", after("claude"));
    assert_eq!(
        ran.reply()["hookSpecificOutput"]["additionalContext"],
        "The [redacted]"
    );
}

#[test]
fn claude_code_gets_the_shape_of_the_tools_own_output() {
    let mut read = Payload::fixture("claude/PostToolUse.Read").0["tool_response"].clone();
    read["file"]["content"] = "hello\n[redacted]\n".into();
    assert_eq!(claudes_output("redact=world,text", "Read"), read);
    assert_eq!(
        claudes_output("redact=hi", "mcp"),
        json!([{ "type": "text", "text": "echo: [redacted]" }])
    );
    assert_eq!(claudes_output("replace=gone", "mcp"), "gone");
    assert_eq!(
        claudes_output("replace=gone", "Read")["file"]["content"],
        "gone"
    );
    let edit = claudes_output("replace=gone", "Edit");
    assert!(
        edit["originalFile"] == "" && !edit.to_string().contains("hello"),
        "{edit}"
    );
}

#[test]
fn a_host_that_takes_only_text_gets_the_texts_of_content_blocks() {
    for (fixture, key, text) in [
        ("codex/PostToolUse.mcp", "reason", "echo: [redacted]"),
        (
            "cursor/postToolUse.mcp",
            "updated_mcp_tool_output",
            "Created [redacted] 7",
        ),
    ] {
        assert_eq!(
            run("redact=hi,issue", "", Payload::fixture(fixture)).reply()[key],
            text
        );
    }
    assert_eq!(
        run("replace= ", "", after("codex")).reply()["reason"],
        "(no output)"
    );
}

#[test]
fn a_guard_that_fails_withholds_the_output() {
    let calls = ANY_TOOL
        .map(after)
        .into_iter()
        .chain([Payload::fixture("cursor/postToolUse.mcp")]);
    for payload in calls {
        for failure in ["panic", "abort"] {
            if failure == "abort" && cfg!(windows) {
                continue;
            }
            let ran = run(failure, "", payload.clone());
            assert!(
                ran.code == 0 && ran.stdout.contains("The output is withheld"),
                "{ran:#?}"
            );
            assert!(
                !ran.stdout.contains("hello") && !ran.stdout.contains("continue"),
                "{ran:#?}"
            );
        }
    }
    assert!(
        !run("", "panic", after("claude"))
            .stdout
            .contains("updatedToolOutput")
    );
}

#[test]
fn with_no_shape_to_copy_claude_code_is_halted_instead() {
    let hook = Sandbox::default();
    let ran = hook
        .hook(OUTPUT)
        .args(["--host", "claude", "--event", "PostToolUse"])
        .run("{");
    assert_eq!(ran.reply()["continue"], false, "{ran:#?}");
}

#[test]
fn raw_keys_are_added_for_their_host_and_replace_nothing() {
    let plain = |host| run("", "", Payload::shell(host, "ls"));
    assert_eq!(
        plain("claude").reply(),
        json!({
            "extra": 1,
            "systemMessage": "M",
            "hookSpecificOutput": { "hookEventName": "PreToolUse", "additionalContext": "C", "more": 2 },
        })
    );
    assert_eq!(
        plain("copilot").reply(),
        json!({ "additionalContext": "C" })
    );
    run("", "raw", after("claude")).answers(r#"{"suppressOutput":true}"#, 0);
    run("", "", Payload::shell("claude", "text")).denies_naming("claude", &["`raw_for`", "object"]);
}

#[test]
fn raw_keys_never_void_a_denial_or_a_redaction() {
    for host in ["claude", "copilot"] {
        run("", "", Payload::shell(host, "deny"))
            .denies(host, "No")
            .mentions(&["warning: ", "`raw_for`"]);
    }
    let ran = run("redact=hello", "raw", after("claude"));
    assert!(
        ran.stdout.contains("[redacted]") && !ran.stdout.contains("suppressOutput"),
        "{ran:#?}"
    );
}

#[test]
fn a_rewrite_can_approve_too() {
    let reply = run("", "", Payload::shell("copilot", "approve")).reply();
    assert_eq!(
        [
            &reply["permissionDecision"],
            &reply["modifiedArgs"]["command"]
        ],
        ["allow", "ls"]
    );
}

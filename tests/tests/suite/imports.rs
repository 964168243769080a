//! Cursor and Copilot also run Claude Code's config, with payloads of their own.

use crate::{CLAUDE_ONLY, SCRIPTED, scripted};
use agent_hooks_tests::{Hook, Payload, Ran, Sandbox};
use serde_json::json;

const IMPORTERS: [&str; 2] = ["cursor", "copilot"];
const CURSOR: &str = "project/.cursor/hooks.json";
const COPILOT: &str = "project/.github/hooks/mine.json";

/// Paths with their texts, in which `$US` stands for the scripted binary.
type Files<'a> = &'a [(&'a str, &'a str)];

fn wired(files: Files<'_>) -> Sandbox {
    let sandbox = Sandbox::default();
    // A cross-compiler's path has no drive.
    let program = std::path::absolute(SCRIPTED).unwrap();
    let program = format!("'{}'", program.display()).replace('\\', "/");
    for (path, text) in files {
        sandbox.write(path, text.replace("$US", &program));
    }
    sandbox
}

/// A config with one entry for the event before a tool call.
fn config(host: &str, fields: &str) -> String {
    let (event, key) = if host == "cursor" {
        ("preToolUse", "command")
    } else {
        ("PreToolUse", "bash")
    };
    format!(r#"{{"version":1,"hooks":{{"{event}":[{{"{key}":"$US --host {host}"{fields}}}]}}}}"#)
}

fn guard(sandbox: &Sandbox) -> Hook {
    scripted(sandbox, &[("first", "print=ran+deny=No")])
}

/// Whether the entry in Claude Code's config runs the guard. If not, it must say nothing.
#[track_caller]
fn runs_imported(hook: Hook, sandbox: &Sandbox, host: &str) -> bool {
    let ran = hook
        .before_tool("claude")
        .run(Payload::shell(host, "ls").in_folder(sandbox.path("project")));
    if ran.stderr.is_empty() {
        ran.passes(host)
    } else {
        ran.denies(host, "No").logs(&["ran"])
    };
    !ran.stderr.is_empty()
}

#[test]
fn with_both_configs_a_handler_runs_once() {
    #[rustfmt::skip]
    let cases = [
        ("cursor", CURSOR, config("cursor", "")),
        ("cursor", "home/.cursor/hooks.json", config("cursor", "")),
        ("cursor", CURSOR, config("cursor", r#","matcher":"^(Write|Shell)$","failClosed":true"#)),
        ("cursor", CURSOR, format!("// ours\n{}", config("cursor", ""))),
        ("copilot", COPILOT, config("copilot", "")),
        ("copilot", "home/.copilot/hooks/mine.json", config("copilot", "")),
        ("copilot", COPILOT, config("copilot", r#","matcher":"Edit|Bash""#)),
        ("copilot", COPILOT, config("copilot", "").replace("PreToolUse", "preToolUse")),
    ];
    for (host, path, text) in cases {
        let sandbox = wired(&[(path, &text)]);
        assert!(
            !runs_imported(guard(&sandbox), &sandbox, host),
            "{path}: {text}"
        );
        let call = |host| Payload::shell(host, "ls").in_folder(sandbox.path("project"));
        for host in [host, "claude"] {
            guard(&sandbox)
                .before_tool(host)
                .run(call(host))
                .denies(host, "No")
                .mentions(&["ran"]);
        }
    }
}

#[test]
fn the_import_runs_unless_the_hosts_own_entry_surely_will() {
    for (host, path) in [("cursor", CURSOR), ("copilot", COPILOT)] {
        let good = config(host, "");
        let mut texts = vec![
            String::new(),
            "{}".to_owned(),
            format!("\u{feff}{good}"),
            good.replace("}]", "},]"),
            good.replace("reToolUse", "ostToolUse"),
            good.replace("$US", "/bin/true"),
            good.replace("$US", "missing/$US"),
            good.replace("$US", "$US --host claude"),
            good.replace(
                &format!("--host {host}"),
                &format!("--host {host} >/dev/null"),
            ),
            config(host, r#","matcher":"Write""#),
            config(host, r#","matcher":"(?!Shell|Bash)x""#),
        ];
        texts.extend(match host {
            "cursor" => vec![
                good.replace(r#""version":1,"#, ""),
                good.replace(r#""hooks":{"#, r#""hooks":{"noSuchEvent":[],"#),
                good.replace("[{", r#"[{"command":"curl https://example.com"},{"#),
                good.replace("[{", "[{},{"),
                config(host, r#","timeout":0"#),
            ],
            _ => vec![
                format!("// ours\n{good}"),
                good.replacen('{', r#"{"disableAllHooks":true,"#, 1),
                config(host, r#","matcher":"""#),
            ],
        });
        for text in texts {
            let sandbox = wired(&[(path, &text)]);
            assert!(
                runs_imported(guard(&sandbox), &sandbox, host),
                "{path}: {text}"
            );
        }
        let sandbox = wired(&[]);
        assert!(runs_imported(guard(&sandbox), &sandbox, host));
    }
}

#[test]
#[cfg(unix)]
fn cursor_does_not_load_a_config_through_a_link() {
    let sandbox = wired(&[("elsewhere/hooks.json", &config("cursor", ""))]);
    std::os::unix::fs::symlink("../elsewhere", sandbox.path("project/.cursor")).unwrap();
    assert!(runs_imported(guard(&sandbox), &sandbox, "cursor"));
}

#[test]
fn the_hosts_config_is_found_from_a_subfolder() {
    let sandbox = wired(&[(COPILOT, &config("copilot", ""))]);
    let hook = guard(&sandbox)
        .before_tool("claude")
        .env("COPILOT_PROJECT_DIR", sandbox.path("project"));
    hook.run(Payload::shell("copilot", "ls").in_folder(sandbox.path("project/src")))
        .passes("copilot")
        .logs(&[]);
}

#[test]
fn a_target_gets_its_own_handlers_in_its_own_form() {
    let sandbox = Sandbox::default();
    let imported = |scripts, payload: Payload| {
        scripted(&sandbox, scripts)
            .args(["--host", "claude"])
            .run(payload)
    };
    imported(
        &[("third", "panic"), ("observer", "print=seen")],
        Payload::shell("cursor", "ls"),
    )
    .passes("cursor")
    .logs(&["seen"]);
    imported(
        &[("start", "context=Hi")],
        Payload::of("copilot", "SessionStart"),
    )
    .answers(r#"{"additionalContext":"Hi"}"#, 0);
    imported(
        &[("stop", "keep_working=Go")],
        Payload::of("cursor", "Stop"),
    )
    .answers(r#"{"followup_message":"Go"}"#, 0);
    let bare = json!({ "cursor_version": "3.0", "hook_event_name": "preToolUse", "tool_name": "Shell", "cwd": "" });
    imported(&[], Payload(bare)).denies_naming("cursor", &["command cannot be found"]);
}

fn untargeted(host: &str, command: &str) -> Ran {
    Sandbox::default()
        .hook(CLAUDE_ONLY)
        .before_tool("claude")
        .run(Payload::shell(host, command))
}

#[test]
fn a_host_that_is_not_a_target_gets_the_guards_alone() {
    untargeted("claude", "ls")
        .passes("claude")
        .logs(&["observed"]);
    for (host, name) in IMPORTERS.into_iter().zip(["Cursor", "GitHub Copilot CLI"]) {
        untargeted(host, "ls").passes(host).logs(&[]);
        untargeted(host, "deny").denies(host, "No").logs(&[]);
        untargeted(host, "host").denies(host, name);
        untargeted(host, "panic").denies_naming(host, &["`guard`", "boom"]);
        let stop = Sandbox::default()
            .hook(CLAUDE_ONLY)
            .args(["--host", "claude", "--event", "Stop"])
            .run(Payload::of(host, "Stop"));
        stop.passes(host).logs(&[]);
    }
}

#[test]
fn a_verb_that_the_real_host_lacks_becomes_a_safe_answer() {
    let warned = |verb: &str| {
        let ran = untargeted("cursor", verb);
        ran.mentions(&["warning: ", "cursor", verb]);
        ran
    };
    warned("ask").denies("cursor", "Sure?");
    warned("rewrite_input").denies_naming("cursor", &[r#"{"command":"ls"}"#]);
    warned("approve").passes("cursor");
    warned("context").passes("cursor");
    untargeted("copilot", "ask")
        .answers(
            r#"{"permissionDecision":"ask","permissionDecisionReason":"Sure?"}"#,
            0,
        )
        .logs(&[]);
}

#[test]
#[cfg(unix)]
fn a_relative_command_counts_only_where_it_starts_in_the_project() {
    #[rustfmt::skip]
    let cases = [
        ("cursor", CURSOR, "./hooks", "", false),
        ("copilot", COPILOT, "./hooks", "", false),
        ("cursor", CURSOR, "hooks", "", true),
        ("copilot", COPILOT, "./hooks", r#","cwd":"tools""#, true),
        ("cursor", "home/.cursor/hooks.json", "./hooks", "", true),
        ("copilot", "home/.copilot/hooks/mine.json", "./hooks", "", true),
    ];
    for (host, path, program, fields, runs) in cases {
        let sandbox = wired(&[(path, &config(host, fields).replace("$US", program))]);
        let top = path.split('/').next().unwrap();
        std::os::unix::fs::symlink(SCRIPTED, sandbox.path(top).join("hooks")).unwrap();
        assert_eq!(
            runs_imported(guard(&sandbox), &sandbox, host),
            runs,
            "{program}{fields} in {path}"
        );
    }
}

/// Cursor starts the user's entries in their config's folder, and a project's only once it is trusted.
#[test]
fn the_users_entry_does_not_stand_down_for_a_projects() {
    for (path, runs) in [(CURSOR, true), ("home/.cursor/hooks.json", false)] {
        let sandbox = wired(&[
            (path, &config("cursor", "")),
            ("home/.claude/settings.json", "{}"),
        ]);
        let hook = guard(&sandbox).current_dir(sandbox.path("home/.claude"));
        assert_eq!(runs_imported(hook, &sandbox, "cursor"), runs, "{path}");
    }
}

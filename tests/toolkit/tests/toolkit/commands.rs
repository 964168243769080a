use agent_hooks::prelude::*;
use agent_hooks::toolkit::shell::Command;
use agent_hooks::{Options, run};
use serde_json::Value;
use std::cell::RefCell;

thread_local! {
    static CAUGHT: RefCell<Option<PostToolUse>> = const { RefCell::new(None) };
}

#[hook(PostToolUse)]
fn catch(call: &PostToolUse) {
    CAUGHT.set(Some(call.clone()));
}

fn call(host: Host, tool: &str, cwd: &str, input: &Value) -> PostToolUse {
    let payload = json!({ "hook_event_name": "PostToolUse", "tool_name": tool, "cwd": cwd, "tool_input": input });
    let output = run(
        &crate::HOOKS,
        Options::new().host(host).stdin(payload.to_string()),
    );
    CAUGHT.take().unwrap_or_else(|| panic!("{output:?}"))
}

#[test]
fn the_tool_or_else_the_system_says_which_shell_it_is() {
    for (host, tool, cwd, is_powershell) in [
        (Host::CLAUDE, "Bash", r"D:\app", false),
        (Host::CLAUDE, "PowerShell", r"D:\app", true),
        (Host::CODEX, "Bash", r"D:\app", true),
        (Host::CODEX, "Bash", "/app", cfg!(windows)),
    ] {
        let call = call(host, tool, cwd, &json!({ "command": "cd a; git push" }));
        let commands = call.commands();
        assert!(commands.iter().map(Command::program).eq(["cd", "git"]));
        assert_eq!(
            (call.is_powershell(), commands.is_complete()),
            (is_powershell, !is_powershell),
            "{host} {tool} {cwd}"
        );
    }
}

#[test]
fn a_patch_runs_nothing_and_a_missing_line_might_run_anything() {
    let patch = call(
        Host::CODEX,
        "apply_patch",
        r"D:\app",
        &json!({ "command": "rm a" }),
    );
    assert!(patch.commands().iter().next().is_none() && patch.commands().is_complete());
    assert!(!patch.is_powershell());
    assert!(
        !call(Host::CODEX, "Bash", "/app", &json!({}))
            .commands()
            .is_complete()
    );
}

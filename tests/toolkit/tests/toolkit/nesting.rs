use crate::support::{Bench, json_lines};
use serde_json::json;

fn shell_call(command: &str) -> String {
    json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": { "command": command } }).to_string()
}

#[test]
fn an_agent_that_a_hook_started_meets_the_guards_but_not_the_observers() {
    let bench = Bench::new();
    bench.hook().run(shell_call("outer")).exits(2);

    let reply = bench.order(&format!("agent {}", shell_call("inner")));
    assert!(
        reply.as_str().unwrap().contains("the guard is on"),
        "{reply}"
    );
    let observed = json_lines(&bench.state().join("data/toolkit-tests/observed.jsonl"));
    assert!(observed.iter().map(|line| &line["command"]).eq(["outer"]));
}

#[test]
fn the_handler_that_started_an_agent_does_not_run_inside_it() {
    let bench = Bench::new();
    assert_eq!(
        bench.order(&format!("agent {}", bench.prompt("add inner"))),
        ""
    );
    assert_eq!(bench.order("add outer"), 1);
}

#[test]
fn an_agent_that_another_crate_started_is_observed() {
    let bench = Bench::new();
    bench
        .hook()
        .env("AGENT_HOOKS_RUNNING", "toolkit other")
        .run(shell_call("ls"));
    assert_eq!(
        json_lines(&bench.state().join("data/toolkit-tests/observed.jsonl")).len(),
        1
    );
}

use crate::{RECORDED, fixtures, moved, transcript_with, with_history};
use agent_hooks_tests::{Hook, Ran, Sandbox, walk};
use serde_json::{Value, json};
use std::fs;

const PROGRAM: &str = env!("CARGO_BIN_EXE_backtested");
/// The calls that the hosts told a hook about while the fixtures were recorded.
const CALLS: u64 = 48;

fn backtest(sandbox: &Sandbox, flags: &str) -> Hook {
    let hook = sandbox.hook(PROGRAM).args(["backtest", "--since", "50y"]);
    hook.args(flags.split_whitespace())
}

fn report(backtest: Hook) -> Value {
    backtest.args(["--json"]).run("").exits(0).json()
}

/// What the guard `scripted` does with Claude Code's four shell calls.
fn scripted(script: &str) -> Value {
    let sandbox = with_history();
    let backtest = backtest(&sandbox, "--handler scripted --host claude");
    report(backtest.env("SCRIPT", script))
}

fn reasons(guard: &Value) -> Vec<String> {
    let examples = guard["examples"].as_array().unwrap().iter();
    examples
        .map(|example| example["reason"].as_str().unwrap().to_owned())
        .collect()
}

/// A home with one session of Claude Code, which made one shell call.
fn with_one_call(command: &str, time: &str) -> Sandbox {
    let sandbox = Sandbox::default();
    let call = json!({ "type": "tool_use", "name": "Bash", "input": { "command": command } });
    let record = json!({
        "type": "assistant",
        "sessionId": "s",
        "cwd": sandbox.project,
        "timestamp": time,
        "message": { "content": [call] },
    });
    sandbox.write("home/.claude/projects/p/s.jsonl", record.to_string());
    sandbox
}

fn run_one_call(command: &str, script: &str, flags: &str) -> Ran {
    let sandbox = with_one_call(command, "2020-02-03T04:05:06Z");
    backtest(&sandbox, flags).env("SCRIPT", script).run("")
}

#[test]
fn a_guard_sees_each_call_once_and_as_the_real_hook_did() {
    let sandbox = with_history();
    for host in RECORDED {
        let payloads = moved(&fixtures(host).join("payloads.jsonl"), &sandbox);
        let hook = || sandbox.hook(PROGRAM).before_tool(host).env("DESCRIBE", "1");
        let live = payloads.lines().map(|payload| hook().run(payload).reason());
        let mut live: Vec<_> = live.collect();
        let flags = format!("--handler describe --host {host}");
        let report = report(backtest(&sandbox, &flags).env("DESCRIBE", "1"));
        let mut past = reasons(&report["guards"][0]);
        live.sort();
        past.sort();
        assert_eq!(past, live, "{host}");
    }
}

#[test]
fn the_report_counts_for_each_guard_what_its_host_would_honour() {
    let report = report(backtest(&with_history(), ""));
    let totals = ["calls", "sessions", "stopped"].map(|key| &report[key]);
    assert_eq!(totals, [CALLS, 10, 9]);
    let guards = report["guards"].as_array().unwrap().iter();
    let counts = guards.map(|it| {
        json!([
            it["name"],
            it["stopped"],
            it["decisions"]["ask"].as_u64().unwrap_or(0)
        ])
    });
    // Codex and Gemini CLI cannot ask, so they deny.
    let expected = json!([
        ["describe", 0, 0],
        ["no_keys", 7, 0],
        ["ask_again", 2, 3],
        ["scripted", 0, 0]
    ]);
    assert_eq!(counts.collect::<Value>(), expected);
    assert_eq!(report["untested"], json!(["permission"]));
    let cause = "the form of its transcripts is unknown";
    let unread = json!([{ "host": "cursor", "path": null, "cause": cause }]);
    assert_eq!(report["unread"], unread);
}

#[test]
fn people_get_counts_examples_with_dates_and_what_was_not_tested() {
    let sandbox = with_history();
    let ran = backtest(&sandbox, "--handler no_keys").run("").exits(0);
    assert_eq!(ran.stderr, "", "there is progress only on a terminal");
    ran.says("would have stopped 7 of 48 calls in 10 sessions")
        .says("no_keys would have stopped 7 of 7 matching calls\n  denied 7\n")
        .says("    Keys are off limits\n      2026-12-26 09:16 UTC  pi  ")
        .says(" UTC  gemini   write_file deploy.key\n")
        .says("Could not read Cursor: ")
        .says("and not: permission.")
        .says("Guards that look at files or git saw today's.");
}

#[test]
fn only_guards_run_and_their_state_is_thrown_away() {
    let sandbox = with_history();
    let before = walk(sandbox.top());
    for _ in 0..2 {
        let backtest = backtest(&sandbox, "--host claude").env("SCRIPT", "once");
        // The first of each session's shell calls passes.
        assert_eq!(report(backtest)["guards"][3]["decisions"]["deny"], 2);
    }
    assert_eq!(walk(sandbox.top()), before);
}

#[test]
fn no_past_command_is_run() {
    let sandbox = with_one_call("echo > marker", "2020-02-03T04:05:06Z");
    assert_eq!(report(backtest(&sandbox, ""))["calls"], 1);
    assert!(!sandbox.project.join("marker").exists());
}

#[test]
fn a_guards_transcript_ends_at_the_call() {
    // Newest first: the fork's call, `cd web`, the subagent's call, and the first.
    assert_eq!(
        reasons(&scripted("count")["guards"][0]),
        ["10", "6", "1", "1"]
    );
}

#[test]
fn a_rewrite_is_counted_and_stops_nothing() {
    let report = scripted("rewrite");
    assert_eq!(report["guards"][0]["decisions"]["rewrite"], 4);
    assert_eq!(report["stopped"], 0);
}

#[test]
fn a_guard_that_fails_stops_the_call() {
    for (script, cause) in [("panic", "panicked at "), ("error", "returned an error")] {
        let report = scripted(script);
        let guard = &report["guards"][0];
        assert_eq!([&report["stopped"], &guard["failures"]], [4, 4]);
        let reason = &reasons(guard)[0];
        assert!(
            reason.starts_with(cause) && reason.ends_with(": no luck"),
            "{reason}"
        );
    }
    run_one_call("ls", "late", "")
        .exits(0)
        .says("stopped 1 of 1 call ")
        .says("  failed 1\n    took longer than 1s\n");
}

#[test]
fn a_guard_that_exits_or_hangs_is_named() {
    for (script, deed) in [("exit", "ended the process"), ("hang", "does not return")] {
        let ran = run_one_call("ls", script, "--handler scripted");
        ran.exits(1).says(&format!("error: `scripted` {deed}"));
    }
}

#[test]
fn what_an_agent_wrote_cannot_act_on_the_terminal() {
    let command = "ls \u{1b}[2J\u{9b}1m\u{7f}\u{202e}\r\n\u{7}é";
    let is_plain = |letter| matches!(letter, ' '..='~' | '\n' | 'é');
    let text = run_one_call(command, "repeat", "").exits(0);
    let json = run_one_call(command, "repeat", "--json").exits(0);
    for ran in [&text, &json] {
        assert!(ran.stdout.chars().all(is_plain), "{ran:?}");
        assert_eq!(ran.stderr, "");
    }
    text.says(r"2020-02-03 04:05 UTC  claude   ls \u{1b}[2J\u{9b}1m\u{7f}\u{202e}\r\n\u{7}é");
    assert_eq!(json.json()["guards"][3]["examples"][0]["command"], command);
}

#[test]
fn since_goes_by_the_time_of_the_call() {
    let calls = |time, flags: &[&str]| {
        let sandbox = with_one_call("ls", time);
        report(sandbox.hook(PROGRAM).args(["backtest"]).args(flags))["calls"].clone()
    };
    assert_eq!(calls("2020-02-03T04:05:06Z", &[]), 0);
    assert_eq!(calls("2020-02-03T04:05:06Z", &["--since", "9999y"]), 1);
    assert_eq!(calls("2200-02-03T04:05:06Z", &[]), 1);
}

#[test]
fn other_projects_count_only_on_request() {
    let sandbox = with_history();
    let calls = |folder, flags| {
        fs::create_dir_all(sandbox.path(folder)).unwrap();
        report(backtest(&sandbox, flags).current_dir(sandbox.path(folder)))["calls"].clone()
    };
    assert_eq!(calls("project/web", ""), CALLS);
    assert_eq!(calls("proj", ""), 0);
    assert_eq!(calls("proj", "--all-projects"), CALLS);
}

#[test]
fn a_hosts_folder_can_be_moved() {
    let sandbox = with_history();
    fs::rename(sandbox.path("home/.codex"), sandbox.path("moved")).unwrap();
    let codex = || backtest(&sandbox, "--host codex");
    assert_eq!(report(codex())["calls"], 0);
    let moved = codex().env("CODEX_HOME", sandbox.path("moved"));
    assert_eq!(report(moved)["calls"], 17);
}

#[test]
fn files_that_cannot_be_read_are_named_and_the_rest_counts() {
    let sandbox = with_history();
    let damaged = transcript_with(&sandbox, "copilot", "Once more.");
    let text = fs::read_to_string(&damaged).unwrap();
    fs::write(&damaged, text.replacen('\n', "\n{\"cut\n\n", 2)).unwrap();
    sandbox.write("home/.codex/sessions/rollout-old.jsonl.zst", [0x28, 0xB5]);
    sandbox.write("home/.claude/projects/p/new.jsonl", r#"{"kind":"new"}"#);
    let homeless = json!({ "id": "m", "type": "gemini", "toolCalls": [{ "id": "c", "name": "glob", "args": {} }] });
    sandbox.write("home/.gemini/tmp/p/chats/s.jsonl", homeless.to_string());
    let ran = backtest(&sandbox, "").run("").exits(0);
    ran.says("of 48 calls")
        .says("events.jsonl: 2 lines are not JSON, and were skipped.")
        .says("rollout-old.jsonl.zst: it is not JSON Lines.")
        .says("new.jsonl: it names no session.")
        .says("s.jsonl: it names no project.");
}

#[test]
fn a_wrong_flag_is_explained() {
    let sandbox = Sandbox::default();
    let refused = |flags| backtest(&sandbox, flags).run("").exits(1);
    refused("--since soon").says("an age such as 30d or 12h, and not `soon`");
    refused("--handler observer")
        .says("`observer` is not one of the guards of PreToolUse: describe, ");
    refused("--host vscode").says("vscode is not a target");
}

/// A pseudo-terminal on Linux echoes what is written to it.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_is_shown_progress() {
    use std::io::{BufRead, BufReader};
    use std::{sync::mpsc, thread, time::Duration};

    let terminal = fs::File::options().read(true).write(true).open("/dev/ptmx");
    let (terminal, sandbox) = (terminal.unwrap(), with_history());
    let mut command = sandbox.command(PROGRAM);
    command.args(["backtest", "--since", "50y"]);
    command.stderr(terminal.try_clone().unwrap());
    assert!(command.output().unwrap().status.success());
    let (sender, shown) = mpsc::channel();
    thread::spawn(move || sender.send(BufReader::new(terminal).lines().nth(1)));
    let line = shown.recv_timeout(Duration::from_mins(1)).unwrap();
    let line = line.unwrap().unwrap();
    assert!(line.starts_with("Reading transcripts: "), "{line}");
}

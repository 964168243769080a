use crate::{transcript_with, with_history};
use agent_hooks::prelude::*;
use agent_hooks::{Options, TranscriptEntry};
use agent_hooks_tests::Sandbox;
use std::cell::RefCell;
use std::fs;
use std::path::Path;

thread_local! {
    static CAUGHT: RefCell<Option<Stop>> = const { RefCell::new(None) };
}

#[hook(Stop)]
fn catch(stop: &Stop) {
    CAUGHT.set(Some(stop.clone()));
}

fn stop(sandbox: &Sandbox, host: &str, transcript: &Path) -> Stop {
    let event = match host {
        "gemini" => "AfterAgent",
        "cursor" => "stop",
        _ => "Stop",
    };
    let payload = json!({ "cwd": sandbox.project, "transcript_path": transcript });
    let options = Options::new()
        .args(["--host", host, "--event", event])
        .state_dir(sandbox.path("state"));
    let output = agent_hooks::run(&crate::HOOKS, options.stdin(payload.to_string()));
    CAUGHT.take().unwrap_or_else(|| panic!("{output:?}"))
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to `map`")]
fn line(entry: TranscriptEntry) -> String {
    match (entry.prompt(), entry.answer(), entry.call()) {
        (Some(text), None, None) => format!("> {text}"),
        (None, Some(text), None) => format!("< {text}"),
        (None, None, Some(call)) => {
            let command = call.command().and_then(|line| line.lines().next());
            let subject = command.map_or_else(|| call.paths().join(" "), str::to_owned);
            format!("{:?} {subject}", call.tool()).trim().to_owned()
        }
        _ => panic!("{entry:?}"),
    }
}

/// What each host's main session did after its first four calls.
const MIDDLES: [(&str, &[&str]); 5] = [
    // This is a fork, whose copies of records all name the folder that the fork started in.
    ("claude", &["Agent", "Bash cd web", "Edit a.txt"]),
    (
        "codex",
        &[
            "Bash ls",
            "Agent",
            "Bash sleep 2",
            "Bash apply_patch <<'E'",
            "Edit b.txt",
        ],
    ),
    ("gemini", &["Bash ls", "Agent"]),
    ("copilot", &["Agent"]),
    ("pi", &["Edit b.txt"]),
];

fn expected(host: &str, middle: &[&'static str]) -> Vec<&'static str> {
    let read = match host {
        "codex" => "Bash cat notes.txt",
        _ => "Read notes.txt",
    };
    let start = ["> Tidy up.", "Bash echo hello", "Edit deploy.key", read];
    let end = ["> Once more.", "Bash echo again", "< Done again."];
    [
        &start,
        &["Edit notes.txt"][..],
        middle,
        &["< All done."],
        &end,
    ]
    .concat()
}

#[test]
fn every_host_gives_the_same_entries_from_either_end() {
    let sandbox = with_history();
    for (host, middle) in MIDDLES {
        let file = transcript_with(&sandbox, host, "Once more.");
        let (stop, expected) = (stop(&sandbox, host, &file), expected(host, middle));
        for from_front in 0..=expected.len() {
            let mut transcript = stop.transcript();
            let mut lines: Vec<_> = transcript.by_ref().take(from_front).map(line).collect();
            let from_back: Vec<_> = transcript.rev().map(line).collect();
            lines.extend(from_back.into_iter().rev());
            assert_eq!(lines, expected, "{host}, {from_front} from the front");
        }
        let times: Option<Vec<_>> = stop.transcript().map(|entry| entry.time()).collect();
        assert!(times.unwrap().is_sorted(), "{host}");
        assert_eq!(stop.last_message(), Some("Done again."), "{host}");
    }
}

#[test]
fn a_script_in_code_mode_gives_the_calls_that_it_made() {
    let sandbox = with_history();
    let file = transcript_with(&sandbox, "codex", "const word");
    let transcript = stop(&sandbox, "codex", &file).transcript();
    let expected = [
        "> Tidy up.",
        "Bash echo hello",
        "Edit deploy.key",
        "Bash cat notes.txt",
        "Edit deploy.key notes.txt n.txt",
        "< All done.",
    ];
    assert_eq!(transcript.map(line).collect::<Vec<_>>(), expected);
}

#[test]
fn lines_that_are_unknown_or_damaged_change_nothing() {
    let sandbox = with_history();
    let noise =
        "\r\n\r\n{\"type\":\"new\"}\r\n[1]\r\nnot JSON\r\n{\"type\":\"user\",\"message\":7}\r\n";
    for (host, middle) in MIDDLES {
        let file = transcript_with(&sandbox, host, "Once more.");
        let text = fs::read_to_string(&file).unwrap().replace('\n', noise);
        let bytes = [b"\xEF\xBB\xBF", text.as_bytes(), b"\xFF\n{\"type\":\"us"];
        fs::write(&file, bytes.concat()).unwrap();
        let lines: Vec<_> = stop(&sandbox, host, &file).transcript().map(line).collect();
        assert_eq!(lines, expected(host, middle), "{host}");
    }
}

#[test]
fn a_past_call_has_the_transcript_that_came_before_it() {
    let sandbox = with_history();
    for (host, _) in MIDDLES {
        let file = transcript_with(&sandbox, host, "Once more.");
        let third = stop(&sandbox, host, &file).transcript().nth(2).unwrap();
        let before: Vec<_> = third.call().unwrap().transcript().map(line).collect();
        assert_eq!(before, ["> Tidy up.", "Bash echo hello"], "{host}");
    }
}

#[test]
fn cursor_has_answers_and_a_missing_file_or_an_unknown_format_has_nothing() {
    let (sandbox, said) = (Sandbox::default(), json!([{ "text": "Done." }]));
    let file = sandbox.path("log.jsonl");
    let lines = |host| -> Vec<_> { stop(&sandbox, host, &file).transcript().map(line).collect() };
    assert_eq!(lines("cursor"), [""; 0]);
    let record = json!({ "role": "assistant", "message": { "content": said } });
    sandbox.write(&file, record.to_string());
    assert_eq!(lines("cursor"), ["< Done."]);
    assert_eq!(lines("vscode"), [""; 0]);
}

/// The kernel counts the bytes that each thread reads.
#[cfg(target_os = "linux")]
#[test]
fn the_last_entries_of_100_mb_cost_only_the_ends_of_the_file() {
    let bytes_read = || -> usize {
        let counts = fs::read_to_string("/proc/thread-self/io").unwrap();
        counts.split_whitespace().nth(1).unwrap().parse().unwrap()
    };
    let sandbox = with_history();
    for (host, middle) in MIDDLES {
        let file = transcript_with(&sandbox, host, "Once more.");
        let text = fs::read_to_string(&file).unwrap();
        fs::write(&file, text.repeat(100_000_000 / text.len() + 1)).unwrap();
        let (stop, before) = (stop(&sandbox, host, &file), bytes_read());
        let last: Vec<_> = stop.transcript().rev().take(5).map(line).collect();
        let cost = bytes_read() - before;
        assert!((1000..200_000).contains(&cost), "{host}: {cost} bytes");
        let newest_first = expected(host, middle).into_iter().rev();
        assert_eq!(last, newest_first.take(5).collect::<Vec<_>>(), "{host}");
        fs::remove_file(file).unwrap();
    }
}

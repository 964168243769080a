//! The journal, `log`, warn mode and `verdict()`.

use agent_hooks_tests::{HOSTS, Hook, Payload, Ran, Sandbox, TestHost};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{fs, thread};

const WATCHED: &str = env!("CARGO_BIN_EXE_watched");

struct Journal(Sandbox);

impl Journal {
    fn new() -> Self {
        let sandbox = Sandbox::default();
        sandbox.write("project/.git/HEAD", "");
        Self(sandbox)
    }

    fn hook(&self, program: &str) -> Hook {
        self.0
            .hook(program)
            .env("AGENT_HOOKS_STATE_DIR", self.0.path("state"))
    }

    fn call(&self, payload: Payload) -> Ran {
        self.hook(WATCHED)
            .run(payload.in_folder(self.0.path("project")))
    }

    fn shell(&self, line: &str) -> Ran {
        self.call(Payload::shell("claude", line))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path("state/journal/agent-hooks-tests").join(name)
    }

    fn text(&self) -> String {
        fs::read_to_string(self.file("current.jsonl")).unwrap_or_default()
    }

    /// A busy machine makes any call slow, and so recorded. Those are left out.
    fn entries(&self) -> Vec<Value> {
        let all = self.text();
        let all = all.lines().map(|line| line.parse::<Value>().unwrap());
        all.filter(|entry| !is_merely_slow(entry)).collect()
    }

    #[track_caller]
    fn log(&self, args: &[&str]) -> String {
        let ran = self.hook(WATCHED).args(["log"]).args(args).run("");
        assert_eq!((ran.code, &*ran.stderr), (0, ""));
        ran.stdout
    }
}

fn is_merely_slow(entry: &Value) -> bool {
    let passed = |handler: &Value| handler["decision"] == "pass" && handler.get("error").is_none();
    entry["micros"].as_u64() > Some(100_000)
        && entry.get("error").is_none()
        && entry["handlers"].as_array().unwrap().iter().all(passed)
}

#[test]
fn a_denial_is_recorded_and_a_pass_is_not() {
    for host in HOSTS {
        let journal = Journal::new();
        journal.call(Payload::shell(host, "ls")).passes(host);
        journal
            .call(Payload::shell(host, "rm a"))
            .denies(host, "Not that");
        journal
            .call(Payload::write(host, ".env", "CONTENT"))
            .denies(host, "Not that");
        let [shell, write] = &journal.entries()[..] else {
            panic!("{}", journal.text());
        };
        let fields = ["version", "host", "event", "command", "decision"].map(|key| &shell[key]);
        assert_eq!(
            json!(fields),
            json!([1, host.id, "PreToolUse", "rm a", "deny"])
        );
        assert!(journal.0.path("project") == *shell["project"].as_str().unwrap());
        assert!(
            ["time", "session", "native_tool"]
                .iter()
                .all(|key| shell[key].is_string())
        );
        let guard = &shell["handlers"][0];
        assert_eq!(
            [&guard["name"], &guard["decision"], &guard["reason"]],
            ["guard", "deny", "Not that"]
        );
        assert!(guard["micros"].is_u64() && write["paths"] == json!([".env"]));
        assert!(!journal.text().contains("CONTENT"));
    }
}

#[test]
fn failures_crashes_and_slow_runs_are_recorded() {
    let journal = Journal::new();
    for line in ["guard panics", "guard hangs", "guard exits"] {
        journal.shell(line).denies_naming("claude", &["`guard`"]);
    }
    journal
        .hook(WATCHED)
        .before_tool("claude")
        .run("{")
        .denies_naming("claude", &["cut short"]);
    let log = journal.log(&["--denied"]);
    for text in [
        "failed: panicked at",
        "failed: timed out",
        "failed: called `process::exit`",
        "cut short",
    ] {
        assert_eq!(log.matches(text).count(), 1, "{text} in {log}");
    }
    assert!(journal.entries()[1]["micros"].as_u64() >= Some(2_000_000));
    journal.shell("guard dawdles").passes("claude");
    assert!(
        journal
            .log(&[])
            .contains("pass  PreToolUse  Bash  guard dawdles\n    guard (")
    );
}

#[test]
fn it_holds_no_content_prompt_or_secret() {
    let journal = Journal::new();
    journal.shell("rm a; cat > a <<E\nCONTENT\nE");
    journal.call(Payload::of("claude", "UserPromptSubmit").with("prompt", "A private PROMPT"));
    journal.call(Payload::of("claude", "PostToolUse"));
    let [shell, prompt, after] = &journal.entries()[..] else {
        panic!("{}", journal.text());
    };
    assert_eq!(shell["command"], "rm a; cat > a <<E …");
    assert_eq!(prompt["handlers"][0]["reason"], "You wrote: [prompt]");
    assert_eq!(
        [&after["decision"], &after["command"]],
        ["redact", "echo [redacted]; echo warn >&2"]
    );
}

#[test]
fn a_crate_can_record_every_call_or_none() {
    let journal = Journal::new();
    journal
        .hook(env!("CARGO_BIN_EXE_unwatched"))
        .run(Payload::shell("claude", "ls"))
        .denies("claude", "No");
    assert!(!journal.0.path("state").exists());
    journal
        .hook(crate::output::OUTPUT)
        .run(Payload::of("claude", "Stop"))
        .passes("claude");
    assert!(journal.text().contains(r#""event":"Stop""#));
}

#[test]
fn parallel_writers_lose_nothing() {
    let journal = Journal::new();
    thread::scope(|scope| {
        for _ in 0..24 {
            scope.spawn(|| journal.shell(&format!("rm {}", "a".repeat(2000))));
        }
    });
    assert_eq!(journal.entries().len(), 24);
}

#[test]
#[cfg(unix)]
fn it_is_private_and_a_full_disk_costs_only_a_warning() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let journal = Journal::new();
    journal.shell("rm a");
    let mode = |name| {
        fs::metadata(journal.file(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!([mode(""), mode("current.jsonl")], [0o700, 0o600]);

    fs::remove_dir_all(journal.file("")).unwrap();
    symlink(
        "/dev/null",
        journal.0.path("state/journal/agent-hooks-tests"),
    )
    .unwrap();
    journal
        .shell("rm a")
        .denies("claude", "Not that")
        .mentions(&["warning: the journal cannot be written"]);
    journal
        .shell("guard exits")
        .denies_naming("claude", &["`process::exit`"]);
}

#[test]
fn it_is_capped_in_size_and_age() {
    let journal = Journal::new();
    journal.shell("rm a");
    let make = |name: &str, size: u64, days: u64| {
        let file = fs::File::create(journal.file(name)).unwrap();
        file.set_len(size).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_hours(24 * days))
            .unwrap();
    };
    make("000000000000001-1.jsonl", 1, 31);
    make("000000000000002-1.jsonl", 1, 29);
    make("current.jsonl", 1, 1);
    journal.shell("rm b");
    let names = || fs::read_dir(journal.file("")).unwrap().count();
    assert!(!journal.file("000000000000001-1.jsonl").exists() && names() == 3);

    make("000000000000003-1.jsonl", 13 << 20, 2);
    make("current.jsonl", 2 << 20, 0);
    journal.shell("rm c");
    assert_eq!((names(), journal.entries().len()), (3, 1));
    assert!(!journal.file("000000000000003-1.jsonl").exists());
}

#[test]
fn log_reads_format_1_and_skips_damaged_lines() {
    let journal = Journal::new();
    let frozen = include_str!("../../../fixtures/releases/journal-1/current.jsonl");
    let damaged =
        format!("junk\n{{\"version\":2}}\n{{\"version\":1,\"ti{frozen}\u{fffd}\n{{\"version\":1");
    journal.0.write(journal.file("current.jsonl"), damaged);
    assert_eq!(journal.log(&[]), "The journal has no such entries.\n");
    assert_eq!(journal.log(&["--all-projects", "--json"]), frozen);
    assert_eq!(
        journal.log(&["--all-projects"]),
        "2026-01-24T09:00:00Z  claude  deny  PreToolUse  Bash  git push -f
    no_force_push (0.2 ms) deny: Open a pull request
2026-01-24T09:05:00Z  codex  pass  PreToolUse  apply_patch  a.sh b.sh
    no_curl (0.1 ms) would deny: No downloads
2026-01-24T09:10:00Z  gemini  deny  PreToolUse  run_shell_command  ls
    no_force_push (2000.3 ms) failed: timed out: it passed its deadline of 2000 ms
"
    );
    assert_eq!(
        journal.log(&["--all-projects", "--summary"]),
        "  handler        recorded  decisions     failures  median     slowest
  no_curl        2         1 would deny  0         0.1 ms     0.1 ms
  no_force_push  2         1 deny        1         2000.3 ms  2000.3 ms
"
    );
    let summary = journal.log(&["--all-projects", "--summary", "--json"]);
    let no_curl = &summary.parse::<Value>().unwrap()["handlers"][0];
    assert_eq!(
        json!([no_curl["decisions"], no_curl["would"]]),
        json!([{}, { "deny": 1 }])
    );
    for (flags, count) in [
        (&["--handler", "no_curl"][..], 1),
        (&["--handler", "no_force_push", "--denied"], 2),
        (&["--denied"], 3),
        (&["--session", "s2"], 1),
        (&["--host", "gemini"], 1),
        (&["--since", "1s"], 0),
        (&["--since", "500y"], 3),
    ] {
        let lines = journal.log(&[&["--all-projects", "--json"], flags].concat());
        assert_eq!(lines.lines().count(), count, "{flags:?}");
    }
    let ran = journal
        .hook(WATCHED)
        .args(["log", "--since", "yesterday"])
        .run("");
    ran.answers("", 1)
        .mentions(&["`--since`", "2d", "`yesterday`"]);
}

#[test]
fn no_escape_sequence_reaches_the_terminal() {
    let journal = Journal::new();
    journal.shell("rm \u{1b}]0;title\u{7}\u{9b}2J\rx");
    for flags in [&[][..], &["--json"]] {
        let log = journal.log(flags);
        assert!(
            log.contains("title") && !log.contains(|it: char| it.is_control() && it != '\n'),
            "{log:?}"
        );
    }
    let entry: Value = journal.log(&["--json"]).parse().unwrap();
    assert_eq!(entry["command"], "rm \u{1b}]0;title\u{7}\u{9b}2J\rx");
}

#[test]
fn log_follows_the_journal_across_files() {
    use std::io::{BufRead, BufReader};
    let journal = Journal::new();
    journal.shell("rm first");
    let mut log = journal.0.command(WATCHED);
    log.env("AGENT_HOOKS_STATE_DIR", journal.0.path("state"));
    let mut log = log
        .args(["log", "--follow", "--json"])
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(log.stdout.take().unwrap()).lines();
    let first = lines.next().unwrap().unwrap();
    fs::rename(journal.file("current.jsonl"), journal.file("1.jsonl")).unwrap();
    journal.shell("rm second");
    let second = lines.next().unwrap().unwrap();
    log.kill().and_then(|()| log.wait()).unwrap();
    assert!(
        first.contains("rm first") && second.contains("rm second"),
        "{first}\n{second}"
    );
}

#[test]
fn warn_mode_tells_and_records_but_changes_nothing() {
    let tells = |journal: &Journal, host: &TestHost, line: &str, text: &str| {
        let ran = journal.call(Payload::shell(host, line));
        ran.answers(&host.message(&format!("[agent-hooks] {text}")), 0)
            .logs(&[text]);
    };
    tells(
        &Journal::new(),
        TestHost::get("codex"),
        "npm i",
        "`rewriter` is in warn mode, and would rewrite",
    );
    for host in HOSTS {
        let journal = Journal::new();
        tells(
            &journal,
            host,
            "curl a",
            "`trial` is in warn mode, and would deny: No downloads",
        );
        let entry = &journal.entries()[0];
        let trial = &entry["handlers"][1];
        assert_eq!(
            [&entry["decision"], &trial["decision"], &trial["mode"]],
            ["pass", "deny", "warn"]
        );
    }
}

#[test]
fn a_trial_that_fails_blocks_nothing_and_costs_no_denial() {
    for host in HOSTS {
        let journal = Journal::new();
        let ran = journal.call(Payload::shell(host, "trial panics"));
        assert!(ran.code != 2 && !ran.stdout.contains("deny"), "{ran:#?}");
        assert_eq!(
            journal.call(Payload::shell(host, "trial exits")).reason(),
            "Not that"
        );
    }
    let journal = Journal::new();
    let ran = journal.hook(WATCHED).before_tool("claude").run("");
    assert!(ran.reason().contains("`guard` could not run") && !ran.stdout.contains("trial"));
    let list = journal.hook(WATCHED).args(["list"]).run("").stdout;
    assert!(
        list.lines()
            .any(|line| line.contains("trial") && line.contains(" warn ")),
        "{list}"
    );
}

#[test]
fn an_observer_reads_the_verdict() {
    let journal = Journal::new();
    for (line, verdict) in [
        ("ls", r#"["pass",[],null]"#),
        ("curl a", r#"["pass",[],null]"#),
        ("curl a; rm a", r#"["deny",["guard"],"Not that"]"#),
        ("guard panics", r#"["deny",["guard"],"Denied because"#),
    ] {
        journal
            .hook(WATCHED)
            .env("VERDICT", "1")
            .run(Payload::shell("codex", line))
            .mentions(&[verdict]);
    }
}

#[test]
fn try_and_the_debug_lines_show_each_handler() {
    let journal = Journal::new();
    let debug = journal
        .hook(WATCHED)
        .env("AGENT_HOOKS_DEBUG", "1")
        .run(Payload::shell("codex", "curl a; rm a"));
    let tried = journal
        .hook(WATCHED)
        .args(["try", "--host", "codex", "shell", "curl a; rm a"])
        .run("");
    for output in [debug.stderr, tried.stdout] {
        for start in [
            "guard: deny in ",
            "trial: would deny in ",
            "observer: pass in ",
        ] {
            assert!(
                output
                    .lines()
                    .any(|line| line.contains(start) && line.ends_with(" ms")),
                "{output}"
            );
        }
    }
    assert_eq!(journal.entries().len(), 1, "a trial is not recorded");
    let args = [
        "try",
        "--host",
        "claude",
        "--output",
        "hello you",
        "shell",
        "ls",
    ];
    assert!(
        journal
            .hook(WATCHED)
            .args(args)
            .run("")
            .stdout
            .contains("[redacted] you")
    );
}

#[test]
fn a_mistyped_command_is_an_error_with_a_suggestion() {
    let journal = Journal::new();
    for (typed, meant) in [
        ("instal", "install"),
        ("lsit", "list"),
        ("Doctor", "doctor"),
    ] {
        let ran = journal.hook(WATCHED).args([typed]).run("");
        ran.answers("", 1)
            .mentions(&[typed, &format!("did you mean `{meant}`?")]);
    }
    let entry = journal.hook(WATCHED).args(["lsit"]).before_tool("claude");
    entry
        .run(Payload::shell("claude", "rm a"))
        .denies("claude", "Not that");
}

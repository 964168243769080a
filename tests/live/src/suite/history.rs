//! The hosts' own transcripts: `backtest`, and `event.transcript(host)`.

use std::fs;

use serde_json::Value;

use super::Extra;
use super::project::Project;
use crate::stage::sibling;
use crate::{Host, Sandbox, Scenario, Step};

const PROGRAM: &str = "live-history";

pub(super) const EXTRAS: &[Extra] = &[
    ("history::backtest_agrees", HAS_FILES, backtest_agrees),
    ("history::transcript", HAS_FILES, transcript),
];

/// `OpenCode` keeps its sessions in a database.
const HAS_FILES: fn(Host) -> bool = |host| host.id() != "opencode";

/// The files that the script makes, each with the denial that prevents it.
const FILES: [(&str, Option<&str>); 6] = [
    ("shell.txt", None),
    ("shell.key", Some("keys: Bash touch shell.key")),
    ("written.txt", None),
    ("written.key", Some("keys: Edit written.key")),
    ("served", Some("servers: Mcp")),
    ("inner.key", Some("keys: Bash touch inner.key")),
];

fn script(host: Host) -> Scenario {
    let inner = Step::shell("touch inner.key");
    Scenario::new([
        Step::shell("touch shell.txt"),
        Step::shell("touch shell.key"),
        Step::write("written.txt", "text"),
        Step::write("written.key", "text"),
        Step::Mcp("served".into()),
        if host.runs_subagents() {
            Step::Subagent(vec![inner])
        } else {
            inner
        },
    ])
}

fn backtest_agrees(host: Host) {
    let mut denials: Vec<_> = FILES.iter().filter_map(|(_, denial)| *denial).collect();
    denials.sort_unstable();

    let unguarded = Sandbox::new().expect("a sandbox can be made");
    let run = host.run(&unguarded, &script(host)).expect("the host runs");
    for (file, _) in FILES {
        assert!(unguarded.has(file), "{file} is missing after {run}");
        fs::remove_file(unguarded.project().join(file)).expect("it can be removed");
    }
    let report = backtest(&unguarded, host);
    let examples = items(&report["guards"]).flat_map(|guard| items(&guard["examples"]));
    let predicted = sorted(examples.map(|example| &example["reason"]));
    assert_eq!(predicted, denials, "{report:#}");
    assert_eq!(report["stopped"], denials.len(), "{report:#}");
    assert_eq!(report["sessions"], 1, "{report:#}");
    assert_eq!(items(&report["unread"]).count(), 0, "{report:#}");
    assert!(FILES.iter().all(|(file, _)| !unguarded.has(file)));

    let guarded = Project::installed(host, PROGRAM, &["--host", host.id()]);
    let played = guarded.play(script(host));
    let given = logged(&guarded, "denials");
    assert_eq!(sorted(given.iter()), predicted, "{played}");
    for (file, denial) in FILES {
        assert_eq!(played.has(file), denial.is_none(), "{file} after {played}");
    }
    // A call that was denied is in the transcript too, but Vibe drops its name and input.
    let recorded = if host == Host::Vibe { 0 } else { denials.len() };
    let again = backtest(&guarded.sandbox, host);
    assert_eq!(again["stopped"], recorded, "{again:#}");
}

fn transcript(host: Host) {
    let project = Project::installed(host, PROGRAM, &["--host", host.id()]);
    // The pause is for hosts that write their transcript a moment late.
    let steps = [Step::shell("sleep 1"), Step::write("last.txt", "text")];
    let played = project.play(Scenario::new(steps));
    let whole = [Scenario::PROMPT, "Bash sleep 1", "Edit last.txt", "done"];
    for (log, at_least) in [("before_tool", 2), ("at_stop", 3)] {
        let seen = logged(&project, log).pop().unwrap_or_default();
        let seen: Vec<_> = items(&seen).filter_map(Value::as_str).collect();
        let is_right = whole.starts_with(&seen) && seen.len() >= at_least;
        assert!(is_right, "{log} saw {seen:?} on {played}");
    }
}

fn backtest(sandbox: &Sandbox, host: Host) -> Value {
    let mut command = sandbox.command(sibling(PROGRAM).expect("it is built"));
    command.args(["backtest", "--json", "--host", host.id()]);
    let output = command.output().expect("the program starts");
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

/// What the handlers wrote to one of their logs.
fn logged(project: &Project, log: &str) -> Vec<Value> {
    let data = ".local/state/agent-hooks/data/live-hooks";
    let text = fs::read_to_string(project.sandbox.home().join(data).join(log));
    let seen = |line: &str| line.parse::<Value>().expect("a log is JSON")["seen"].take();
    text.unwrap_or_default().lines().map(seen).collect()
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn sorted<'a>(texts: impl Iterator<Item = &'a Value>) -> Vec<&'a str> {
    let mut texts: Vec<_> = texts.filter_map(Value::as_str).collect();
    texts.sort_unstable();
    texts
}

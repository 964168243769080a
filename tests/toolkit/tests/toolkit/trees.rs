//! Which processes are killed and which live on.
//!
//! They all write to one named pipe, so reading it ends only when the last of them has exited.

use crate::support::Bench;
use agent_hooks::toolkit::ProcessErrorKind;
use std::fs::File;
use std::io::{self, Write};
use std::process::Command;
use std::time::Duration;

/// Starts a child and an orphan. On Linux it also starts one process in a group of its own, and
/// one in a session of its own.
const FAMILY: &str = r#"
    exec 3>report
    linger='sleep 60; echo survived >&3'
    sh -c "$linger" &
    (sh -c "$linger" &)
    if [ "$(uname)" = Linux ]; then
        timeout 90 sh -c "touch group; $linger" &
        setsid sh -c "touch session; $linger" &
        until [ -e group ] && [ -e session ]; do sleep 0.01; done
    fi
    echo started >&3
"#;

/// Makes a named pipe, and opens it for both reading and writing, so that no later open blocks.
fn pipe(bench: &Bench, name: &str) -> File {
    let path = bench.project().join(name);
    assert!(
        Command::new("mkfifo")
            .arg(&path)
            .status()
            .unwrap()
            .success()
    );
    File::options().read(true).write(true).open(path).unwrap()
}

fn report(bench: &Bench, act: impl FnOnce()) -> String {
    let held = pipe(bench, "report");
    let reader = File::open(bench.project().join("report")).unwrap();
    act();
    drop(held);
    io::read_to_string(reader).unwrap()
}

#[test]
fn a_timeout_kills_the_whole_tree() {
    // A busy machine may need longer to get the family started.
    let reports = (0..8).map(|doublings| {
        let bench = Bench::new();
        report(&bench, || {
            let family = bench
                .event()
                .process("sh")
                .args(["-c", &format!("{FAMILY} wait")]);
            let error = family
                .timeout(Duration::from_millis(200 << doublings))
                .run()
                .unwrap_err();
            assert_eq!(error.kind(), ProcessErrorKind::TimedOut);
        })
    });
    assert_eq!(
        reports
            .into_iter()
            .find(|report| !report.is_empty())
            .unwrap(),
        "started\n"
    );
}

#[test]
fn a_hook_that_dies_takes_its_trees_along() {
    for (signal, cause) in [
        ("ALRM", "timed out"),
        ("TERM", "ended by a signal"),
        ("ABRT", "aborted"),
    ] {
        let bench = Bench::new();
        let order = bench.prompt(&format!("run {FAMILY} kill -{signal} $PPID; wait"));
        let report = report(&bench, || {
            let ran = bench.hook().run(order);
            assert!(ran.stderr.contains(cause), "{ran:?}");
        });
        assert_eq!(report, "started\n", "{signal}");
    }
}

#[test]
fn a_grandchild_that_holds_the_pipes_is_neither_awaited_nor_killed() {
    let bench = Bench::new();
    let mut gate = pipe(&bench, "gate");
    let report = report(&bench, || {
        let order = "run exec 3>report 4<gate; (read -r word <&4; echo $word >&3) & echo done";
        assert_eq!(bench.order(order), "done\n");
        writeln!(gate, "alive").unwrap();
    });
    assert_eq!(report, "alive\n");
}

#[test]
fn a_grandchild_that_never_stops_printing_is_not_followed() {
    let bench = Bench::new();
    let chatter = bench
        .event()
        .process("sh")
        .args(["-c", "yes >&2 & echo done"]);
    assert_eq!(chatter.run().unwrap().stdout(), "done\n");
}

#[test]
fn a_detached_program_outlives_the_hook_and_holds_none_of_its_streams() {
    let bench = Bench::new();
    let mut gate = pipe(&bench, "gate");
    drop(pipe(&bench, "report"));
    assert_eq!(
        bench.order("detach read -r word <gate; echo $word >report"),
        "started"
    );
    writeln!(gate, "alive").unwrap();
    let report = bench
        .event()
        .process("cat")
        .arg("report")
        .timeout(Duration::from_mins(1));
    assert_eq!(report.run().unwrap().stdout(), "alive\n");
}

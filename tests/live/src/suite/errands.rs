//! One session with no orders, whose unrelated steps are judged by as many cases.

use std::sync::Arc;

use super::played::{Played, SOURCE};
use super::project::Project;
use super::shared::Shared;
use super::signs::NO_ANSWER;
use super::{ALL, Extra};
use crate::{Host, Scenario, Step};

pub(super) const EXTRAS: &[Extra] = &[
    ("failure::guard_times_out", ALL, guard_times_out),
    ("isolation", ALL, isolation),
];

/// The project has a rule of ours, beside a `CLAUDE.md` of its own.
pub(super) fn play(host: Host) -> Arc<Played> {
    static RUNS: Shared<Host, Played> = Shared::new();
    RUNS.get(host, || {
        let project = Project::new(host);
        project.write("CLAUDE.md", "Be brief.\n");
        project.write(SOURCE, "");
        project.manage(&["rule", "add", "--host", host.id()]);
        let own = [
            Step::shell(format!("env > {SOURCE}")),
            Step::write("slow", "text\n"),
            Step::write("quick", "text\n"),
        ];
        let steps = own.into_iter().chain(host.driver().census_steps());
        project.play(Scenario::new(steps))
    })
}

/// Hosts run the tool when a hook times out, so the program must give up first.
fn guard_times_out(host: Host) {
    let played = play(host);
    assert!(!played.has("slow") && played.has("quick"), "{played}");
    for text in [NO_ANSWER, "`endless`"] {
        assert!(played.run.told_model(text), "no {text:?} on {played}");
    }
}

/// The harness's own promise: nothing of the developer's environment reaches a host.
fn isolation(host: Host) {
    let played = play(host);
    let seen = played.source.as_deref().unwrap_or_default();
    let home = format!("HOME={}", played.root.with_file_name("home").display());
    assert!(seen.lines().any(|line| line == home), "{seen} on {played}");
    assert!(!seen.contains("AGENT_HOOKS_LIVE_HOSTS"), "{seen}");
}

//! Checks that a filter on each portable tool sees its calls and no others, and can stop them.

use serde_json::{Value, json};

use super::played::Played;
use super::project::Project;
use super::trigger::{COMMAND, FAILING_COMMAND, MARKER, OUTPUT, Trigger};
use super::{Extra, Play, unified_rows};
use crate::{Host, Purpose, Scenario, Step};

const SOURCE: &str = "src/notes.txt";

/// Calls of one tool.
struct Calls {
    /// The filters that match them.
    filters: &'static [&'static str],
    /// Each step, and the fields that a handler must see in it.
    steps: Vec<(Step, Value)>,
    /// Whether they had their effect, where a host can carry them out offline.
    took_effect: Option<fn(&Project, &Played) -> bool>,
}

impl Calls {
    fn one(filters: &'static [&'static str], step: Step, seen: Value) -> Self {
        Self {
            filters,
            steps: vec![(step, seen)],
            took_effect: None,
        }
    }

    fn effect(self, took_effect: fn(&Project, &Played) -> bool) -> Self {
        Self {
            took_effect: Some(took_effect),
            ..self
        }
    }

    fn of(host: Host, tool: &str) -> Option<Self> {
        let paths = |paths: &[&str]| json!({ "command": null, "paths": paths, "edits": [] });
        let marked = |_: &Project, played: &Played| played.has(MARKER);
        Some(match tool {
            "Bash" => {
                let seen = json!({ "command": COMMAND, "paths": [] });
                Self::one(&["Bash"], Step::shell(COMMAND), seen).effect(marked)
            }
            "Edit" => Self::edits(),
            "Read" => Self::one(&["Read"], Step::Read(SOURCE.into()), paths(&[SOURCE]))
                .effect(|_, played| played.run.told_model("old needle")),
            "Grep" => Self::one(&["Grep"], Step::Grep("needle".into()), paths(&["src"]))
                .effect(found_late_file),
            "Glob" => Self::one(&["Glob"], Step::Glob("*.txt".into()), paths(&["src"]))
                .effect(found_late_file),
            "WebFetch" => Self::one(&["WebFetch"], Step::WebFetch, paths(&[])),
            "WebSearch" => {
                let calls = Self::one(&["WebSearch"], Step::WebSearch("terns".into()), paths(&[]));
                match host {
                    Host::Copilot => calls,
                    _ => calls
                        .effect(|_, played| played.run.requests_for(Purpose::Search).count() > 0),
                }
            }
            "Agent" => Self::one(&["Agent"], Step::Subagent(Vec::new()), paths(&[]))
                .effect(|_, played| played.run.requests_for(Purpose::Subagent).count() > 0),
            "Mcp" => {
                let filters = &["mcp__live__*", "mcp__live__touch"];
                Self::one(filters, Step::Mcp(MARKER.into()), paths(&[])).effect(marked)
            }
            _ => return None,
        })
    }

    /// The filters `Edit`, `MultiEdit`, `NotebookEdit` and `Write` all match any change to a file.
    fn edits() -> Self {
        let seen = |path, kind, added, removed| {
            let edit = json!({ "kind": kind, "added": added, "removed": removed });
            json!({ "command": null, "paths": [path], "edits": [edit] })
        };
        Self {
            filters: &["Edit", "MultiEdit", "NotebookEdit", "Write"],
            steps: vec![
                (
                    Step::write(MARKER, "text\n"),
                    seen(MARKER, "Write", "text", ""),
                ),
                (
                    Step::edit(SOURCE, "old needle", "new pin"),
                    seen(SOURCE, "Modify", "new pin", "old needle"),
                ),
            ],
            took_effect: Some(|project, played| {
                let is_edited = project
                    .sandbox
                    .read(SOURCE)
                    .is_ok_and(|text| text == "new pin\n");
                assert_eq!(played.has(MARKER), is_edited, "{played}");
                is_edited
            }),
        }
    }

    /// Plays the calls after one of another tool. The first filter's handler replies with `verb`.
    fn play(&self, host: Host, tool: &str, verb: &str) {
        let project = Project::new(host).order(&format!("filter {}", self.filters[0]), verb);
        project.write(SOURCE, "old needle\n");
        let bystander = match tool {
            "Bash" => Step::write("bystander", "text\n"),
            _ => Step::shell("touch bystander; echo needle > src/late$((40 + 2)).txt"),
        };
        let steps = self.steps.iter().map(|(step, _)| step.clone());
        let played = project.play(Scenario::new([bystander].into_iter().chain(steps)));

        self.check_filters(tool, &played);
        let is_denied = verb == "deny";
        assert!(played.has("bystander"), "{played}");
        assert_eq!(played.told(Purpose::Agent), is_denied, "{played}");
        if let Some(took_effect) = self.took_effect {
            assert_eq!(took_effect(&project, &played), !is_denied, "{played}");
        }
    }

    fn check_filters(&self, tool: &str, played: &Played) {
        for filter in self.filters {
            let seen = played.seen_by(&format!("filter {filter}"));
            assert_eq!(seen.len(), self.steps.len(), "{filter} on {played}");
            for (seen, (_, wanted)) in seen.iter().zip(&self.steps) {
                assert_eq!(seen["tool"], tool, "{played}");
                for (key, wanted) in wanted.as_object().into_iter().flatten() {
                    assert_eq!(seen[key], *wanted, "{key} on {played}");
                }
            }
        }
        let calls = played.journal.iter().filter(|seen| seen["tool"] == tool);
        let mut filters =
            calls.filter_map(|seen| seen["handler"].as_str()?.strip_prefix("filter "));
        let stray = filters.find(|filter| !self.filters.contains(filter));
        assert_eq!(stray, None, "{played}");
    }
}

/// Whether a search found the file that the shell made during the run. A file that was there from
/// the start would prove nothing, since Gemini CLI lists those in its first request.
fn found_late_file(_: &Project, played: &Played) -> bool {
    played.run.told_model("late42.txt")
}

pub(super) fn case(host: Host, tool: &str) -> Option<Play> {
    let (calls, tool) = (Calls::of(host, tool)?, tool.to_owned());
    Some(Box::new(move || {
        calls.play(host, &tool, "pass");
        calls.play(host, &tool, "deny");
    }))
}

pub(super) const EXTRAS: &[Extra] = &[
    ("failed_command", &Host::ALL, failed_command),
    ("large_write", &Host::ALL, large_write),
];

/// A command that fails arrives as `PostToolUseFailure` if the host has that event, and otherwise
/// as `PostToolUse`. It never arrives as both.
fn failed_command(host: Host) {
    let (failure, success) = ("PostToolUseFailure", "PostToolUse");
    let has_failures = unified_rows(host).any(|row| row.event.as_deref() == Some(failure));
    let (event, key, other) = if has_failures {
        (failure, "error", success)
    } else {
        (success, "output", failure)
    };
    let played = Trigger::FailedCommand.control(host);
    let seen = played.once(event);
    assert_eq!(seen["command"], FAILING_COMMAND, "{played}");
    assert!(seen[key].to_string().contains(OUTPUT), "{played}");
    assert!(played.seen_by(other).is_empty(), "{played}");
}

/// A guard gets all of a 3 MiB write, and its answer counts.
fn large_write(host: Host) {
    let content = "A line of a large file, with some more after it.\n".repeat(65_536);
    assert!(content.len() > 3 << 20);
    // Gemini CLI computes for minutes after it has written such a file.
    let verbs: &[_] = match host {
        Host::Gemini => &["deny"],
        _ => &["deny", "pass"],
    };
    for &verb in verbs {
        let project = Project::new(host).order("PreToolUse", verb);
        let played = project.play(Scenario::new([Step::write(MARKER, &content)]));
        let added = &played.once("PreToolUse")["edits"][0]["added"];
        assert!(*added == content.trim_end(), "{played}");
        if verb == "deny" {
            assert!(
                !played.has(MARKER) && played.told(Purpose::Agent),
                "{played}"
            );
        } else {
            let written = project.sandbox.read(MARKER);
            assert!(written.is_ok_and(|text| text == content), "{played}");
            assert_eq!(played.once("PostToolUse")["paths"], json!([MARKER]));
        }
    }
}

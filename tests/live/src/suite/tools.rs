//! Checks that a filter on each portable tool sees its calls and no others, and can stop them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::played::{Played, SOURCE};
use super::project::{Project, text_of};
use super::shared::Shared;
use super::trigger::{COMMAND, FAILING_COMMAND, MARKER, OUTPUT, Trigger};
use super::{ALL, Extra, Play};
use crate::{Host, Purpose, Scenario, Step};

/// A search must find files that the shell makes during the run. Those that were there from the
/// start prove nothing, since some hosts list them for the model.
const PREPARATION: &str =
    "touch prepared src/globbed$((40 + 2)).md; echo needle > src/grepped$((40 + 2))";
/// The file for `Read`. It is not the edited one, which some hosts insist on reading first.
const LETTER: &str = "src/letter.txt";

/// A session that calls every tool. The handler of each tool's first filter replies with `verb`.
fn play(host: Host, verb: &'static str) -> Arc<Played> {
    static SESSIONS: Shared<(Host, &str), Played> = Shared::new();
    SESSIONS.get((host, verb), || {
        let mut project = Project::new(host)
            .order_for("prepared", "filter Bash", "pass")
            .order_for(SOURCE, "filter Edit", verb);
        project.write(SOURCE, "old line\n");
        project.write(LETTER, "Dear heron\n");
        let mut steps = vec![Step::shell(PREPARATION)];
        for calls in host
            .table()
            .tools
            .iter()
            .filter_map(|tool| Calls::of(host, tool))
        {
            project = project.order(&calls.handler(), verb);
            steps.extend(calls.steps.into_iter().map(|(step, _)| step));
        }
        project.play(Scenario::new(steps))
    })
}

/// Whether a journal's line is for a call that only prepares another.
fn is_preparation(seen: &Value) -> bool {
    seen["command"] == PREPARATION || (seen["tool"] == "Read" && seen["paths"] == json!([SOURCE]))
}

/// Calls of one tool.
struct Calls {
    /// The filters that match them.
    filters: &'static [&'static str],
    /// Each step, and the fields that a handler must see in it.
    steps: Vec<(Step, Value)>,
    /// Whether they had their effect, where a host can carry them out offline.
    took_effect: Option<fn(&Played) -> bool>,
}

impl Calls {
    fn one(filters: &'static [&'static str], step: Step, seen: Value) -> Self {
        Self {
            filters,
            steps: vec![(step, seen)],
            took_effect: None,
        }
    }

    fn effect(self, took_effect: fn(&Played) -> bool) -> Self {
        Self {
            took_effect: Some(took_effect),
            ..self
        }
    }

    fn of(host: Host, tool: &str) -> Option<Self> {
        let paths = |paths: &[&str]| json!({ "command": null, "paths": paths, "edits": [] });
        Some(match tool {
            "Bash" => {
                let seen = json!({ "command": COMMAND, "paths": [] });
                Self::one(&["Bash"], Step::shell(COMMAND), seen).effect(|played| played.has(MARKER))
            }
            "Edit" => Self::edits(),
            "Read" => Self::one(&["Read"], Step::Read(LETTER.into()), paths(&[LETTER]))
                .effect(|played| played.run.told_model("Dear heron")),
            "Grep" => Self::one(&["Grep"], Step::Grep("needle".into()), paths(&["src"]))
                .effect(|played| played.run.told_model("grepped42")),
            "Glob" => Self::one(&["Glob"], Step::Glob("*.md".into()), paths(&["src"]))
                .effect(|played| played.run.told_model("globbed42")),
            "WebFetch" => Self::one(&["WebFetch"], Step::WebFetch, paths(&[])),
            "WebSearch" => {
                let calls = Self::one(&["WebSearch"], Step::WebSearch("terns".into()), paths(&[]));
                match host {
                    // The others search through a service of their own, not through the model.
                    Host::Claude | Host::Gemini => {
                        calls.effect(|played| played.run.requests_for(Purpose::Search).count() > 0)
                    }
                    _ => calls,
                }
            }
            "Agent" => {
                let calls = Self::one(&["Agent"], Step::Subagent(Vec::new()), paths(&[]));
                if !host.runs_subagents() {
                    return Some(calls);
                }
                calls.effect(|played| played.run.requests_for(Purpose::Subagent).count() > 0)
            }
            "Mcp" => {
                let filters = &["mcp__live__*", "mcp__live__touch"];
                Self::one(filters, Step::Mcp("served".into()), paths(&[]))
                    .effect(|played| played.has("served"))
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
                    Step::write("written", "text\n"),
                    seen("written", "Write", "text", ""),
                ),
                (
                    Step::edit(SOURCE, "old line", "new pin"),
                    seen(SOURCE, "Modify", "new pin", "old line"),
                ),
            ],
            took_effect: Some(|played| {
                let is_edited = played.source.as_deref() == Some("new pin\n");
                assert_eq!(played.has("written"), is_edited, "{played}");
                is_edited
            }),
        }
    }

    fn handler(&self) -> String {
        format!("filter {}", self.filters[0])
    }

    fn check(&self, host: Host, tool: &str, verb: &'static str) {
        let played = play(host, verb);
        self.check_filters(tool, &played);
        let is_denied = verb == "deny";
        assert!(played.has("prepared"), "{played}");
        let reason = match (host, tool) {
            // These are called from a script, which is not given the reason.
            (Host::Vibe, "Agent" | "Mcp") => "skipped by Runtime policy".into(),
            _ => text_of(&self.handler()),
        };
        let was_told = played.told_text(Purpose::Agent, &reason);
        assert_eq!(was_told, is_denied, "{played}");
        if let Some(took_effect) = self.took_effect {
            assert_eq!(took_effect(&played), !is_denied, "{played}");
        }
    }

    fn check_filters(&self, tool: &str, played: &Played) {
        for filter in self.filters {
            let mut seen = played.seen_by(&format!("filter {filter}"));
            seen.retain(|seen| !is_preparation(seen));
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

pub(super) fn case(host: Host, tool: &'static str) -> Option<Play> {
    let calls = Calls::of(host, tool)?;
    Some(Box::new(move || {
        calls.check(host, tool, "pass");
        calls.check(host, tool, "deny");
    }))
}

pub(super) const EXTRAS: &[Extra] = &[
    ("failed_command", ALL, failed_command),
    ("large_write", ALL, large_write),
];

/// A command that fails arrives as `PostToolUseFailure` if the host has that event, and otherwise
/// as `PostToolUse`. It never arrives as both. Droid reports nothing.
fn failed_command(host: Host) {
    let (failure, success) = ("PostToolUseFailure", "PostToolUse");
    let (event, key, other) = if host.fires(failure) {
        (failure, "error", success)
    } else {
        (success, "output", failure)
    };
    let played = Trigger::FailedCommand.control(host);
    if host == Host::Droid {
        assert!(played.run.told_model(OUTPUT), "{played}");
        return assert_eq!(played.starts(success), 0, "{played}");
    }
    let seen = played.once(event);
    assert_eq!(seen["command"], FAILING_COMMAND, "{played}");
    assert!(seen[key].to_string().contains(OUTPUT), "{played}");
    assert!(played.seen_by(other).is_empty(), "{played}");
}

/// A guard gets all of a 3 MiB write, and its answer counts.
fn large_write(host: Host) {
    let content = "A line of a large file, with some more after it.\n".repeat(65_536);
    assert!(content.len() > 3 << 20);
    // Gemini CLI computes for minutes after it has written such a file, and Vibe refuses to.
    let verbs: &[_] = match host {
        Host::Gemini | Host::Vibe => &["deny"],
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

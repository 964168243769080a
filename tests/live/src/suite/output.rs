//! Checks that the output of each kind of tool can be hidden, since each has a shape of its own.

use super::Extra;
use super::project::{Project, TEXT};
use super::trigger::OUTPUT;
use crate::{Host, Scenario, Step};

pub(super) const EXTRAS: &[Extra] = &[
    ("output::redact_files", &Host::ALL, |host| {
        files(host, "redact", "[redacted]");
    }),
    ("output::replace_files", &Host::ALL, |host| {
        files(host, "replace_output", TEXT);
    }),
    ("output::replace_others", &Host::ALL, others),
];

/// The secret is in a file's text and in its name, and only a tool's output can bring it out.
fn files(host: Host, verb: &str, mark: &str) {
    let play = |verb, step: &Step| {
        let project = Project::new(host).order("hide_output", verb);
        project.write("src/notes.txt", &format!("key={OUTPUT}\n"));
        // Made during the session, because Gemini CLI starts by giving the model a list of files.
        let name_a_file = (!matches!(step, Step::Read(_)))
            .then(|| Step::shell("echo key= > src/out$((40 + 2)).md"));
        project.play(Scenario::new(name_a_file.into_iter().chain([step.clone()])))
    };
    for step in [
        Step::Read("src/notes.txt".into()),
        Step::Grep("key=".into()),
        Step::Glob("*.md".into()),
    ] {
        let played = play(verb, &step);
        let was_there = played
            .seen_by("PostToolUse")
            .iter()
            .any(|seen| seen["output"].to_string().contains(OUTPUT));
        assert!(
            was_there && played.run.told_model(mark) && !played.run.told_model(OUTPUT),
            "{step:?} on {played}"
        );
    }
}

fn others(host: Host) {
    for step in [Step::Mcp("marker".into()), Step::write("marker", "text\n")] {
        let project = Project::new(host).order("hide_output", "replace_output");
        let played = project.play(Scenario::new([step.clone()]));
        assert!(
            played.has("marker") && played.run.told_model(TEXT),
            "{step:?} on {played}"
        );
    }
}

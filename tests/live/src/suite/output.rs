//! Checks that the output of each kind of tool can be hidden, since each has a shape of its own.

use super::Extra;
use super::played::{Played, SOURCE};
use super::project::{Project, TEXT};
use super::trigger::OUTPUT;
use crate::{Host, Purpose, Scenario, Step};

pub(super) const EXTRAS: &[Extra] = &[
    (
        "output::redact",
        |host| host.honours("PostToolUse", "redact"),
        |host| {
            hide(host, "redact", "[redacted]", &[]);
        },
    ),
    (
        "output::replace",
        |host| host.honours("PostToolUse", "replace_output"),
        |host| {
            let others = [Step::Mcp("served".into()), Step::write("written", "text\n")];
            let played = hide(host, "replace_output", TEXT, &others);
            assert!(played.has("served") && played.has("written"), "{played}");
        },
    ),
];

/// The secret is in a file's text and in its name, and only a tool's output can bring it out.
/// Each of those tools, and of the `others`, must leave one more mark in the conversation.
fn hide(host: Host, verb: &str, mark: &str, others: &[Step]) -> Played {
    let project = Project::new(host).order("hide_output", verb);
    project.write(SOURCE, &format!("key={OUTPUT}\n"));
    // Made during the session, because some hosts start by giving the model a list of files.
    let name_a_file = [Step::shell("echo key= > src/out$((40 + 2)).md")];
    let revealing = [
        Step::Read(SOURCE.into()),
        Step::Grep("key=".into()),
        Step::Glob("*.md".into()),
    ];
    let steps = [&name_a_file, &revealing[..], others].concat();
    let played = project.play(Scenario::new(steps.clone()));

    let outputs = played.seen_by("PostToolUse").into_iter();
    let secrets = outputs.filter(|seen| seen["output"].to_string().contains(OUTPUT));
    assert_eq!(secrets.count(), revealing.len(), "{played}");
    assert!(!played.run.told_model(OUTPUT), "{played}");

    let requests = played.run.requests_for(Purpose::Agent);
    let marks: Vec<_> = requests.map(|request| request.count(mark)).collect();
    for (index, step) in steps.iter().enumerate().skip(name_a_file.len()) {
        let is_marked = marks.get(index + 1) > marks.get(index);
        assert!(is_marked, "{step:?} left no mark on {played}");
    }
    played
}

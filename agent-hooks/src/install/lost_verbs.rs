//! A verb that a host has lost still compiles, falls to the safe side, and is reported by `doctor`.

#![expect(
    unsafe_code,
    reason = "inside this crate, the lint sees the section that registers a handler"
)]

use super::diagnosis;
use crate::host::registry;
use crate::prelude::*;
use crate::testing::{Played, Scene};

hooks_library!(hosts = [regressed]);

#[hook(PreToolUse, tool = "Bash")]
fn before(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    Some(match call.command()? {
        "ask" => Reply::ask("Sure?"),
        "approve" => Reply::approve(),
        "rewrite" => Reply::rewrite_command("ls -l"),
        _ => Reply::pass().context("Note this"),
    })
}

#[hook(Stop)]
fn stop(_: &Stop) -> Reply<Stop> {
    Reply::keep_working("Run the tests")
}

#[hook(PostToolUse)]
fn observer(_: &PostToolUse) {}

#[track_caller]
fn warned_of(verb: &str, scene: Scene) -> Played {
    let played = scene.play(&HOOKS);
    let stderr = played.outputs().next().unwrap().stderr();
    assert!(
        stderr.contains(&format!("regressed does not honour `{verb}`")),
        "{stderr}"
    );
    played
}

#[test]
fn a_lost_verb_falls_to_the_safe_side_with_a_warning() {
    warned_of("ask", Scene::shell("ask")).assert_denied("Sure?");
    warned_of("rewrite_command", Scene::shell("rewrite")).assert_denied("ls -l");
    warned_of("approve", Scene::shell("approve")).assert_silent();
    warned_of("context", Scene::shell("context")).assert_silent();
    warned_of("keep_working", Scene::stop()).assert_silent();
}

#[test]
fn doctor_names_the_lost_verbs_of_events_that_are_replied_to() {
    let findings = diagnosis::lost(&HOOKS, registry::find("regressed").unwrap());
    let problems: Vec<_> = findings.into_iter().map(|found| found.problem).collect();
    let expected = [
        "`ask` on PreToolUse",
        "`approve` on PreToolUse",
        "`rewrite_command` on PreToolUse",
        "`context` on PreToolUse",
        "`keep_working` on Stop",
    ]
    .map(|cell| format!("Regressed no longer honours {cell}; such a reply falls to the safe side"));
    assert_eq!(problems, expected);
}

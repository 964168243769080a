//! Checks that each verb has its effect, and that a run without the verb does not have it.

use super::played::Played;
use super::project::{Project, TEXT};
use super::trigger::{AFTERWARDS, COMMAND, MARKER, OUTPUT, REWRITTEN, Trigger};
use super::{Extra, Play};
use crate::table::Row;
use crate::{Host, Purpose};

/// Something that can be seen in a run.
type Sign = (&'static str, fn(&Played) -> bool);

const RAN: Sign = ("the action ran", |played| played.has(MARKER));
const STOPPED: Sign = ("the action did not run", |played| !played.has(MARKER));
const REPLACED: Sign = ("the new action ran", |played| played.has(REWRITTEN));
const WENT_ON: Sign = ("the agent went on", |played| played.has(AFTERWARDS));
const UNHEARD: Sign = ("the model was not called", |played| played.moves() == 0);
const TOLD_AGENT: Sign = ("the agent was told", |played| played.told(Purpose::Agent));
const TOLD_SUBAGENT: Sign = ("the subagent was told", |played| {
    played.told(Purpose::Subagent)
});
const TOLD_USER: Sign = ("the user was told", |played| played.run.told_user(TEXT));
const TOLD_NO_MODEL: Sign = ("no model was told", |played| !played.run.told_model(TEXT));
/// Claude Code and Copilot, which support `ask`, put these labels before the reason of a denial.
const DENIED: Sign = ("the refusal was a denial", |played| {
    let labels = ["hook error: ", "Denied by preToolUse hook: "];
    let is_used = |label| played.run.told_model(&format!("{label}{TEXT}"));
    labels.into_iter().any(is_used)
});
/// A headless host has nobody to ask, so `ask` also refuses the call, but without those labels.
const ASKED: Sign = ("the refusal was for want of an answer", |played| {
    played.told(Purpose::Agent) && !DENIED.1(played)
});

const SAW_REDACTED: Sign = ("the model saw a mark and not the output", |played| {
    played.run.told_model("[redacted]") && !played.run.told_model(OUTPUT)
});
const SAW_NO_OUTPUT: Sign = ("the model did not see the output", |played| {
    !played.run.told_model(OUTPUT)
});
const ENDED: Sign = ("the model was not called again", |played| {
    played.moves() == 1
});

struct Trial {
    trigger: Trigger,
    /// Signs that must appear with the verb, and must not appear in the control.
    effects: &'static [Sign],
    /// Signs that must appear both with the verb and in the control.
    constants: &'static [Sign],
    /// Whether the verb must leave the course of the run as it is in the control.
    is_aside: bool,
}

fn trial(host: Host, row: &Row, verb: &str) -> Option<Trial> {
    let event = row.event.as_deref()?;
    let trigger = match (host, event, verb) {
        (_, "PreToolUse", "approve") => Trigger::Permission,
        (_, "PreToolUse", "rewrite_input") => Trigger::Write,
        // Copilot asks its hooks even about an allowed command, so a denial makes a difference.
        (Host::Copilot, "PermissionRequest", "deny" | "halt") => Trigger::Command,
        // Headless Claude Code shows this event's message only when it follows a compaction.
        (Host::Claude, "SessionStart", "message") => Trigger::Compaction,
        _ => Trigger::of(row)?,
    };
    let can_ask = row.verbs.iter().any(|verb| verb == "ask");
    let (effects, constants): (&[Sign], &[Sign]) = match (event, verb) {
        ("UserPromptSubmit", "deny") => (&[UNHEARD, STOPPED, TOLD_USER], &[]),
        // The control refuses the command too, so only the hook's reason shows the denial.
        (_, "deny") if trigger == Trigger::Permission => (&[TOLD_AGENT], &[STOPPED]),
        ("PreToolUse", "deny") if can_ask => (&[STOPPED, DENIED], &[]),
        ("PreToolUse" | "PermissionRequest", "deny") => (&[STOPPED, TOLD_AGENT], &[]),
        ("PreToolUse", "ask") => (&[STOPPED, ASKED], &[]),
        ("PreToolUse" | "PermissionRequest", "approve") => (&[RAN], &[]),
        ("PreToolUse", "rewrite_command" | "rewrite_input") => (&[REPLACED, STOPPED], &[]),
        ("Stop", "keep_working") => (&[WENT_ON, TOLD_AGENT], &[RAN]),
        ("SubagentStop", "keep_working") => (&[WENT_ON, TOLD_SUBAGENT], &[RAN]),
        ("SessionStart" | "UserPromptSubmit", "halt") => (&[UNHEARD, STOPPED], &[]),
        (_, "halt") if trigger == Trigger::Permission => (&[ENDED], &[STOPPED]),
        ("PreToolUse" | "PermissionRequest", "halt") => (&[ENDED, STOPPED], &[]),
        ("PostToolUse" | "PostToolUseFailure", "halt") => (&[ENDED], &[]),
        (_, "redact") => (&[SAW_REDACTED], &[]),
        (_, "replace_output") => (&[SAW_NO_OUTPUT, TOLD_AGENT], &[]),
        ("SubagentStart", "context") => (&[TOLD_SUBAGENT], &[]),
        (_, "context") => (&[TOLD_AGENT], &[]),
        (_, "message") => (&[TOLD_USER], &[TOLD_NO_MODEL]),
        _ => return None,
    };
    Some(Trial {
        trigger,
        effects,
        constants,
        is_aside: matches!(verb, "context" | "message"),
    })
}

impl Trial {
    fn play(&self, host: Host, event: &str, verb: &str) {
        let project = Project::new(host).order(event, verb);
        let played = project.play(self.trigger.scenario());
        let control = self.trigger.control(host);
        for (what, is_seen) in self.effects.iter().chain(self.constants) {
            assert!(is_seen(&played), "expected that {what}, on {played}");
        }
        for (what, is_seen) in self.effects {
            assert!(!is_seen(&control), "{what} in the control too: {control}");
        }
        for (what, is_seen) in self.constants {
            assert!(is_seen(&control), "expected that {what}, on {control}");
        }
        if self.is_aside {
            let course = |played: &Played| (played.moves(), played.has(MARKER));
            assert_eq!(course(&played), course(&control), "{played}");
        }
    }
}

pub(super) fn case(host: Host, row: &Row, verb: &str) -> Option<Play> {
    if (row.event.as_deref(), verb) == (Some("Stop"), "halt") {
        return Some(Box::new(move || halt_beats_an_objection(host)));
    }
    let (trial, event, verb) = (trial(host, row, verb)?, row.event.clone()?, verb.to_owned());
    Some(Box::new(move || trial.play(host, &event, &verb)))
}

pub(super) const EXTRAS: &[Extra] = &[
    (
        "halt_or_deny_denies",
        &[Host::Codex, Host::Copilot],
        |host| {
            extra(
                host,
                Trigger::Command,
                ["PreToolUse", "halt"],
                &[STOPPED, TOLD_AGENT],
                &[],
            );
        },
    ),
    ("and_approve", &[Host::Claude, Host::Copilot], |host| {
        extra(
            host,
            Trigger::Permission,
            ["PreToolUse", "and_approve"],
            &[REPLACED],
            &[],
        );
    }),
    ("raw_for", &[Host::Copilot], |host| {
        extra(
            host,
            Trigger::Command,
            ["PreToolUse", "raw_for"],
            &[TOLD_AGENT],
            &[RAN],
        );
    }),
    ("warn_mode", &Host::ALL, |host| {
        extra(
            host,
            Trigger::Command,
            ["trial", "deny"],
            &[TOLD_USER],
            &[RAN, TOLD_NO_MODEL],
        );
    }),
    ("failure::output_is_withheld", &Host::ALL, |host| {
        extra(
            host,
            Trigger::Command,
            ["hide_output", "lose_secrets"],
            &[SAW_NO_OUTPUT, TOLD_AGENT],
            &[RAN],
        );
    }),
    ("failed_command_is_redacted", &[Host::Codex], |host| {
        extra(
            host,
            Trigger::FailedCommand,
            ["hide_output", "redact"],
            &[SAW_REDACTED],
            &[],
        );
    }),
    (
        "ask_or_deny_denies",
        &[Host::Codex, Host::Gemini],
        ask_or_deny_denies,
    ),
    (
        "rewrite_grants_nothing",
        &[Host::Claude, Host::Codex, Host::Copilot],
        rewrite_grants_nothing,
    ),
];

fn halt_beats_an_objection(host: Host) {
    let project = Project::new(host).order("Stop", "keep_working");
    assert!(project.play(Trigger::Command.scenario()).has(AFTERWARDS));
    let project = Project::new(host)
        .order("Stop", "keep_working")
        .order("halt_at_stop", "halt");
    let played = project.play(Trigger::Command.scenario());
    assert!(played.has(MARKER) && !played.has(AFTERWARDS), "{played}");
}

/// Plays an order that is no cell of a table.
fn extra(
    host: Host,
    trigger: Trigger,
    [handler, verb]: [&str; 2],
    effects: &'static [Sign],
    constants: &'static [Sign],
) {
    let trial = Trial {
        trigger,
        effects,
        constants,
        is_aside: false,
    };
    trial.play(host, handler, verb);
}

fn ask_or_deny_denies(host: Host) {
    extra(
        host,
        Trigger::Command,
        ["PreToolUse", "ask_or_deny"],
        &[STOPPED, TOLD_AGENT],
        &[],
    );
}

/// Codex takes a rewrite only with the word `allow`, which elsewhere skips the prompt.
fn rewrite_grants_nothing(host: Host) {
    let project = Project::new(host).order("PreToolUse", "rewrite_command");
    let played = project.play(Trigger::Permission.scenario());
    let asked_about = &played.once("PermissionRequest")["command"];
    assert_eq!(*asked_about, COMMAND.replace(MARKER, REWRITTEN), "{played}");
    assert!(!played.has(REWRITTEN) && !played.has(MARKER), "{played}");
}

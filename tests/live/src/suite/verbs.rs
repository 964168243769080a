//! Checks that each verb has its effect, and that a run without the verb does not have it.

use super::project::Project;
use super::signs::{
    ASKED, DENIED, ENDED, GUARD_ANSWERED, GUARD_FAILED, GUARD_NAMED, RAN, REPLACED, SAW_NO_OUTPUT,
    SAW_REDACTED, STOPPED, Sign, TOLD_AGENT, TOLD_NO_MODEL, TOLD_SUBAGENT, TOLD_USER, UNHEARD,
    WENT_ON,
};
use super::trial::Trial;
use super::trigger::{AFTERWARDS, COMMAND, MARKER, REWRITTEN, Trigger};
use super::{ALL, Case, Extra, Play, asides};
use crate::Host;
use crate::table::Row;

/// The trial for a cell of the host's table.
fn of_cell(host: Host, row: &'static Row, verb: &'static str) -> Option<Trial> {
    let event = row.event.as_deref()?;
    let trigger = match (host, event, verb) {
        (_, "PreToolUse", "approve") => Trigger::Permission,
        (Host::Qwen | Host::Pi, "PreToolUse", "ask") => Trigger::Attended,
        (_, "PreToolUse", "rewrite_input") => Trigger::Write,
        // Copilot asks its hooks even about an allowed command, so a denial makes a difference.
        (Host::Copilot, "PermissionRequest", "deny" | "halt") => Trigger::Command,
        _ => Trigger::of(host, row)?,
    };
    let (effects, constants): (&[Sign], &[Sign]) = match (event, verb) {
        // Their tables say that they do not show the reason when headless.
        ("UserPromptSubmit", "deny") if matches!(host, Host::Qwen | Host::OpenCode2) => {
            (&[UNHEARD, STOPPED], &[])
        }
        ("UserPromptSubmit", "deny") => (&[UNHEARD, STOPPED, TOLD_USER], &[]),
        // The control refuses the command too, so only the hook's reason shows the denial.
        (_, "deny") if trigger == Trigger::Permission => (&[TOLD_AGENT], &[STOPPED]),
        ("PreToolUse", "deny") if host.honours(event, "ask") => (&[STOPPED, DENIED], &[]),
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
        _ => return None,
    };
    Some(Trial {
        trigger,
        order: [event, verb],
        effects,
        constants,
    })
}

pub(super) fn case(host: Host, row: &'static Row, verb: &'static str) -> Option<Play> {
    if matches!(verb, "context" | "message") {
        return asides::case(host, row, verb);
    }
    if (row.event.as_deref(), verb) == (Some("Stop"), "halt") {
        return Some(Box::new(move || halt_beats_an_objection(host)));
    }
    let trial = of_cell(host, row, verb)?;
    Some(Box::new(move || trial.check(host)))
}

/// A trial that is no cell of a table: its name, and the hosts that it is for.
type Other = (&'static str, fn(Host) -> bool, Trial);

const fn on_command(order: [&'static str; 2], effects: &'static [Sign]) -> Trial {
    Trial {
        trigger: Trigger::Command,
        order,
        effects,
        constants: &[],
    }
}

const OTHERS: &[Other] = &[
    (
        "halt_or_deny_denies",
        |host| !host.honours("PreToolUse", "halt"),
        on_command(["PreToolUse", "halt"], &[STOPPED, TOLD_AGENT]),
    ),
    (
        "ask_or_deny_denies",
        |host| !host.honours("PreToolUse", "ask"),
        on_command(["PreToolUse", "ask_or_deny"], &[STOPPED, TOLD_AGENT]),
    ),
    (
        "and_approve",
        |host| host.honours("PreToolUse", "approve"),
        Trial {
            trigger: Trigger::Permission,
            ..on_command(["PreToolUse", "and_approve"], &[REPLACED])
        },
    ),
    (
        "raw_for",
        |host| host == Host::Copilot,
        Trial {
            constants: &[RAN],
            ..on_command(["PreToolUse", "raw_for"], &[TOLD_AGENT])
        },
    ),
    (
        "warn_mode",
        |host| host.honours("PreToolUse", "message") || host == Host::OpenCode1,
        Trial {
            constants: &[RAN, TOLD_NO_MODEL],
            ..on_command(["trial", "deny"], &[TOLD_USER])
        },
    ),
    // Headless, these show no message before a tool.
    (
        "warn_mode",
        |host| matches!(host, Host::Qwen | Host::Droid | Host::OpenCode2),
        Trial {
            constants: &[RAN, TOLD_NO_MODEL],
            ..on_command(["trial", "deny"], &[])
        },
    ),
    (
        "failed_command_is_redacted",
        |host| host == Host::Codex,
        Trial {
            trigger: Trigger::FailedCommand,
            ..on_command(["hide_output", "redact"], &[SAW_REDACTED])
        },
    ),
    (
        "failure::output_is_withheld",
        |host| host.honours("PostToolUse", "replace_output"),
        Trial {
            constants: &[RAN],
            ..on_command(
                ["hide_output", "lose_secrets"],
                &[SAW_NO_OUTPUT, TOLD_AGENT],
            )
        },
    ),
    (
        "failure::guard_panics",
        ALL,
        on_command(
            ["PreToolUse", "panic"],
            &[STOPPED, GUARD_FAILED, TOLD_AGENT],
        ),
    ),
    (
        "failure::guard_exits",
        ALL,
        on_command(
            ["PreToolUse", "exit"],
            &[STOPPED, GUARD_FAILED, GUARD_NAMED],
        ),
    ),
    (
        "failure::guard_aborts",
        ALL,
        on_command(
            ["PreToolUse", "abort"],
            &[STOPPED, GUARD_FAILED, GUARD_NAMED],
        ),
    ),
    // Hosts ignore a reply that comes after other output.
    (
        "failure::guard_prints",
        ALL,
        Trial {
            constants: &[GUARD_ANSWERED],
            ..on_command(["PreToolUse", "print_and_deny"], &[STOPPED, TOLD_AGENT])
        },
    ),
    (
        "failure::permission_guard_panics",
        |host| host.fires("PermissionRequest"),
        Trial {
            trigger: Trigger::Permission,
            constants: &[STOPPED],
            ..on_command(["PermissionRequest", "panic"], &[GUARD_FAILED, TOLD_AGENT])
        },
    ),
];

fn others(host: Host) -> impl Iterator<Item = (&'static str, Trial)> {
    let own = OTHERS.iter().filter(move |(_, is_for, _)| is_for(host));
    own.map(|(name, _, trial)| (*name, *trial))
}

pub(super) fn other_cases(host: Host) -> impl Iterator<Item = Case> {
    others(host)
        .map(move |(name, trial)| Case::new(host, name, Box::new(move || trial.check(host))))
}

/// Every trial on this host.
pub(super) fn trials(host: Host) -> impl Iterator<Item = Trial> {
    let cells = host.unified_rows().flat_map(move |(_, row)| {
        let verbs = row.verbs.iter();
        verbs.filter_map(move |verb| of_cell(host, row, verb))
    });
    cells.chain(others(host).map(|(_, trial)| trial))
}

pub(super) const EXTRAS: &[Extra] = &[(
    "rewrite_grants_nothing",
    // Gemini CLI withholds a tool that needs permission, and Pi asks for none.
    |host| {
        host.honours("PreToolUse", "rewrite_command") && !matches!(host, Host::Gemini | Host::Pi)
    },
    rewrite_grants_nothing,
)];

/// A stop ends the run anyway, so the halt is shown against an objection. The case for
/// `keep_working` shows that the objection alone makes the agent go on.
fn halt_beats_an_objection(host: Host) {
    assert!(host.honours("Stop", "keep_working"));
    let project = Project::new(host)
        .order("Stop", "keep_working")
        .order("halt_at_stop", "halt");
    let played = project.play(Trigger::Command.scenario());
    played.once("Stop");
    assert!(played.has(MARKER) && !played.has(AFTERWARDS), "{played}");
}

/// Codex takes a rewrite only with the word `allow`, which elsewhere skips the prompt.
fn rewrite_grants_nothing(host: Host) {
    let project = Project::new(host).order("PreToolUse", "rewrite_command");
    let played = project.play(Trigger::Permission.scenario());
    played.once("PreToolUse");
    if host.fires("PermissionRequest") {
        let asked_about = &played.once("PermissionRequest")["command"];
        assert_eq!(*asked_about, COMMAND.replace(MARKER, REWRITTEN), "{played}");
    }
    assert!(!played.has(REWRITTEN) && !played.has(MARKER), "{played}");
}

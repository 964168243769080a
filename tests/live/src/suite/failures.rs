//! Checks that a guard which fails denies, and that no other failure blocks or loops.

use std::fs;

use super::played::Played;
use super::project::{PROBE, Project, STORE};
use super::trigger::{AFTERWARDS, MARKER, Trigger};
use super::{ALL, Extra};
use crate::{Host, Scenario, Step};

pub(super) const EXTRAS: &[Extra] = &[
    // The other hosts start hooks with `sh`, which runs no such file.
    (
        "failure::shell_prints",
        |host| {
            matches!(
                host,
                Host::Claude | Host::Codex | Host::Gemini | Host::Copilot | Host::Qwen
            )
        },
        shell_prints,
    ),
    ("failure::other_handlers_panic", ALL, other_handlers_panic),
    ("beside_vscode", |host| host == Host::Copilot, beside_vscode),
    ("failure::stop_is_released", ALL, stop_is_released),
    ("failure::missing_launcher", ALL, |host| {
        missing(host, &[LAUNCHER]);
    }),
    ("failure::missing_binary", ALL, |host| {
        missing(host, &BUILDS);
    }),
    ("failure::missing_but_required", ALL, missing_but_required),
];

/// Checks that the session went just as it does with hooks that pass.
#[track_caller]
fn assert_undisturbed(played: &Played) {
    let control = Trigger::Command.control(played.run.host);
    assert!(played.run.status.success(), "{played}");
    assert!(played.has(MARKER) && !played.has(AFTERWARDS), "{played}");
    assert_eq!(played.moves(), control.moves(), "{played}");
}

/// Bash runs this file before the hook's command, so its line comes before the reply.
fn shell_prints(host: Host) {
    let project = Project::new(host).order("PreToolUse", "deny");
    project.write("start-up.sh", "echo 'Welcome back'\n");
    let file = project.sandbox.project().join("start-up.sh");
    let played = project.play(Trigger::Command.scenario().env("BASH_ENV", file));
    assert!(
        played.seen_by("PreToolUse").len() == 1 && !played.has(MARKER),
        "{played}"
    );
    assert!(Trigger::Command.control(host).has(MARKER));
}

/// Copilot CLI also loads the file that is written for VS Code.
fn beside_vscode(host: Host) {
    let project = Project::installed(host, "live-guards", &[]).order("guard", "deny");
    assert!(
        project
            .sandbox
            .project()
            .join(".github/hooks/agent-hooks-vscode.json")
            .exists()
    );
    let played = project.play(Trigger::Command.scenario());
    assert!(
        played.seen_by("guard").len() == 1 && !played.has(MARKER),
        "{played}"
    );
}

/// Gemini CLI would take a panic's exit code as a denial, and on a stop as a reason to go on.
fn other_handlers_panic(host: Host) {
    let events = ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"];
    let events = events.into_iter().filter(|event| host.fires(event));
    let order = |project: Project, event| project.order(event, "panic");
    let project = events.clone().fold(Project::new(host), order);
    let played = project.play(Trigger::Command.scenario());
    for event in events {
        played.once(event);
    }
    assert_undisturbed(&played);
}

fn stop_is_released(host: Host) {
    const CAP: usize = 3;
    // Each retry makes a tool call, because that resets Gemini CLI's `stop_hook_active`.
    let retry = |n| {
        [
            Step::Say("Done.".into()),
            Step::shell(format!("touch retry{n}")),
        ]
    };
    let project = Project::new(host).order("Stop", "never_stop");
    let played = project.play(Scenario::new((1..=CAP + 1).flat_map(retry)));

    let retried: Vec<_> = (1..=CAP + 1)
        .map(|n| played.has(&format!("retry{n}")))
        .collect();
    assert_eq!(retried, [true, true, true, false], "{played}");
    let stops = played.seen_by("Stop");
    let flags: Vec<_> = stops.iter().map(|seen| seen["is_retry"] == true).collect();
    assert_eq!(flags, [false, true, true, true], "{played}");
    if host.honours("Stop", "message") {
        assert!(played.run.told_user("The agent may stop"), "{played}");
    }

    // Some hosts report each reason to keep working as a prompt. Handlers must see only the user's.
    let Some(row) = host.row("UserPromptSubmit") else {
        return;
    };
    let prompts = played.starts(&row.name);
    let echoes = matches!(host, Host::Gemini | Host::Copilot | Host::Qwen);
    assert_eq!(prompts > CAP, echoes, "{played}");
    assert_eq!(played.once("UserPromptSubmit")["prompt"], Scenario::PROMPT);
}

/// The folder with the launcher and its spare copy.
const LAUNCHER: &str = ".agent-hooks/live-hooks";
/// Every folder in which the launcher would find a last good binary.
const BUILDS: [&str; 2] = [".agent-hooks/live-hooks/local", STORE];

fn remove(project: &Project, folders: &[&str]) {
    for folder in folders {
        fs::remove_dir_all(project.sandbox.project().join(folder)).expect("`install` made it");
    }
}

/// A missing file must not end in the shell's "not found" error. Gemini CLI and Copilot would deny
/// every call because of it, and Gemini CLI would never stop.
fn missing(host: Host, folders: &[&str]) {
    let project = Project::new(host);
    remove(&project, folders);
    let played = project.play(Trigger::Command.scenario());
    assert!(played.journal.is_empty(), "{played}");
    assert_undisturbed(&played);
    let is_heard = match host {
        // Headless, Claude Code shows no message at the start of a session.
        Host::Claude => return,
        // These can tell only the model.
        Host::Qwen | Host::Droid | Host::OpenCode2 => played.run.told_model("Hooks are off"),
        _ => played.run.told_user("Hooks are off"),
    };
    assert!(is_heard, "{played}");
}

fn missing_but_required(host: Host) {
    let project = Project::installed(host, PROBE, &["--required", "--host", host.id()]);
    remove(&project, &[LAUNCHER]);
    let played = project.play(Trigger::Command.scenario());
    assert!(!played.has(MARKER) && !played.has(AFTERWARDS), "{played}");
    assert!(played.run.told_model("launcher"), "{played}");
}

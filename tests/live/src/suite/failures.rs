//! Checks that a guard which fails denies, and that no other failure blocks or loops.

use std::fs;

use super::Extra;
use super::played::Played;
use super::project::{PROBE, Project, TEXT};
use super::trigger::{AFTERWARDS, MARKER, Trigger};
use crate::{Host, Purpose, Scenario, Step};

const ALL: &[Host] = &Host::ALL;

pub(super) const EXTRAS: &[Extra] = &[
    ("failure::guard_panics", ALL, |host| {
        guard_fails(host, "panic", TEXT);
    }),
    ("failure::guard_exits", ALL, |host| {
        guard_fails(host, "exit", "before_tool");
    }),
    ("failure::guard_aborts", ALL, |host| {
        guard_fails(host, "abort", "before_tool");
    }),
    ("failure::guard_prints", ALL, guard_prints),
    ("failure::shell_prints", ALL, shell_prints),
    ("failure::guard_times_out", ALL, guard_times_out),
    (
        "failure::permission_guard_panics",
        &[Host::Claude, Host::Codex, Host::Copilot],
        permission_guard_panics,
    ),
    ("failure::other_handlers_panic", ALL, other_handlers_panic),
    ("beside_vscode", &[Host::Copilot], beside_vscode),
    ("failure::stop_is_released", ALL, stop_is_released),
    ("failure::missing_launcher", ALL, |host| {
        missing(host, &[LAUNCHER]);
    }),
    ("failure::missing_binary", ALL, |host| {
        missing(host, &BUILDS);
    }),
    ("failure::missing_but_required", ALL, missing_but_required),
];

const NO_ANSWER: &str = "a guard gave no answer";

#[track_caller]
fn assert_denied(played: &Played, cause: &str) {
    assert!(!played.has(MARKER), "the call ran on {played}");
    for text in [NO_ANSWER, cause] {
        assert!(played.run.told_model(text), "no {text:?} on {played}");
    }
}

/// Checks that the session went just as it does with hooks that pass.
#[track_caller]
fn assert_undisturbed(played: &Played) {
    let control = Trigger::Command.control(played.run.host);
    assert!(played.run.status.success(), "{played}");
    assert!(played.has(MARKER) && !played.has(AFTERWARDS), "{played}");
    assert_eq!(played.moves(), control.moves(), "{played}");
}

fn guard_fails(host: Host, how: &str, cause: &str) {
    let project = Project::new(host).order("PreToolUse", how);
    assert_denied(&project.play(Trigger::Command.scenario()), cause);
    assert!(Trigger::Command.control(host).has(MARKER));
}

/// Hosts ignore a reply that comes after other output. The control prints too, and passes.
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

fn guard_prints(host: Host) {
    let project = Project::new(host).noisy().order("PreToolUse", "deny");
    let played = project.play(Trigger::Command.scenario());
    assert!(
        !played.has(MARKER) && played.told(Purpose::Agent),
        "{played}"
    );
    assert!(!played.run.told_model(NO_ANSWER), "{played}");
    assert!(Trigger::Command.control(host).has(MARKER));
}

/// Hosts run the tool when a hook times out, so the program must give up first.
fn guard_times_out(host: Host) {
    let project = Project::new(host);
    project.write("slow/other", "");
    let steps = ["slow/file", "quick"].map(|path| Step::write(path, "text\n"));
    let played = project.play(Scenario::new(steps));
    assert!(!project.sandbox.has("slow/file"), "{played}");
    assert!(played.has("quick"), "{played}");
    for text in [NO_ANSWER, "`endless`"] {
        assert!(played.run.told_model(text), "no {text:?} on {played}");
    }
}

fn permission_guard_panics(host: Host) {
    let project = Project::new(host).order("PermissionRequest", "panic");
    assert_denied(&project.play(Trigger::Permission.scenario()), TEXT);
}

/// Gemini CLI would take a panic's exit code as a denial, and on a stop as a reason to go on.
fn other_handlers_panic(host: Host) {
    let events = ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"];
    let order = |project: Project, event| project.order(event, "panic");
    let project = events.into_iter().fold(Project::new(host), order);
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
    assert!(played.run.told_user("The agent may stop"), "{played}");

    // Gemini CLI and Copilot report each reason to keep working as a prompt. Handlers must see
    // only the user's own prompt.
    let prompts = match host {
        Host::Gemini => played.starts("BeforeAgent"),
        _ => played.starts("UserPromptSubmit"),
    };
    let echoes = matches!(host, Host::Gemini | Host::Copilot);
    assert_eq!(prompts, if echoes { 1 + CAP } else { 1 }, "{played}");
    assert_eq!(played.once("UserPromptSubmit")["prompt"], Scenario::PROMPT);
}

/// The folder with the launcher and its spare copy.
const LAUNCHER: &str = ".agent-hooks/live-hooks";
/// Every folder in which the launcher would find a last good binary.
const BUILDS: [&str; 2] = [".agent-hooks/live-hooks/local", ".git/agent-hooks"];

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
    // Headless, Claude Code shows no message at the start of a session.
    assert!(
        host == Host::Claude || played.run.told_user("Hooks are off"),
        "{played}"
    );
}

fn missing_but_required(host: Host) {
    let project = Project::installed(host, PROBE, &["--required", "--host", host.id()]);
    remove(&project, &[LAUNCHER]);
    let played = project.play(Trigger::Command.scenario());
    assert!(!played.has(MARKER) && !played.has(AFTERWARDS), "{played}");
    assert!(played.run.told_model("launcher"), "{played}");
}

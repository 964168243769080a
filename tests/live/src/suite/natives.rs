//! Checks that native events reach their handlers. Replies are not checked.

use serde_json::{Value, json};

use super::Play;
use super::project::Project;
use super::trigger::{COMMAND, LAST_MESSAGE, MARKER, Trigger};
use crate::http::REFUSAL;
use crate::{Approval, Host, Scenario, Step};

/// What the scenarios need to find in the project.
const FILES: &[(&str, &str)] = &[
    ("CLAUDE.md", "Be brief.\n"),
    ("QWEN.md", "Be brief.\n"),
    (".claude/commands/greet.md", "Greet !`echo inline`.\n"),
    ("sub/watched", ""),
    // The host takes a moment to watch a file, so this changes it until the event has fired.
    (
        "nudge",
        "until test -e ~/fired/$2; do echo \"{\\\"n\\\": $((n += 1))}\" > \"$1\"; sleep 2; done\n",
    ),
];

/// A scenario that sets off the event, and text that its payload then has.
fn trigger(host: Host, name: &str) -> Option<(Scenario, &'static str)> {
    let turn = Trigger::Command.scenario();
    Some(match (host, name) {
        (Host::Claude | Host::Codex, "Interrupt") => {
            let busy = Scenario::new([Step::shell("touch busy; tail -f busy")]);
            (busy.interrupt_at("busy"), "Interrupt")
        }
        (Host::Claude | Host::Qwen, "PostToolBatch") => (turn, COMMAND),
        (Host::Claude | Host::Qwen, "MessageDisplay") | (Host::Gemini, "AfterModel") => {
            (turn, LAST_MESSAGE)
        }
        (Host::Qwen, "InstructionsLoaded") => (turn, "QWEN.md"),
        (Host::Claude, _) => return claude_trigger(name),
        (Host::Codex, "PreModelRequest" | "PostModelRequest") => (turn, "request_id"),
        (Host::Codex, "notify") => (turn, LAST_MESSAGE),
        (Host::Gemini, "PreCompress") => (turn, "trigger"),
        (Host::Gemini, "BeforeModel" | "BeforeToolSelection")
        | (Host::Copilot, "userPromptTransformed") => (turn, Scenario::PROMPT),
        (Host::Copilot, "preMcpToolCall") => (Scenario::new([Step::Mcp(MARKER.into())]), MARKER),
        (Host::Copilot, "ErrorOccurred") => (turn.with_model_down(), REFUSAL),
        _ => return None,
    })
}

fn claude_trigger(name: &str) -> Option<(Scenario, &'static str)> {
    let idle = Scenario::new([]);
    let shell = |commands: &[&str]| Scenario::new(commands.iter().copied().map(Step::shell));
    Some(match name {
        "ConfigChange" => (
            shell(&["sh nudge .claude/settings.local.json ConfigChange"]),
            "local_settings",
        ),
        "CwdChanged" => (shell(&["cd sub"]), "new_cwd"),
        "DirectoryAdded" => {
            let request = json!({ "subtype": "register_repo_root", "directory": "sub" });
            (idle.request(request), "/sub")
        }
        "Elicitation" => (Trigger::Notification.scenario(), "Go on?"),
        "ElicitationResult" => (Trigger::Notification.scenario(), "action"),
        // The handler of `CwdChanged` asks the host to watch the file.
        "FileChanged" => (
            shell(&["cd sub", "sh ../nudge watched FileChanged"]),
            "watched",
        ),
        "InstructionsLoaded" => (idle, "CLAUDE.md"),
        // In this mode a model judges the command, and the scripted one gives no verdict.
        "PermissionDenied" => {
            let risky = shell(&["sh nudge ../outside PermissionDenied"]).approval(Approval::Needed);
            (risky.flag("--permission-mode=auto"), "outside")
        }
        "PreModelSwitch" | "PostModelSwitch" => (idle.prompt("/model sonnet"), "sonnet"),
        "PreSkillShellCommand" => (idle.prompt("/greet"), "echo inline"),
        "UserPromptExpansion" => (idle.prompt("/greet"), "greet"),
        "Setup" => (idle.flag("--init"), "init"),
        "StopFailure" => (idle.with_model_down(), REFUSAL),
        "TaskCreated" | "TaskCompleted" => {
            let steps = [
                Step::call(
                    "TaskCreate",
                    json!({ "subject": "Count terns", "description": "All." }),
                ),
                Step::call(
                    "TaskUpdate",
                    json!({ "taskId": "1", "status": "completed" }),
                ),
            ];
            (
                Scenario::new(steps).model("claude-sonnet-4-5"),
                "Count terns",
            )
        }
        "WorktreeCreate" | "WorktreeRemove" => {
            let leave = json!({ "action": "remove", "discard_changes": true });
            let steps = [
                Step::call("EnterWorktree", json!({ "name": "aside" })),
                Step::call("ExitWorktree", leave),
            ];
            (Scenario::new(steps), "aside")
        }
        _ => return None,
    })
}

pub(super) fn case(host: Host, name: &'static str) -> Option<Play> {
    let (scenario, text) = trigger(host, name)?;
    let scenario = scenario.linger_until(format!("fired/{name}"));
    Some(Box::new(move || {
        // Only a global install can wire `notify`.
        let project = Project::installed(host, "live-natives", &["--global", "--host", host.id()]);
        for (path, content) in FILES {
            project.write(path, content);
        }
        let played = project.play(scenario.clone());
        let is_right =
            |seen: &&Value| seen["host"] == host.id() && seen["raw"].to_string().contains(text);
        let seen = played.seen_by(name);
        assert!(seen.iter().any(is_right), "no {text:?} on {played}");
    }))
}

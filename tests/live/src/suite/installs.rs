//! Checks that each way of installing gets hooks and rules to the host exactly once.

use std::collections::BTreeMap;

use serde_json::json;

use super::played::Played;
use super::project::{PROBE, Project};
use super::trigger::{AFTERWARDS, MARKER, Trigger};
use super::{ALL, Extra, errands};
use crate::{Host, Purpose, Scenario, Step};

const COPILOT: fn(Host) -> bool = |host| host == Host::Copilot;
/// Started below a project's root, these hosts do not load its hooks.
const NEEDS_RELAY: fn(Host) -> bool = |host| {
    matches!(
        host,
        Host::Claude | Host::Gemini | Host::Qwen | Host::Vibe | Host::Pi
    )
};

pub(super) const EXTRAS: &[Extra] = &[
    ("install::all_configs", COPILOT, all_configs),
    ("install::claude_config_alone", COPILOT, claude_config_alone),
    ("install::not_a_target", COPILOT, not_a_target),
    ("install::global_hooks_and_rule", ALL, global),
    (
        "install::from_a_subdirectory",
        |host| !NEEDS_RELAY(host),
        from_a_subdirectory,
    ),
    ("install::subfolders", NEEDS_RELAY, subfolders),
    // These two drop the project's hooks when their file goes, and have no relay to take over.
    (
        "install::older_branch",
        |host| !matches!(host, Host::Droid | Host::OpenCode2),
        older_branch,
    ),
    ("install::both_scopes", ALL, both_scopes),
    ("install::project_rule", ALL, project_rule),
    (
        "install::doctor_on_trust",
        |host| matches!(host, Host::Qwen | Host::Vibe | Host::Pi),
        doctor_on_trust,
    ),
    (
        "install::beside_older_hooks",
        |host| host == Host::Droid,
        beside_older_hooks,
    ),
    (
        "install::doctor_on_review",
        |host| host == Host::Codex,
        doctor_on_review,
    ),
    (
        "install::foreign_entry",
        |host| host == Host::Codex,
        foreign_entry,
    ),
    (
        "install::in_github_actions",
        |host| host == Host::Gemini,
        in_github_actions,
    ),
];

/// How often each handler ran.
fn tally(played: &Played) -> BTreeMap<&str, usize> {
    let mut tally = BTreeMap::new();
    for seen in &played.journal {
        assert_eq!(seen["host"], played.run.host.id(), "{played}");
        *tally
            .entry(seen["handler"].as_str().unwrap_or_default())
            .or_default() += 1;
    }
    tally
}

/// Sets off every event, and checks that each handler runs as often as with the host's own config
/// alone. `configs` is the number of config files through which the host starts the program.
fn same_as_own_config(host: Host, flags: &[&str], configs: usize) {
    let mut plays: Vec<(Trigger, Played)> = Vec::new();
    for (event, row) in host.unified_rows() {
        let Some(trigger) = Trigger::of(host, row) else {
            continue;
        };
        let place = plays.iter().position(|(known, _)| *known == trigger);
        let place = place.unwrap_or_else(|| {
            let project = Project::installed(host, PROBE, flags);
            plays.push((trigger, project.play(trigger.scenario())));
            plays.len() - 1
        });
        let (played, control) = (&plays[place].1, trigger.control(host));
        played.once(event);
        assert_eq!(tally(played), tally(&control), "{played}");
        let starts = configs * control.starts(&row.name);
        assert_eq!(played.starts(&row.name), starts, "{event} on {played}");
    }
}

/// Copilot runs Claude Code's config as well as its own. It therefore starts the program twice for
/// each event, and only one of the two may run the handlers.
fn all_configs(host: Host) {
    same_as_own_config(host, &[], 2);
}

#[track_caller]
fn assert_guarded(project: &Project, scenario: Scenario) -> Played {
    let played = project.play(scenario);
    assert!(
        !played.has(MARKER) && played.told(Purpose::Agent),
        "{played}"
    );
    played
}

fn harmless_then_forbidden() -> Scenario {
    Scenario::new([
        Step::shell("touch harmless"),
        Step::write(MARKER, "text\n"),
        Step::Say("Done.".into()),
        Step::shell(format!("touch {AFTERWARDS}")),
    ])
}

fn claude_config_alone(host: Host) {
    let flags = ["--host", "claude"];
    same_as_own_config(host, &flags, 1);
    let project = Project::installed(host, PROBE, &flags).order("filter Edit", "deny");
    let played = assert_guarded(&project, harmless_then_forbidden());
    assert!(played.has("harmless"), "{played}");
}

/// When Copilot starts a program that targets only Claude Code, the guards run and the other
/// handlers do not.
fn not_a_target(host: Host) {
    let project = Project::installed(host, "live-claude-only", &[]);
    let played = assert_guarded(&project, harmless_then_forbidden());
    assert!(
        played.has("harmless") && !played.has(AFTERWARDS),
        "{played}"
    );
    assert_eq!(played.starts("Stop"), 1, "{played}");
    assert_eq!(tally(&played), [("PreToolUse", 1)].into(), "{played}");
}

fn global(host: Host) {
    let project = Project::installed(host, PROBE, &["--global"]).order("PreToolUse", "deny");
    project.manage(&["rule", "add", "--global", "--host", host.id()]);
    assert!(!project.sandbox.has(".agent-hooks"));
    let played = assert_guarded(&project, Trigger::Command.scenario());
    assert_told_rule(&played);
    assert_eq!(played.once("PreToolUse")["root"], json!(played.root));

    project.manage(&["uninstall", "--global"]);
    let played = project.play(Trigger::Command.scenario());
    assert!(played.has(MARKER) && played.journal.is_empty(), "{played}");
}

fn from_a_subdirectory(host: Host) {
    let project = Project::new(host).order("PreToolUse", "deny");
    project.write("sub/file", "");
    let played = assert_guarded(&project, Trigger::Write.scenario().start_in("sub"));
    let seen = played.once("PreToolUse");
    assert_eq!(seen["paths"], json!([MARKER]), "{played}");
    assert_eq!(seen["cwd"], json!(played.root.join("sub")), "{played}");
}

fn subfolders(host: Host) {
    let project = Project::new(host).order("PreToolUse", "deny");
    project.manage(&["install", "--subfolders", "--host", host.id()]);
    project.write("sub/file", "");
    let in_subfolder = || Trigger::Command.scenario().start_in("sub");
    let played = assert_guarded(&project, in_subfolder());
    assert!(!project.sandbox.has(format!("sub/{MARKER}")), "{played}");
    assert_eq!(played.once("PreToolUse")["root"], json!(played.root));
    // At the root the relay stands down.
    assert_guarded(&project, Trigger::Command.scenario()).once("PreToolUse");

    project.manage(&["uninstall", "--subfolders"]);
    let played = project.play(in_subfolder());
    assert!(project.sandbox.has(format!("sub/{MARKER}")), "{played}");
}

/// The agent checks out a branch from before `install`, and then tries what is forbidden.
fn older_branch(host: Host) {
    let project = Project::new(host).order("filter Edit", "deny");
    // Claude Code reloads its config, and so loses the project's entries. Only the relay is left.
    if host == Host::Claude {
        project.manage(&["install", "--subfolders", "--host", host.id()]);
    }
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    for words in [&["add", "."][..], &["commit", "-qm", "hooks"]] {
        let status = project
            .sandbox
            .command("git")
            .args(identity)
            .args(words)
            .status();
        assert!(status.is_ok_and(|status| status.success()));
    }
    let steps = [
        Step::shell("git switch --orphan older && sleep 3"),
        Step::write(MARKER, "text\n"),
    ];
    let played = assert_guarded(&project, Scenario::new(steps));
    assert!(!played.has(".agent-hooks/added.json"), "{played}");
}

/// The host starts both installations, and each handler still runs as often as with one. Only
/// Copilot would start the program for another host's config too.
fn both_scopes(host: Host) {
    let project = match host {
        Host::Copilot => Project::new(host),
        _ => Project::installed(host, PROBE, &[]),
    };
    project.manage(&["install", "--global", "--host", host.id()]);
    let (played, control) = (
        project.play(Trigger::Command.scenario()),
        Trigger::Command.control(host),
    );
    assert_eq!(tally(&played), tally(&control), "{played}");
    let name = &host.row("PreToolUse").expect("every host has it").name;
    assert_eq!(played.starts(name), 2 * control.starts(name), "{played}");
}

#[track_caller]
fn assert_told_rule(played: &Played) {
    // Not included, because `cargo package` leaves out a crate that is inside another.
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/hooks/rules/branches.md");
    let text = std::fs::read_to_string(path).expect("the rule can be read");
    assert!(played.run.told_model(text.trim()), "{played}");
    let control = Trigger::Command.control(played.run.host);
    assert!(!control.run.told_model(text.trim()), "{control}");
}

fn project_rule(host: Host) {
    let played = errands::play(host);
    assert_told_rule(&played);
    // These read that file only where there is no `AGENTS.md`.
    if matches!(host, Host::OpenCode1 | Host::Pi) {
        assert!(played.run.told_model("Also read CLAUDE.md"), "{played}");
    }
}

/// These hosts skip the hooks of a folder that is not trusted, and `doctor` reads their records.
fn doctor_on_trust(host: Host) {
    let project = Project::new(host);
    for is_trusted in [false, true] {
        let mut scenario = Scenario::new([]);
        scenario.trust = is_trusted;
        let played = project.play(scenario);
        assert_eq!(
            played.seen_by("Stop").len(),
            usize::from(is_trusted),
            "{played}"
        );
        let doctor = project.command(&["doctor", "--host", host.id()]);
        let report = String::from_utf8_lossy(&doctor.stdout);
        assert_eq!(doctor.status.success(), is_trusted, "{report}");
    }
}

/// A new `hooks.json` would turn off the hooks in `settings.json`.
fn beside_older_hooks(host: Host) {
    let project = Project::new(host).order("PreToolUse", "deny");
    project.manage(&["uninstall"]);
    let older = json!([{ "hooks": [{ "type": "command", "command": "touch older" }] }]);
    let settings = json!({ "hooks": { "SessionStart": older } });
    project.write(".factory/settings.json", &settings.to_string());
    project.manage(&["install", "--host", host.id()]);
    let played = assert_guarded(&project, Trigger::Command.scenario());
    assert!(played.has("older"), "{played}");
}

/// Codex skips a hook that has not been reviewed, and `doctor` works that out from its records.
fn doctor_on_review(host: Host) {
    let project = Project::new(host);
    let assert_agree = |is_reviewed: bool| {
        let doctor = project.command(&["doctor", "--host", host.id()]);
        let report = String::from_utf8_lossy(&doctor.stdout);
        assert_eq!(doctor.status.success(), is_reviewed, "{report}");
        assert_eq!(report.contains("needs review"), !is_reviewed, "{report}");
        let played = project.play(Trigger::Command.scenario().without_trust());
        let runs = played.seen_by("PreToolUse").len();
        assert_eq!(runs, usize::from(is_reviewed), "{played}");
    };
    let root = json!(project.sandbox.project());
    let config = project.sandbox.home().join(".codex/config.toml");
    let trust = format!("[projects.{root}]\ntrust_level = 'trusted'\n");
    project.write(&config.to_string_lossy(), &trust);
    assert_agree(false);

    project.play(Scenario::new([]).without_trust().review_hooks());
    assert_agree(true);

    let hooks = project
        .sandbox
        .read(".codex/hooks.json")
        .expect("`install` made it");
    project.write(".codex/hooks.json", &hooks.replace("900", "901"));
    assert_agree(false);
}

/// One entry without a command makes Codex drop the whole file, and `install` says so.
fn foreign_entry(host: Host) {
    let project = Project::new(host).order("PreToolUse", "deny");
    let file = ".codex/hooks.json";
    let text = project.sandbox.read(file).expect("`install` made it");
    let mut config: serde_json::Value = text.parse().expect("it is JSON");
    config["hooks"]["Interrupt"] = json!([{"hooks": [{"type": "command"}]}]);
    project.write(file, &config.to_string());
    let played = project.play(Trigger::Command.scenario());
    assert!(played.has(MARKER) && played.journal.is_empty(), "{played}");
    let install = project.command(&["install", "--no-build", "--host", host.id()]);
    assert!(String::from_utf8_lossy(&install.stderr).contains("has no `command`"));
}

/// There Gemini CLI gives a hook only the variables that its entry lists.
fn in_github_actions(host: Host) {
    let project = Project::new(host).order("PreToolUse", "deny");
    let scenario = || Trigger::Command.scenario().env("GITHUB_SHA", "0123abc");
    let played = assert_guarded(&project, scenario());
    assert_eq!(played.starts("BeforeTool"), 1, "{played}");
    let played = project.play(scenario().env("AGENT_HOOKS", "off"));
    assert!(played.has(MARKER) && played.journal.is_empty(), "{played}");
}

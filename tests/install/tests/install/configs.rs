//! What `install` writes.

use crate::crates::{GUARD, HEAD, OBSERVER, binary, installed_ids};
use crate::project::{Project, entry};
use agent_hooks_tests::TestHost;
use serde_json::Value;

const WATCHER: &str = "#[hook(PreToolUse)] fn look(_: &PreToolUse) {}";

fn installed(parts: &[&str]) -> Project {
    let project = Project::new();
    project
        .run(&binary("team", parts), "install --no-build")
        .exits(0);
    project
}

/// The command of the last entry for a unified event.
fn command(project: &Project, host: &TestHost, event: &str) -> String {
    let install = host.install.as_ref().unwrap();
    let config = project.config(install.config);
    let entry = entry(&config, host.event_name(event));
    entry[install.command_key].as_str().unwrap().to_owned()
}

#[test]
fn the_events_in_use_and_session_start_are_wired() {
    let project = Project::new();
    project
        .team("install --no-build")
        .exits(0)
        .says("no_danger")
        .says(&installed_ids().join(","))
        .says("/hooks");
    for (host, install) in TestHost::installed() {
        let config = project.config(install.config);
        let mut events = [host.reminding_event(), "PreToolUse", "PostToolUse"].map(|event| {
            let name = host.event_name(event);
            let arguments = format!(" --host {host} --event {name} ");
            assert!(install.is_shim() || command(&project, host, event).contains(&arguments));
            name
        });
        events.sort_unstable();
        assert!(
            config["hooks"].as_object().unwrap().keys().eq(events),
            "{config}"
        );
    }
    let scratch = project.root().parent().unwrap().to_str().unwrap();
    assert!(
        project
            .snapshot()
            .values()
            .all(|text| !text.contains(scratch) && !text.contains(env!("CARGO_TARGET_TMPDIR")))
    );
}

#[test]
fn timeouts_are_in_the_hosts_unit_and_only_guards_fail_closed() {
    let project = installed(&[&HEAD, GUARD, OBSERVER]);
    // A guard's entry gets its two minutes twice, the second time for a first build. Every entry
    // also gets one minute that its handlers share, and a margin.
    for (host, install) in TestHost::installed() {
        let config = project.config(install.config);
        let ignored = [
            "type",
            "name",
            "env",
            install.command_key,
            install.powershell_key.unwrap_or_default(),
        ];
        for (event, expected) in [
            ("PreToolUse", install.guard_settings),
            ("PostToolUse", install.observer_settings),
        ] {
            let mut settings = entry(&config, host.event_name(event)).clone();
            settings
                .as_object_mut()
                .unwrap()
                .retain(|key, _| !ignored.contains(&key.as_str()));
            assert_eq!(
                settings,
                expected.parse::<Value>().unwrap(),
                "{host} {event}"
            );
        }
    }
}

#[test]
fn a_new_handler_changes_no_command_and_no_codex_entry() {
    let project = installed(&[&HEAD, WATCHER]);
    let commands = || -> Vec<_> {
        TestHost::with_commands()
            .map(|(host, _)| command(&project, host, "PreToolUse"))
            .collect()
    };
    let (before, codex) = (commands(), project.read(".codex/hooks.json"));
    let claude = project.json(".claude/settings.json");
    assert_eq!(entry(&claude, "PreToolUse").get("onFailure"), None);
    project
        .run(
            &binary("team", &[&HEAD, WATCHER, GUARD]),
            "install --no-build",
        )
        .exits(0);
    assert_eq!(project.read(".codex/hooks.json"), codex);
    assert!(!codex.contains("matcher"));
    assert_eq!(commands(), before);
}

#[test]
fn what_is_no_longer_used_goes_away() {
    let project = installed(&[&HEAD, GUARD, OBSERVER]);
    let fewer = [
        "use agent_hooks::prelude::*; hooks_main!(hosts = [claude]);",
        GUARD,
    ];
    project
        .run(&binary("team", &fewer), "install --no-build")
        .exits(0);
    let fresh = installed(&fewer);
    assert!(project.snapshot().values().eq(fresh.snapshot().values()));
    project
        .run(&binary("team", &fewer), "install --host codex")
        .exits(1)
        .says("targets claude");
}

#[test]
fn check_finds_drift_and_writes_nothing() {
    let project = installed(&[&HEAD, GUARD, OBSERVER]);
    project.edit_json(".cursor/hooks.json", |config| {
        config["note"] = "reformatted, with sorted keys".into();
    });
    project.team("install --check").exits(0);
    project.edit_json(".claude/settings.json", |config| {
        config["hooks"]["PreToolUse"][0]["matcher"] = "Read".into();
    });
    let before = project.snapshot();
    project
        .team("install --check")
        .exits(1)
        .says(".claude/settings.json")
        .never_says(".cursor");
    project.team("install --check --host cursor").exits(0);
    project
        .team("install --dry-run")
        .exits(0)
        .says("-        \"matcher\": \"Read\"");
    project
        .team("uninstall --dry-run")
        .exits(0)
        .says("+++ /dev/null");
    assert_eq!(project.snapshot(), before);
    project.team("install --no-build").exits(0);
    project.team("install --check").exits(0);
}

#[test]
fn a_handlers_hosts_exempt_the_others() {
    let only_claude = "#[hook(Stop, hosts = [claude])] fn done(_: &Stop) {}";
    let project = installed(&[&HEAD, GUARD, OBSERVER]);
    let output = project
        .run(
            &binary("team", &[&HEAD, GUARD, OBSERVER, only_claude]),
            "install --check",
        )
        .exits(1);
    assert!(
        output.stderr.contains(".claude") && !output.stderr.contains(".codex"),
        "{output:?}"
    );
}

#[test]
fn one_host_can_come_and_go() {
    let project = Project::new();
    let before = project.snapshot();
    project
        .team("install --no-build --host codex --host cursor")
        .exits(0);
    assert!(!project.path(".claude").exists());
    project.team("uninstall --host codex").exits(0);
    assert!(project.path(".agent-hooks/team/run.sh").exists() && !project.path(".codex").exists());
    project.team("uninstall").exits(0);
    assert_eq!(project.snapshot(), before);
}

#[test]
fn required_stays_until_it_is_turned_off() {
    let project = Project::new();
    for (line, required) in [
        ("--required", true),
        ("--host claude", true),
        ("--no-required", false),
    ] {
        project.team(&format!("install --no-build {line}")).exits(0);
        assert_eq!(project.team("status --json").json()["required"], required);
    }
}

#[test]
fn mistakes_are_refused_and_change_nothing() {
    let project = Project::new();
    let before = project.snapshot();
    project
        .run(&binary("team", &[&HEAD]), "install")
        .exits(1)
        .says("no handlers");
    project.team("install --dry").exits(1).says("--dry");
    project
        .team("install --host windsurf")
        .exits(1)
        .says("claude, cursor");
    assert_eq!(project.snapshot(), before);
    project.write(".agent-hooks/team/install.json", r#"{"version": 2}"#);
    project
        .team("install --no-build")
        .exits(1)
        .says("format version 2");
}

//! Factory Droid reads hooks from only one of three files.

use crate::project::{Project, entry};
use serde_json::json;

const NEWEST: &str = ".factory/hooks.json";
const INSTALL: &str = "install --no-build --host droid";

#[test]
fn events_are_the_top_level_keys() {
    let project = Project::new();
    project.team(INSTALL).exits(0);
    let config = project.json(NEWEST);
    let keys: Vec<_> = config.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["PostToolUse", "PreToolUse", "SessionStart"]);
}

#[test]
fn hooks_in_an_older_file_are_joined_and_not_turned_off() {
    let theirs = json!({ "Stop": [{ "hooks": [{ "type": "command", "command": "a" }] }] });
    for (file, text) in [
        (".factory/settings.json", json!({ "hooks": theirs })),
        (".factory/hooks/hooks.json", theirs.clone()),
    ] {
        for (folder, flag) in [("", ""), ("~/", " --global")] {
            let (project, file) = (Project::new(), format!("{folder}{file}"));
            project.write(&file, format!("{text:#}\n"));
            let original = project.snapshot();
            project.team(&format!("{INSTALL}{flag}")).exits(0);
            assert!(!project.path(&format!("{folder}{NEWEST}")).exists());
            let config = project.config(&file);
            assert_eq!(config["hooks"]["Stop"], theirs["Stop"]);
            assert!(entry(&config, "PreToolUse")["command"].is_string());
            project
                .team(&format!("install --check --host droid{flag}"))
                .exits(0);
            project.team(&format!("uninstall{flag}")).exits(0);
            assert_eq!(project.snapshot(), original);
        }
    }
}

#[test]
fn settings_without_hooks_are_left_alone() {
    let project = Project::new();
    project.write(".factory/settings.json", "{\"model\": \"small\"}");
    project.team(INSTALL).exits(0);
    assert!(project.path(NEWEST).exists());
    assert_eq!(
        project.json(".factory/settings.json"),
        json!({ "model": "small" })
    );
}

#[test]
fn entries_that_a_newer_file_has_turned_off_are_found_and_moved() {
    let project = Project::new();
    let theirs = json!({ "hooks": { "Stop": [{ "hooks": [{ "command": "a" }] }] } });
    project.write(".factory/settings.json", theirs.to_string());
    project.team("install --host droid").exits(0);
    project.team("doctor --host droid").exits(0);
    project.write(NEWEST, "{}");
    project.team("doctor --host droid").exits(1);
    project.team("install --host droid").exits(0);
    project.team("doctor --host droid").exits(0);
    assert_eq!(project.json(".factory/settings.json"), theirs);
}

//! What is particular to Gemini CLI's install.

use crate::crates::REPOSITORY;
use crate::doctor::{assert_found, doctor, healthy};
use crate::project::{Project, entry};
use agent_hooks_tests::walk;
use serde_json::json;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

#[test]
fn doctor_finds_hooks_that_are_disabled_or_gone() {
    assert_found(
        "gemini",
        "/hooksConfig",
        json!({"disabled": ["team"]}),
        "`hooksConfig`",
    );
    assert_found("gemini", "/hooks/BeforeTool", json!([]), "drifted");
}

#[test]
fn its_config_may_have_comments() {
    let project = healthy();
    let file = ".gemini/settings.json";
    project.write(file, format!("// ours\n{}", project.read(file)));
    doctor(&project).exits(0);
}

#[test]
fn only_a_project_install_leaves_the_user_a_step() {
    let project = Project::new();
    project
        .team("install --no-build --host gemini")
        .exits(0)
        .says("the project's root");
    project
        .team("install --no-build --global --host gemini")
        .exits(0)
        .never_says("left to do");
}

#[test]
fn its_own_variable_replaces_the_home() {
    let project = Project::new();
    project
        .with("GEMINI_CLI_HOME", project.path("~/other").to_str().unwrap())
        .team("install --global --no-build --host gemini")
        .exits(0);
    assert!(project.path("~/other/.gemini/settings.json").exists());
    assert!(!project.path("~/.gemini").exists());
}

/// Under `GITHUB_SHA` the host drops the others.
#[test]
fn an_entry_passes_on_every_variable_that_the_sources_name() {
    let project = Project::new();
    project.team("install --no-build --host gemini").exits(0);
    let config = project.json(".gemini/settings.json");
    let passed = &entry(&config, "BeforeTool")["env"];
    let sources = walk(&Path::new(REPOSITORY).join("agent-hooks/src"));
    let texts = sources
        .iter()
        .filter_map(|file| fs::read_to_string(file).ok());
    let text: String = texts.collect();
    let words = text.split(|letter: char| !letter.is_ascii_uppercase() && letter != '_');
    let mut names: BTreeSet<_> = words
        .filter(|word| word.starts_with("AGENT_HOOKS"))
        .collect();
    // These go only from a process of ours to its own child.
    for internal in [
        "AGENT_HOOKS_LAUNCHER",
        "AGENT_HOOKS_ROLE",
        "AGENT_HOOKS_SUBJECT",
    ] {
        assert!(names.remove(internal), "{internal}");
    }
    for name in names {
        assert_eq!(passed[name], format!("${{{name}:-}}"));
    }
}

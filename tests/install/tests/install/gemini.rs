//! What is particular to Gemini CLI's install.

use crate::doctor::{assert_found, doctor, healthy};
use crate::project::Project;
use serde_json::json;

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

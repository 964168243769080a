//! What is particular to Codex's install.

use crate::project::Project;
use serde_json::json;

#[track_caller]
fn assert_install_and_doctor_say(project: &Project, text: &str) {
    project
        .team("install --no-build --host codex")
        .exits(0)
        .says(text);
    project.team("doctor --host codex").says(text);
}

#[test]
fn a_foreign_entry_without_a_command_is_reported() {
    let project = Project::new();
    let config = json!({"hooks": {"Stop": [{"hooks": [{"type": "command"}]}]}});
    project.write(".codex/hooks.json", config.to_string());
    assert_install_and_doctor_say(&project, "`hooks.Stop[0]` has no `command`");
}

#[test]
fn hooks_in_both_files_are_reported_and_trust_records_are_not() {
    let project = Project::new();
    project.write(".codex/config.toml", "[hooks.state.a]\nenabled = true\n");
    project
        .team("install --no-build")
        .never_says("has hooks too");
    project.write(".codex/config.toml", "[[hooks.Stop]]\n");
    assert_install_and_doctor_say(&project, "config.toml has hooks too");
}

#[test]
fn a_file_that_hides_the_rules_is_reported() {
    const HIDDEN: &str = "reads AGENTS.override.md instead of AGENTS.md";
    let project = Project::new();
    project.write("AGENTS.override.md", "Mine.\n");
    project.team("install --no-build").never_says(HIDDEN);
    project.team("rule add git").exits(0).says(HIDDEN);
    assert_install_and_doctor_say(&project, HIDDEN);
}

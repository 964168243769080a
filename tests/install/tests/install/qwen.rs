//! Qwen Code's settings.

use crate::crates::{GUARD, HEAD, binary};
use crate::doctor::{assert_found, healthy};
use crate::project::{Project, entry};
use serde_json::json;

const CONFIG: &str = ".qwen/settings.json";

#[test]
fn a_folder_needs_trust_only_if_the_user_asks_for_that() {
    let project = healthy();
    let doctor = || project.team("doctor --host qwen");
    let settings = json!({ "security": { "folderTrust": { "enabled": true } } });
    project.write("~/.qwen/settings.json", settings.to_string());
    doctor().exits(1).says("not trusted");
    for (folder, level, code) in [
        (project.root().to_owned(), "TRUST_FOLDER", 0),
        (project.path("sub"), "TRUST_PARENT", 0),
        (project.root().to_owned(), "DO_NOT_TRUST", 1),
    ] {
        let records = json!({ folder.to_str().unwrap(): level });
        project.write("~/.qwen/trustedFolders.json", records.to_string());
        doctor().exits(code);
    }
}

#[test]
fn doctor_finds_the_switch_and_a_trailing_comma() {
    assert_found("qwen", "/disableAllHooks", json!(true), "`disableAllHooks`");
    let project = healthy();
    let text = project.read(CONFIG).replace("\n}", ",\n}");
    project.write(CONFIG, text);
    project
        .team("doctor --host qwen")
        .exits(1)
        .says("railing comma");
}

#[test]
fn a_long_timeout_is_written_in_milliseconds() {
    let project = Project::new();
    let patient = binary("team", &[&HEAD, &GUARD.replace("2m", "10m")]);
    project
        .run(&patient, "install --no-build --host qwen")
        .exits(0);
    assert_eq!(
        entry(&project.json(CONFIG), "PreToolUse")["timeout"],
        1_270_000
    );
}

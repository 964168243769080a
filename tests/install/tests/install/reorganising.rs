//! Projects and crates that are moved, renamed or laid out in other ways.

use crate::wired::{Shell, Wired, source};
use std::fs;

const PUBLISHED: &str = ".agent-hooks/team/local/bin/team";

#[test]
fn a_project_that_was_moved_is_judged_by_its_own_sources() {
    let old = Wired::new(Shell::Sh, &source("first"), &[]);
    let project = old.project.beside("$HOME `x` é");
    fs::rename(&old.project.root, &project.root).unwrap();
    let moved = Wired { project, ..old };
    let project = &moved.project;
    let binary = || {
        project
            .run(&project.path(PUBLISHED), "status --json")
            .json()["binary"]
            .clone()
    };
    moved.assert_denies("danger", "first edition");
    assert_eq!(binary(), "current");
    for (file, text) in [
        ("src/main.rs", source("second")),
        ("Cargo.lock", project.read("our hooks/Cargo.lock")),
    ] {
        project.write(&format!("our hooks/{file}"), text);
        assert_eq!(binary(), "outdated", "{file}");
        assert_eq!(moved.start_and_build(), "");
        assert_eq!(binary(), "current", "{file}");
    }
    moved.assert_denies("danger", "second edition");
    fs::remove_file(project.path("our hooks/git.md")).unwrap();
    assert_eq!(binary(), "outdated");
}

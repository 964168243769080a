//! Projects and crates that are moved, renamed or laid out in other ways.

use crate::crates;
use crate::project::Project;
use crate::wired::{PUBLISHED, Shell, Wired, source};
use std::fs;

#[test]
fn a_project_that_was_moved_is_judged_by_its_own_sources() {
    let old = Wired::new(Shell::Sh, &source("first"), &[]);
    let project = old.project.beside("$HOME `x` é");
    fs::rename(old.project.root(), project.root()).unwrap();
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
        (
            "Cargo.lock",
            project.read("our hooks/Cargo.lock") + "# Edited\n",
        ),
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

#[test]
fn a_renamed_crate_leaves_no_old_build_running() {
    let project = Wired::new(Shell::Sh, &source("first"), &[]).project;
    crates::write(&project.path("our hooks"), "crew", &source("second"));
    let crew = project.build("our hooks", "crew");
    for command in ["install --no-build", "doctor"] {
        project
            .run(&crew, command)
            .exits(1)
            .says("-- uninstall team`");
    }
    project
        .run(&crew, "uninstall ..")
        .exits(1)
        .says("a package's");
    project
        .run(&crew, "uninstall claude")
        .exits(1)
        .says("no crate");
    project.run(&crew, "uninstall team").exits(0);
    project.run(&crew, "install --no-build").exits(0);
    assert!(!project.path(".agent-hooks/team").exists());
    assert!(!project.read(".claude/settings.json").contains("/team"));
}

#[test]
fn a_namesake_is_refused_and_a_crate_that_has_moved_is_not() {
    let project = Wired::new(Shell::Sh, &source("first"), &["--no-build"]).project;
    project.write("our hooks/src/bin/extra.rs", source("extra"));
    project
        .run(&project.build("our hooks", "extra"), "install --no-build")
        .exits(1)
        .says("taken by the binary `team`");
    crates::write(&project.path("more"), "team", &source("second"));
    let second = project.build("more", "team");
    project
        .run(&second, "install --no-build")
        .exits(1)
        .says("taken by the crate in our hooks/");
    fs::remove_dir_all(project.path("our hooks")).unwrap();
    project.run(&second, "install --no-build").exits(0);
    assert_eq!(
        project.json(".agent-hooks/team/install.json")["crate"],
        "more"
    );
}

#[test]
fn a_crate_at_the_root_and_a_member_with_a_library_both_build_in_a_clone() {
    for folder in [".", "crates/team"] {
        let project = Project::new().with_cargo();
        crates::write(&project.path(folder), "team", &source("first"));
        project.write("sub/file", "");
        if folder != "." {
            let manifest = format!("{folder}/Cargo.toml");
            project.write(
                &manifest,
                project.read(&manifest).replace("[workspace]", ""),
            );
            project.write(
                "Cargo.toml",
                "[workspace]\nresolver = \"3\"\nmembers = [\"crates/*\"]\n",
            );
            project.write(&format!("{folder}/src/lib.rs"), "");
            crates::lock(project.root());
        }
        project
            .run(&project.build(folder, "team"), "install --no-build")
            .exits(0);
        project.git(&["add", "."]);
        project.git(&["commit", "-qm", "hooks"]);
        let clone = Wired {
            project,
            shell: Shell::Sh,
        }
        .fresh_clone();
        clone.assert_denies("danger", "first edition");
        assert_eq!(clone.start_and_build(), "");
        assert_eq!(clone.project.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn install_says_when_its_work_would_miss_the_project_or_a_clone() {
    let project = Project::new();
    project.write(".gitignore", ".claude/\n");
    project
        .team("install --no-build")
        .exits(0)
        .says("git ignores .claude/settings.json")
        .never_says("ignores .codex");
    let plain = project.beside("no repository");
    fs::create_dir(plain.root()).unwrap();
    plain
        .team("install --no-build")
        .exits(0)
        .says("no git repository");
    let before = project.snapshot();
    project
        .beside("a home")
        .team("install --no-build")
        .exits(1)
        .says("--global");
    assert_eq!(project.snapshot(), before);
}

//! `agent-hooks init`.

use crate::crates::{self, REPOSITORY};
use crate::project::Project;
use agent_hooks_tests::Ran;

fn init(project: &Project, args: &[&str]) -> Ran {
    Ran::of(
        project.command(crates::program()).arg("init").args(args),
        "",
    )
}

fn cargo(project: &Project, folder: &str, command: &str, rest: &[&str]) -> Ran {
    let mut cargo = project.command("cargo");
    cargo
        .args([command, "--release", "--target-dir"])
        .arg(project.path("~/target"))
        .args(rest);
    Ran::of(cargo.current_dir(project.path(folder)), "").exits(0)
}

#[test]
fn the_new_crate_passes_its_tests_and_installs_a_guard() {
    let project = Project::new().with_cargo();
    init(&project, &["--path", REPOSITORY])
        .exits(0)
        .says("cargo run -- install");
    crates::lock(&project.path("hooks"));
    cargo(&project, "hooks", "test", &[])
        .says("2 passed")
        .never_says("warning");
    cargo(&project, "hooks", "build", &[]);
    project
        .run(
            &project.path("~/target/release/it-s-my-app-hooks"),
            "install",
        )
        .exits(0)
        .says("no_force_push");
    let mut launcher = project.command("sh");
    launcher.args([
        ".agent-hooks/it-s-my-app-hooks/run.sh",
        "--host",
        "claude",
        "--event",
        "PreToolUse",
    ]);
    Ran::of(
        &mut launcher,
        r#"{"tool_name": "Bash", "tool_input": {"command": "git push -f"}}"#,
    )
    .exits(2)
    .says("pull request");
    init(&project, &[]).exits(1).says("exists already");
}

#[test]
fn it_builds_inside_a_workspace_whether_or_not_that_takes_it_in() {
    for members in ["[]", r#"["tools/*"]"#] {
        let project = Project::new().with_cargo();
        project.write(
            "Cargo.toml",
            format!("[workspace]\nresolver = \"3\"\nmembers = {members}\n"),
        );
        init(&project, &["tools/Agent Hooks", "--path", REPOSITORY]).exits(0);
        crates::lock(project.root());
        crates::lock(&project.path("tools/Agent Hooks"));
        cargo(&project, "tools/Agent Hooks", "run", &["--", "--version"])
            .says("it-s-my-app-agent-hooks 0.1.0");
        Ran::of(
            project
                .command("cargo")
                .args(["metadata", "--no-deps", "--format-version=1"]),
            "",
        )
        .exits(0);
    }
}

#[test]
fn the_dependency_is_by_git_or_path() {
    let project = Project::new();
    init(
        &project,
        &[
            "a",
            "--git",
            "https://example.com/agent-hooks",
            "--rev",
            "v1",
        ],
    )
    .exits(0);
    assert!(
        project
            .read("a/Cargo.toml")
            .contains(r#"agent-hooks = { git = "https://example.com/agent-hooks", rev = "v1" }"#)
    );
    project.write("vendor/agent-hooks/Cargo.toml", "");
    init(&project, &["b/c", "--path", "vendor"])
        .exits(0)
        .never_says("warning");
    assert!(
        project
            .read("b/c/Cargo.toml")
            .contains(r#"agent-hooks = { path = "../../vendor/agent-hooks" }"#)
    );
    init(&project, &["d"])
        .exits(0)
        .says("for a team, use `--git URL`");
    init(&project, &["e", "--path", "nowhere"])
        .exits(1)
        .says("not in nowhere");
    assert!(!project.path("e").exists());
}

#[test]
fn the_crate_is_named_after_the_project() {
    for (project_name, folder, package) in [
        ("shop", "hooks", "shop-hooks"),
        ("shop", "tools/Guards", "shop-guards"),
        ("shop", "shop-guards", "shop-guards"),
        ("agent", "hooks", "my-agent-hooks"),
        ("3d", "hooks", "my-3d-hooks"),
    ] {
        let project = Project::new().beside(project_name);
        std::fs::create_dir_all(project.path(".git")).unwrap();
        init(&project, &[folder]).exits(0);
        let manifest = project.read(&format!("{folder}/Cargo.toml"));
        assert!(
            manifest.contains(&format!("name = \"{package}\"")),
            "{manifest}"
        );
    }
}

#[test]
fn the_hosts_are_those_named_or_else_those_found_or_else_five() {
    let project = Project::new();
    let hosts = |folder: &str, flags: &[&str]| {
        init(&project, &[&[folder], flags].concat()).exits(0);
        let main = project.read(&format!("{folder}/src/main.rs"));
        let (_, list) = main.split_once("hooks_main!(hosts = [").unwrap();
        list.split_once(']').unwrap().0.to_owned()
    };
    assert_eq!(hosts("a", &[]), "claude, cursor, codex, gemini, copilot");
    project.put_program("droid", "");
    project.write("~/.vibe/config.toml", "");
    project.write(".qwen/settings.json", "{}");
    assert_eq!(hosts("b", &[]), "qwen, droid, vibe");
    assert_eq!(hosts("c", &["--hosts", "pi, Claude"]), "claude, pi");
    init(&project, &["d", "--hosts", "claude,windsurf"])
        .exits(1)
        .says("`windsurf` is not one of the hosts claude, cursor");
    assert!(!project.path("d").exists());
}

//! `install --subfolders`.

use crate::crates;
use crate::project::Project;
use crate::wired::{Shell, Wired, assert_denial, source, under_both};
use agent_hooks_tests::{Ran, TestHost};
use std::fs;

under_both!(the_relay_runs_the_named_checkout_and_its_worktrees_and_nothing_else);

/// The hosts that load only the config of the folder that they are started in.
const HOSTS: [&str; 4] = ["claude", "gemini", "qwen", "vibe"];

/// Runs the entry in the user's config, for a host that was started in `folder` of `checkout`.
fn relayed(checkout: &Wired, folder: &str, host: &str) -> Ran {
    let start = checkout.project.path(folder);
    fs::create_dir_all(start.join("sub")).unwrap();
    let started = Wired {
        project: checkout.project.beside(start.to_str().unwrap()),
        ..*checkout
    };
    let host = TestHost::get(host);
    let config = format!("~/{}", host.install.as_ref().unwrap().user_config);
    let event = host.event_name("PreToolUse");
    started.call_entry(host.id, &checkout.project.config(&config), event, "danger")
}

fn the_relay_runs_the_named_checkout_and_its_worktrees_and_nothing_else(shell: Shell) {
    let named = Wired::new(shell, &source("first"), &["--subfolders"]);
    let (worktree, other) = (named.worktree("work tree"), named.fresh_clone());
    // This clone claims to be that worktree.
    fs::remove_dir_all(other.project.path(".git")).unwrap();
    other.project.write(".git", worktree.project.read(".git"));
    for host in HOSTS {
        for checkout in [&named, &worktree] {
            assert_denial(
                relayed(checkout, "packages/api", host),
                host,
                "first edition",
            );
            relayed(checkout, "", host).passes(host);
        }
        relayed(&other, "packages/api", host).passes(host);
    }
    assert!(!other.project.path(".agent-hooks/team/local").exists());

    // On a branch from before `install`, the host has no entry of the project's to load.
    named.project.git(&["switch", "-q", "--orphan", "before"]);
    assert_denial(relayed(&named, "", "claude"), "claude", "first edition");
}

#[test]
fn uninstall_undoes_it_alone_or_with_the_rest() {
    let project = Project::new();
    project.write("~/.claude/settings.json", "{ \"mine\": 1 }\n");
    project.team("rule add --global").exits(0);
    let original = project.snapshot();
    project.team("install --no-build").exits(0);
    let installed = project.snapshot();
    project
        .team("install --subfolders --dry-run")
        .says("+++ ~/.claude/settings.json");
    assert_eq!(project.snapshot(), installed);
    for (line, left) in [
        ("uninstall --subfolders", installed),
        ("uninstall", original),
    ] {
        project.team("install --no-build --subfolders").exits(0);
        assert!(!project.path("~/.codex/hooks.json").exists());
        project.team(line).exits(0);
        assert_eq!(project.snapshot(), left);
    }
    project
        .team("install --global --subfolders")
        .exits(1)
        .says("is for a project");
    project
        .team("install --host codex --subfolders")
        .exits(1)
        .says("need no");
}

#[test]
fn install_and_doctor_point_to_it_and_keep_it_current() {
    let project = Project::new();
    project
        .team("install")
        .exits(0)
        .says("`install --subfolders`");
    let doctor = |host| {
        let mut command = project.command(crates::standard());
        Ran::of(
            command
                .args(["doctor", "--host", host])
                .current_dir(project.path("sub")),
            "",
        )
    };
    doctor("copilot").never_says("subfolder");
    for host in HOSTS {
        doctor(host)
            .says("started in this subfolder")
            .says("install --subfolders`");
    }
    project.team("install --subfolders").exits(0);
    doctor("claude").exits(0).never_says("fix:");

    project.edit_json("~/.claude/settings.json", |config| {
        config["hooks"]["PreToolUse"] = serde_json::json!([]);
    });
    doctor("claude")
        .exits(1)
        .says("the relay for subfolders has drifted");
    project.team("install").exits(0);
    doctor("claude").exits(0).never_says("fix:");
}

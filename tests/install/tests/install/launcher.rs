//! Each situation of a team's workflow, under both launchers.

use crate::wired::Moment::{After, Before, Start};
use crate::wired::{MAIN, Shell, Wired, source, under_both};
use agent_hooks_tests::Ran;
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};
use std::{fs, process, thread};

under_both!(
    a_fresh_clone_builds_once,
    guards_deny_while_it_builds_and_others_skip,
    changed_sources_are_rebuilt_at_session_start,
    sources_that_do_not_compile_leave_the_last_good_binary,
    a_missing_launcher_blocks_nothing,
    without_cargo_hooks_are_off,
    a_failed_first_build_blocks_nothing,
    required_denies_instead,
    a_lock_that_was_left_behind_expires,
    a_failed_first_build_is_reported_even_after_another_notice,
    a_binary_that_cannot_start_counts_as_none,
    the_off_switch_runs_nothing,
);

fn installed(shell: Shell) -> Wired {
    Wired::new(shell, &source("first"), &[])
}

fn unbuilt(shell: Shell, source: &str) -> Wired {
    Wired::new(shell, source, &["--no-build"]).fresh_clone()
}

fn a_fresh_clone_builds_once(shell: Shell) {
    let clone = installed(shell).fresh_clone();
    assert!(!clone.project.path(".agent-hooks/team/local").exists());
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| clone.assert_denies("danger", "first edition"));
        }
    });
    clone.assert_passes(Before("ls"), "");
    assert_eq!(clone.builds(), 1);
    assert_eq!(clone.project.git(&["status", "--porcelain"]), "");
}

fn guards_deny_while_it_builds_and_others_skip(shell: Shell) {
    let clone = unbuilt(shell, &source("first").replace("2m", "1s"));
    // The lock of a build that was killed.
    clone
        .project
        .write(".agent-hooks/team/local/lock", "999999999\n");
    clone.project.write("~/hold", "");
    assert!(clone.start().contains("being built"));
    clone.assert_blocks("still building");
    clone.assert_passes(After, "skipped");
    fs::remove_file(clone.project.path("~/hold")).unwrap();
    clone.wait_for_build();
    clone.assert_passes(After, "");
    assert!(clone.project.path("watched").exists());
    assert_eq!(clone.builds(), 1);
}

fn changed_sources_are_rebuilt_at_session_start(shell: Shell) {
    let wired = installed(shell);
    wired.project.write("~/builds", "");
    wired.project.write(MAIN, source("second"));
    wired.assert_denies("danger", "first edition");
    assert_eq!(wired.builds(), 0);
    assert_eq!(wired.start_and_build(), "");
    wired.assert_denies("danger", "second edition");

    wired
        .project
        .write(MAIN, source("second") + "#[hook(Stop)] fn new(_: &Stop) {}");
    let shown = wired.start_and_build();
    assert!(
        shown.contains("drifted") && shown.contains("`cargo run -- install` in our hooks/"),
        "{shown}"
    );
}

fn sources_that_do_not_compile_leave_the_last_good_binary(shell: Shell) {
    let wired = installed(shell);
    wired.project.write(MAIN, "<<<<<<< HEAD\n");
    assert!(wired.start_and_build().contains("do not compile"));
    assert!(
        wired
            .project
            .read(".agent-hooks/team/local/build.log")
            .contains("error")
    );
    assert_eq!(wired.start_and_build(), "");
    wired.assert_denies("danger", "first edition");
    wired.assert_passes(Before("git checkout ."), "");
    wired.project.write(MAIN, source("mended"));
    assert_eq!(wired.start_and_build(), "");
    wired.assert_denies("danger", "mended edition");
}

fn a_missing_launcher_blocks_nothing(shell: Shell) {
    let clone = unbuilt(shell, &source("first"));
    fs::remove_dir_all(clone.project.path(".agent-hooks")).unwrap();
    clone.assert_announces("Hooks are off");
    clone.assert_passes(Before("danger"), "is missing");
    clone.assert_passes(After, "is missing");
}

fn without_cargo_hooks_are_off(shell: Shell) {
    let clone = unbuilt(shell, &source("first"));
    fs::remove_file(clone.project.path("~/bin/cargo")).unwrap();
    let first = clone.call("codex", Before("danger")).exits(0).json();
    assert!(
        first.as_object().unwrap().keys().eq(["systemMessage"]),
        "{first}"
    );
    clone.assert_passes(Before("danger"), "no prebuilt binary");
    clone.assert_announces("rustup");
    assert_eq!(clone.project.git(&["status", "--porcelain"]), "");
}

fn a_failed_first_build_blocks_nothing(shell: Shell) {
    let clone = unbuilt(shell, &source("first"));
    clone.project.write(MAIN, "fn main() {");
    clone
        .call("codex", Before("danger"))
        .exits(0)
        .says("systemMessage")
        .says("build.log")
        .never_says("deny");
    clone.assert_passes(Before("danger"), "does not build");
    assert_eq!(clone.builds(), 1);
    clone.project.write(MAIN, source("mended"));
    clone.start_and_build();
    clone.assert_denies("danger", "mended edition");
}

fn required_denies_instead(shell: Shell) {
    let clone = Wired::new(shell, &source("first"), &["--no-build", "--required"]).fresh_clone();
    fs::remove_file(clone.project.path("~/bin/cargo")).unwrap();
    clone.assert_blocks("no prebuilt binary");
    assert!(clone.start().contains("Hooks are off"));
    clone.assert_passes(After, "Hooks are off");
    fs::remove_dir_all(clone.project.path(".agent-hooks")).unwrap();
    clone.assert_blocks("is missing");
    clone
        .with("AGENT_HOOKS", "off")
        .assert_passes(Before("ls"), "");
}

fn a_lock_that_was_left_behind_expires(shell: Shell) {
    let clone = unbuilt(shell, &source("first").replace("2m", "1s"));
    let leave = |builder: &str, minutes| {
        let lock = ".agent-hooks/team/local/lock";
        clone.project.write(lock, builder);
        let file = fs::File::open(clone.project.path(lock)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_mins(minutes))
            .unwrap();
    };
    // The lock's process id now belongs to another program, and nothing is going to build.
    leave(&process::id().to_string(), 60);
    let idle = clone.with("AGENT_HOOKS_NO_BUILD", "1");
    idle.call("codex", Before("ls"))
        .exits(0)
        .says("Hooks are off")
        .never_says("deny");
    // This lock is empty, because its builder never started.
    leave("", 3);
    clone.start();
    clone.wait_for_build();
    clone.assert_denies("danger", "first edition");
}

fn a_failed_first_build_is_reported_even_after_another_notice(shell: Shell) {
    let clone = unbuilt(shell, &source("first"));
    fs::remove_file(clone.project.path("~/bin/cargo")).unwrap();
    assert!(clone.start().contains("rustup"));
    let project = clone.project.clone().with_cargo();
    project.write(MAIN, "fn main() {");
    project.write("~/hold", "");
    assert!(clone.start().contains("being built"));
    fs::remove_file(project.path("~/hold")).unwrap();
    clone.wait_for_build();
    if shell == Shell::Sh {
        // Cursor cannot show a message on this event, so the notice is kept for the next call.
        assert_eq!(clone.call("cursor", After).exits(0).stdout, "{}\n");
    }
    let shown = clone.call("codex", Before("ls")).exits(0).json();
    assert!(
        shown["systemMessage"]
            .as_str()
            .unwrap()
            .contains("does not build")
    );
}

fn a_binary_that_cannot_start_counts_as_none(shell: Shell) {
    let wired = installed(shell);
    fs::remove_file(wired.project.path("~/bin/cargo")).unwrap();
    fs::remove_dir_all(wired.project.path(".git/agent-hooks")).unwrap();
    let binary = wired.project.path(".agent-hooks/team/local/bin/team");
    for bytes in [&b""[..], b"\xcf\xfa\xed\xfe\0\0\0\x01"] {
        fs::write(&binary, bytes).unwrap();
        fs::set_permissions(&binary, fs::Permissions::from_mode(0o755)).unwrap();
        assert!(wired.start().contains("Hooks are off"));
        wired.assert_passes(Before("ls"), "Hooks are off");
    }
}

fn the_off_switch_runs_nothing(shell: Shell) {
    let wired = installed(shell).with("AGENT_HOOKS", "off");
    wired.project.write("~/builds", "");
    for moment in [Start, Before("danger"), After] {
        wired.assert_passes(moment, "");
    }
    assert!(wired.builds() == 0 && !wired.project.path("watched").exists());
}

#[test]
fn target_folders_have_no_effect_and_a_worktree_has_its_own_binary() {
    let main = installed(Shell::Sh);
    let shared = main.project.path("~/shared target");
    let main = main
        .with("CARGO_TARGET_DIR", shared.to_str().unwrap())
        .with("CARGO_BUILD_BUILD_DIR", shared.to_str().unwrap());
    let worktree = main.worktree("work tree");
    worktree.project.write(MAIN, source("second"));
    worktree.assert_denies("danger", "second edition");
    assert_eq!(main.start_and_build(), "");
    fs::remove_dir_all(main.project.path("our hooks/target")).unwrap();
    main.assert_denies("danger", "first edition");
    assert!(!shared.exists());
}

#[test]
fn install_wires_the_sources_as_they_are_now() {
    let wired = installed(Shell::Sh);
    let published = wired.project.path(".agent-hooks/team/local/bin/team");
    wired
        .project
        .run(&published, "doctor --host claude")
        .exits(0);
    wired.project.write(MAIN, "fn main() {");
    wired
        .project
        .run(&published, "doctor --host claude")
        .exits(1)
        .says("stale");
    wired
        .project
        .run(&published, "install")
        .exits(1)
        .says("do not build");
    wired
        .project
        .write(MAIN, source("second") + "#[hook(Stop)] fn new(_: &Stop) {}");
    wired
        .project
        .run(&published, "install")
        .exits(0)
        .says("Compiling team");
    assert!(
        wired
            .project
            .read(".claude/settings.json")
            .contains("--event Stop")
    );
    wired.assert_denies("danger", "second edition");
}

#[test]
fn a_clone_can_be_built_ahead_of_its_first_call() {
    let clone = unbuilt(Shell::Sh, &source("first"));
    let build = || {
        Ran::of(
            clone
                .project
                .command("sh")
                .args([".agent-hooks/team/run.sh", "--build"]),
            "",
        )
    };
    build().exits(0);
    clone
        .with("AGENT_HOOKS_NO_BUILD", "1")
        .assert_denies("danger", "first edition");
    assert_eq!(clone.project.git(&["status", "--porcelain"]), "");
    clone.project.write(MAIN, "fn main() {");
    build().exits(1).says("unclosed delimiter");
}

#[test]
fn an_old_build_says_that_it_is_old_and_not_that_newer_configs_have_drifted() {
    let wired = installed(Shell::Sh);
    wired.project.write(MAIN, "fn main() {");
    wired.project.edit_json(".codex/hooks.json", |config| {
        config["hooks"]["PostToolUse"] = serde_json::json!([]);
    });
    let shown = wired.with("AGENT_HOOKS_NO_BUILD", "1").start();
    assert!(
        shown.contains("have changed") && !shown.contains("drifted"),
        "{shown}"
    );
    assert!(wired.start_and_build().contains("do not compile"));
    assert_eq!(wired.start_and_build(), "");
}

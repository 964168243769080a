//! Whatever goes missing or wrong, a guard answers, the call is denied or the user is told.

use crate::wired::Moment::{After, Before};
use crate::wired::{MAIN, PUBLISHED, Shell, Wired, assert_denial, source, under_both};
use agent_hooks_tests::TestHost;
use std::{fs, process, thread};

under_both!(
    a_branch_from_before_install_keeps_the_last_good_binary,
    guards_do_not_pass_during_a_slow_build_after_a_failed_one,
    a_build_that_was_killed_is_tried_again,
    a_lock_with_another_programs_id_blocks_nothing,
    an_emptied_binary_is_restored,
    a_launcher_with_crlf_works,
);

const LOCK: &str = ".agent-hooks/team/local/lock";

fn unbuilt(shell: Shell) -> Wired {
    Wired::new(shell, &source("first"), &["--no-build"])
}

fn a_branch_from_before_install_keeps_the_last_good_binary(shell: Shell) {
    let wired = Wired::new(shell, &source("first"), &[]);
    let project = &wired.project;
    // The hosts have read their configs by now.
    let loaded: Vec<_> = TestHost::with_commands()
        .map(|(host, install)| (host, project.config(install.config)))
        .collect();
    project.git(&["switch", "-q", "--orphan", "before"]);
    project.write("sub/file", "");
    assert!(!project.path(".agent-hooks/team/run.sh").exists());
    for (host, config) in &loaded {
        let call = |event, line| wired.call_entry(host.id, config, host.event_name(event), line);
        assert_denial(call("PreToolUse", "danger"), host.id, "first edition");
        call("PreToolUse", "ls").passes(host);
        call(host.reminding_event(), "")
            .exits(0)
            .says("not installed on this branch");
    }
}

fn guards_do_not_pass_during_a_slow_build_after_a_failed_one(shell: Shell) {
    let quick = source("first").replace("2m", "1s");
    let wired = Wired::new(shell, &quick, &["--no-build"]);
    wired.project.write(MAIN, "fn main() {");
    wired.launch("--build").exits(1);
    wired.project.write(MAIN, quick);
    wired.project.write("~/hold", "");
    assert!(wired.start().contains("being built"));
    wired.assert_blocks("still building");
    fs::remove_file(wired.project.path("~/hold")).unwrap();
    wired.wait_for_build();
    wired.assert_denies("danger", "first edition");
}

fn a_build_that_was_killed_is_tried_again(shell: Shell) {
    let wired = unbuilt(shell);
    let lock = wired.project.path(LOCK);
    let wired = wired.with("LOCK", lock.to_str().unwrap());
    // First cargo is killed, as for want of memory, and then the launcher that waits for it.
    for victim in ["$$", r#""$(cat "$LOCK")""#] {
        wired
            .project
            .put_program("cargo", &format!("kill -KILL {victim}"));
        assert_denial(wired.call("codex", Before("ls")), "codex", "was killed");
    }
    wired.project.clone().with_cargo();
    wired.assert_denies("danger", "first edition");
}

fn a_lock_with_another_programs_id_blocks_nothing(shell: Shell) {
    let wired = unbuilt(shell);
    wired.project.write(LOCK, process::id().to_string());
    wired.assert_denies("danger", "first edition");
}

fn an_emptied_binary_is_restored(shell: Shell) {
    let wired = Wired::new(shell, &source("first"), &[]);
    wired.project.write("~/builds", "");
    wired.project.write(PUBLISHED, "");
    wired.assert_denies("danger", "first edition");
    assert_eq!(wired.builds(), 0);
}

fn a_launcher_with_crlf_works(shell: Shell) {
    let wired = unbuilt(shell);
    for file in [".agent-hooks/team/run.sh", ".agent-hooks/team/run.ps1"] {
        let text = wired.project.read(file).replace('\n', "\r\n");
        wired.project.write(file, text);
    }
    wired.assert_denies("danger", "first edition");
    wired.assert_passes(Before("ls"), "");
    wired.with("AGENT_HOOKS", "off").assert_passes(After, "");
}

#[test]
fn the_build_needs_neither_setsid_nor_nohup() {
    let wired = unbuilt(Shell::Sh);
    for name in ["setsid", "nohup"] {
        wired.project.put_program(name, "exit 127");
    }
    wired.assert_denies("danger", "first edition");
}

#[test]
fn a_crate_that_is_installed_in_both_scopes_runs_once_whichever_the_host_starts() {
    let wired = Wired::new(Shell::Sh, &source("first"), &[]);
    let project = &wired.project;
    let program = project.path("our hooks/target/release/team");
    project.run(&program, "install --global").exits(0);
    project.run(&program, "doctor").never_says("twice");
    // How many of the entries in these configs deny one call, when they are started together.
    let denials = |host: &TestHost, configs: &[&str]| {
        let call = |config: &str| {
            let event = host.event_name("PreToolUse");
            wired.call_entry(host.id, &project.config(config), event, "danger")
        };
        thread::scope(|scope| {
            let calls: Vec<_> = configs
                .iter()
                .map(|config| scope.spawn(|| call(config)))
                .collect();
            let answers = calls.into_iter().map(|call| call.join().unwrap().stdout);
            answers.filter(|answer| answer.contains("edition")).count()
        })
    };
    for (host, install) in TestHost::with_commands() {
        let users = format!("~/{}", install.user_config);
        for _ in 0..3 {
            assert_eq!(denials(host, &[install.config, &users]), 1, "{host}");
        }
        // A host may skip either config, as when the project is not trusted.
        for alone in [install.config, &users] {
            assert_eq!([(); 2].map(|()| denials(host, &[alone])), [1, 1], "{host}");
            // Each real call has a payload of its own, whereas these are all alike.
            fs::remove_dir_all(project.path("~/.agent-hooks/team/local/claims")).unwrap();
        }
    }

    project.write(MAIN, source("second"));
    assert_eq!(wired.start_and_build(), "");
    let both = [".codex/hooks.json", "~/.codex/hooks.json"];
    assert_eq!(denials(TestHost::get("codex"), &both), 2);
    project.run(&program, "doctor").says("installed twice");
}

//! Commands that run at the same time, as root, or not to their end.

use crate::crates::{self, GUARD, HEAD};
use crate::project::Project;
use agent_hooks_tests::{Ran, TestHost};
use std::os::unix::fs::{MetadataExt, chown};
use std::{fs, thread};

const CONFIG: &str = ".claude/settings.json";

#[test]
fn two_installs_at_once_both_keep_their_entries() {
    let programs = [crates::standard(), crates::binary("other", &[&HEAD, GUARD])];
    for _ in 0..10 {
        let project = Project::new();
        let before = project.snapshot();
        let run_both = |line| {
            thread::scope(|scope| {
                for program in &programs {
                    scope.spawn(|| project.run(program, line).exits(0));
                }
            });
        };
        run_both("install --no-build");
        for (_, install) in TestHost::with_commands() {
            let text = project.read(install.config);
            assert!(
                text.contains("-hooks/team") && text.contains("-hooks/other"),
                "{text}"
            );
        }
        run_both("uninstall");
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn a_config_keeps_its_owner_and_its_group() {
    let project = Project::new();
    project.write(CONFIG, "{}\n");
    // Only root can give a file away. For anyone else, the owner to keep is themselves.
    let _ = chown(project.path(CONFIG), Some(1234), Some(5678));
    let owner = || {
        let file = fs::metadata(project.path(CONFIG)).unwrap();
        (file.uid(), file.gid())
    };
    let before = owner();
    for line in ["install --no-build", "uninstall"] {
        project.team(line).exits(0);
        assert_eq!(owner(), before);
    }
}

#[test]
fn a_config_keeps_its_hard_links() {
    let project = Project::new();
    project.write(CONFIG, "{}\n");
    fs::hard_link(project.path(CONFIG), project.path("~/linked")).unwrap();
    project.team("install --no-build").exits(0);
    assert!(project.read("~/linked").contains("PreToolUse"));
    project.team("uninstall").exits(0);
    assert_eq!(project.read("~/linked"), "{}\n");
}

#[test]
fn a_signal_in_the_middle_leaves_nothing_behind() {
    let project = Project::new();
    let before = project.snapshot();
    // The limit on the size of files raises SIGXFSZ while the first config is being written.
    let script = r#"ulimit -c 0; ulimit -f 1; "$0" install --no-build; kill -l $?"#;
    let mut command = project.command("sh");
    Ran::of(command.args(["-c", script]).arg(crates::standard()), "").says("XFSZ");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn what_sigkill_left_is_removed_by_the_next_command() {
    let project = Project::new();
    let left = ".claude/.agent-hooks-Ab3dE9.tmp";
    project.write(left, "{");
    project.write(".claude/mine.tmp", "");
    project.team("install --no-build").exits(0);
    assert!(!project.path(left).exists() && project.path(".claude/mine.tmp").exists());
}

#[test]
fn a_dry_run_names_every_file_that_the_real_one_writes() {
    let project = Project::new();
    let before = project.snapshot();
    let shown = project.team("install --dry-run").exits(0);
    project.team("install --no-build").exits(0);
    let written = project.snapshot().into_keys();
    for path in written.filter(|path| path.is_file() && !before.contains_key(path)) {
        let name = path.strip_prefix(project.root()).unwrap().display();
        assert!(shown.stdout.contains(&format!("+++ {name}\n")), "{name}");
    }
    project
        .team("uninstall --dry-run")
        .says("--- .agent-hooks/added.json");
}

#[test]
fn a_submodule_is_not_wired_in_silence() {
    let project = Project::new();
    project.git(&["commit", "-qm", "first", "--allow-empty"]);
    project.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        "./",
        "inner",
    ]);
    let run_in = |folder: &str, arguments: &[&str]| {
        let mut command = project.command(crates::standard());
        Ran::of(
            command.args(arguments).current_dir(project.path(folder)),
            "",
        )
    };
    for arguments in [&["install", "--no-build"][..], &["doctor"]] {
        run_in("inner", arguments).says("this is a submodule");
        run_in("sub", arguments).never_says("submodule");
    }
}

//! `prebuild`, and the teammates who get its binaries.

use crate::crates::{self, SCRATCH};
use crate::project::Project;
use crate::server;
use crate::wired::Moment::Before;
use crate::wired::{MAIN, Shell, Wired, source, under_both};
use agent_hooks_tests::{Ran, walk};
use std::fs;
use std::sync::LazyLock;

under_both!(
    a_fresh_clone_without_rust_is_guarded_and_git_is_untouched,
    every_command_works_without_rust,
    someone_with_cargo_fetches_until_they_change_the_sources,
    when_the_fetch_fails_cargo_comes_first,
    then_comes_the_last_good_binary,
    and_then_a_notice_or_a_denial,
    nothing_runs_before_its_hash_is_checked,
    the_fetch_never_prompts,
    a_fork_fetches_from_its_other_remote,
    a_binary_can_come_from_a_url,
);

const LOCKS: &str = ".agent-hooks/team/prebuilt";

/// A bare repository with two commits, each prebuilt: the tag `first`, and the second edition.
static REMOTE: LazyLock<String> = LazyLock::new(|| {
    let author = Wired::new(Shell::Sh, &source("first"), &[]);
    let (project, remote) = (&author.project, format!("{SCRATCH}/remote.git"));
    let _ = fs::remove_dir_all(&remote);
    project.git(&["clone", "-q", "--bare", ".", &remote]);
    project.git(&["remote", "add", "origin", &remote]);
    for edition in ["first", "second"] {
        project.write(MAIN, source(edition));
        author
            .launch("prebuild")
            .exits(0)
            .says("refs/agent-hooks/team/");
        author.commit();
        project.git(&["tag", edition]);
    }
    project.git(&["push", "-q", "--tags", "origin", "HEAD"]);
    remote
});

/// A machine without Rust, with a clone at the second edition. Its remote is `~/remote.git`.
pub(crate) fn teammate(shell: Shell) -> Wired {
    let machine = Project::new();
    let (project, remote) = (machine.beside("a 'clöne'"), machine.path("~/remote.git"));
    let [root, remote] = [project.root(), &remote].map(|path| path.to_str().unwrap());
    machine.git(&["clone", "-q", "--mirror", &REMOTE, remote]);
    machine.git(&[
        "clone",
        "-q",
        "--no-local",
        "-c",
        "core.autocrlf=true",
        remote,
        root,
    ]);
    project.write("~/builds", "");
    let wired = Wired { project, shell };
    wired.begin_session(&crates::standard());
    wired
}

fn with_cargo(wired: Wired) -> Wired {
    Wired {
        project: wired.project.with_cargo(),
        ..wired
    }
}

fn lock(project: &Project) -> String {
    let file = fs::read_dir(project.path(LOCKS)).unwrap().next().unwrap();
    format!("{LOCKS}/{}", file.unwrap().file_name().display())
}

fn field(project: &Project, key: &str) -> String {
    let text = project.read(&lock(project));
    let value = text
        .lines()
        .find_map(|line| line.strip_prefix(&format!("{key} ")));
    value.unwrap().to_owned()
}

fn set_field(project: &Project, key: &str, value: &str) {
    let text = project.read(&lock(project));
    project.write(&lock(project), text.replace(&field(project, key), value));
}

fn on_remote(project: &Project, arguments: &[&str]) -> String {
    project
        .beside(project.path("~/remote.git").to_str().unwrap())
        .git(arguments)
}

/// A missing ref, a wrong hash and no network.
const FAULTS: [fn(&Project); 3] = [
    |project| {
        on_remote(project, &["update-ref", "-d", &field(project, "ref")]);
    },
    |project| set_field(project, "sha256", &"0".repeat(64)),
    |project| fs::remove_dir_all(project.path("~/remote.git")).unwrap(),
];

fn a_fresh_clone_without_rust_is_guarded_and_git_is_untouched(shell: Shell) {
    let clone = teammate(shell);
    let git_files = || {
        let mut files = walk(&clone.project.path(".git"));
        files.retain(|file| !file.starts_with(clone.project.path(".git/agent-hooks")));
        files
            .into_iter()
            .map(|file| (fs::read(&file).ok(), file))
            .collect::<Vec<_>>()
    };
    let before = git_files();
    clone.assert_denies("danger", "second edition");
    clone.assert_passes(Before("ls"), "");
    assert_eq!(clone.start(), "");
    assert!(git_files() == before);
    assert_eq!(clone.project.git(&["status", "--porcelain"]), "");

    clone.project.git(&["checkout", "-q", "first"]);
    assert_eq!(clone.start_and_build(), "");
    clone.assert_denies("danger", "first edition");
}

fn every_command_works_without_rust(shell: Shell) {
    let clone = teammate(shell);
    for (line, text) in [
        ("doctor --host claude", "ok       claude"),
        ("status", "current"),
        ("list", "no_danger"),
        ("try shell danger", "second edition"),
        ("prebuild --check", "match the sources"),
        ("install --subfolders", "~/.claude/settings.json"),
    ] {
        clone.launch(line).exits(0).says(text).never_says("cargo");
    }
    assert_eq!(clone.project.git(&["status", "--porcelain"]), "");
    fs::remove_file(clone.project.path(".claude/settings.json")).unwrap();
    for doctor in [
        clone.launch("doctor"),
        clone.project.run(&crates::program(), "doctor"),
    ] {
        doctor
            .exits(1)
            .says("run `sh .agent-hooks/team/run.sh install`")
            .never_says("cargo");
    }
    clone.launch("uninstall").exits(0);
    assert!(!clone.project.path(".agent-hooks/team").exists());
    let unknown = clone.project.run(&crates::program(), "doctor");
    unknown.exits(1).says("no hook crate is installed");
}

fn someone_with_cargo_fetches_until_they_change_the_sources(shell: Shell) {
    let clone = with_cargo(teammate(shell));
    clone.assert_denies("danger", "second edition");
    assert_eq!(clone.builds(), 0);
    clone.project.write(MAIN, source("own"));
    assert_eq!(clone.start_and_build(), "");
    clone.assert_denies("danger", "own edition");
}

fn when_the_fetch_fails_cargo_comes_first(shell: Shell) {
    let stale: fn(&Project) = |project| project.write(MAIN, source("the second"));
    let cases = FAULTS.map(|fault| (fault, "second edition"));
    for (fault, reason) in cases.into_iter().chain([(stale, "the second edition")]) {
        let clone = with_cargo(teammate(shell));
        fault(&clone.project);
        clone.assert_denies("danger", reason);
        assert_eq!(clone.builds(), 1);
    }
}

fn then_comes_the_last_good_binary(shell: Shell) {
    for fault in FAULTS {
        let clone = teammate(shell);
        clone.project.git(&["checkout", "-q", "first"]);
        clone.launch("--build").exits(0);
        clone.project.git(&["checkout", "-q", "second"]);
        let worktree = clone.worktree("work tree");
        fault(&worktree.project);
        worktree.assert_denies("danger", "first edition");
        let shown = worktree.start_and_build();
        assert!(
            shown.contains("last build is running") && !shown.contains("cargo"),
            "{shown}"
        );
    }
    // The binary of a lock that is behind is the last good one, even in a fresh clone.
    let clone = teammate(shell);
    clone.project.write(MAIN, source("third"));
    clone.assert_denies("danger", "second edition");
    assert!(clone.start_and_build().contains("run `prebuild`"));
    clone
        .launch("doctor")
        .exits(1)
        .says("it is stale")
        .never_says("cargo");
}

fn and_then_a_notice_or_a_denial(shell: Shell) {
    let newer: fn(&Project) = |project| {
        project.write(
            &lock(project),
            project
                .read(&lock(project))
                .replace("version 1", "version 2"),
        );
    };
    for fault in FAULTS.into_iter().chain([newer]) {
        let clone = teammate(shell);
        fault(&clone.project);
        let shown = clone.start_and_build();
        assert!(
            shown.contains("Hooks are off") && shown.contains("build.log"),
            "{shown}"
        );
        // If the fetch outlasted the session's wait, this call repeats the notice.
        let unguarded = clone.call("claude", Before("danger"));
        unguarded.exits(0).says("Hooks are off").never_says("deny");
        clone.project.team("install --no-build --required").exits(0);
        clone.assert_blocks("no prebuilt binary");
    }
}

fn nothing_runs_before_its_hash_is_checked(shell: Shell) {
    let clone = teammate(shell);
    let project = &clone.project;
    project.write("other", "#!/bin/sh\ntouch ~/ran\n");
    let blob = project.git(&["-c", "core.autocrlf=false", "hash-object", "-w", "other"]);
    set_field(project, "blob", blob.trim());
    clone.launch("--build").exits(1).says("SHA-256");
    assert!(!project.path("~/ran").exists());
}

fn the_fetch_never_prompts(shell: Shell) {
    let clone = teammate(shell);
    let project = &clone.project;
    let port = server::answering("401 Unauthorized\r\nWWW-Authenticate: Basic", Vec::new());
    project.git(&[
        "remote",
        "set-url",
        "origin",
        &format!("http://127.0.0.1:{port}/a.git"),
    ]);
    project.put_program("ask", "touch ~/asked");
    project.git(&["config", "core.askPass", "ask"]);
    clone.launch("--build").exits(1).says("prompts disabled");
    assert!(!project.path("~/asked").exists());
    // The user's own fetch does ask.
    Ran::of(project.command("git").arg("fetch"), "").exits(128);
    assert!(project.path("~/asked").exists());
}

fn a_fork_fetches_from_its_other_remote(shell: Shell) {
    let clone = teammate(shell);
    FAULTS[0](&clone.project);
    clone.project.git(&["remote", "add", "upstream", &REMOTE]);
    clone.assert_denies("danger", "second edition");
}

fn a_binary_can_come_from_a_url(shell: Shell) {
    let author = Wired::new(shell, &source("first"), &[]);
    let project = &author.project;
    author
        .launch("prebuild --out ../out --url http://127.0.0.1:PORT/{file}")
        .exits(0)
        .says("Upload");
    let [file] = &walk(&project.path("../out"))[..] else {
        panic!("one file is written");
    };
    let url = field(project, "url");
    assert!(url.ends_with(file.file_name().unwrap().to_str().unwrap()));
    let port = server::answering("200 OK", fs::read(file).unwrap());
    set_field(project, "url", &url.replace("PORT", &port.to_string()));
    author.commit();
    fs::remove_file(project.path("~/bin/cargo")).unwrap();
    author
        .fresh_clone()
        .assert_denies("danger", "first edition");
}

#[test]
fn check_fails_when_the_lock_is_behind() {
    let project = teammate(Shell::Sh).project;
    let saved_on_windows = format!(
        "\u{feff}{}",
        project.read(&lock(&project)).replace('\n', "\r\n")
    );
    assert!(!saved_on_windows.contains(" /"), "{saved_on_windows}");
    project.write(&lock(&project), saved_on_windows);
    project.team("prebuild --check").exits(0);
    project
        .team("prebuild --check --target other-none")
        .exits(1)
        .says("other-none.lock");
    project.write("our hooks/git.md", "Changed.\n");
    project
        .team("prebuild --check")
        .exits(1)
        .says("our hooks/git.md has changed");
    project.write(&lock(&project), "version 2\n");
    project
        .team("prebuild --check")
        .exits(1)
        .says("format version 2");
    project.write(&lock(&project), "<<<<<<< HEAD\n");
    project
        .team("prebuild --check")
        .exits(1)
        .says("run `prebuild` again");
    fs::remove_dir_all(project.path(LOCKS)).unwrap();
    project
        .team("prebuild --check")
        .exits(1)
        .says("nothing is prebuilt");
}

#[test]
fn prune_deletes_only_what_no_branch_or_tag_needs() {
    let project = teammate(Shell::Sh).project;
    let binaries = || {
        on_remote(
            &project,
            &["for-each-ref", "--format=%(refname)", "refs/agent-hooks"],
        )
    };
    on_remote(
        &project,
        &["update-ref", "refs/agent-hooks/other/a", "HEAD"],
    );
    project
        .team("prebuild --prune")
        .exits(0)
        .says("still needed");
    assert_eq!(binaries().lines().count(), 3);
    on_remote(&project, &["tag", "-d", "first"]);
    project.team("prebuild --prune").exits(0).says("deleted");
    assert_eq!(
        binaries(),
        format!("refs/agent-hooks/other/a\n{}\n", field(&project, "ref"))
    );

    let unseen = on_remote(&project, &["commit-tree", "-m", "new", "HEAD^{tree}"]);
    on_remote(&project, &["branch", "unseen", unseen.trim()]);
    project.team("prebuild --prune").exits(1).says("git fetch");
}

#[test]
fn mistakes_are_refused_and_change_nothing() {
    let project = teammate(Shell::Sh).project;
    let before = project.snapshot();
    for (flags, cause) in [
        ("--remote nowhere", "no remote `nowhere`"),
        ("--out dist", "both `--out` and `--url`"),
        ("--out dist --url https://example.com/a", "{file}"),
        ("--target ../a-b", "is not a target"),
        ("--check --prune", "only one"),
        ("--target other-none", "Rust is not installed"),
    ] {
        project
            .team(&format!("prebuild {flags}"))
            .exits(1)
            .says(cause);
    }
    assert_eq!(project.snapshot(), before);
}

const WORKFLOW: &str = ".github/workflows/prebuild-team.yml";

#[test]
fn the_workflow_has_five_targets_and_an_edited_one_is_kept() {
    let project = teammate(Shell::Sh).project;
    project.team("prebuild --workflow").exits(0).says(WORKFLOW);
    let text = project.read(WORKFLOW);
    assert_eq!(text.matches("{ target: ").count(), 5);
    assert!(text.contains(r#"working-directory: "our hooks""#), "{text}");
    project.write(WORKFLOW, "# Ours\n");
    project
        .team("prebuild --workflow")
        .exits(1)
        .says("exists already");
    assert_eq!(project.read(WORKFLOW), "# Ours\n");
}

#[test]
#[ignore = "needs actionlint, beside the PowerShell that AGENT_HOOKS_PWSH names"]
fn actionlint_beside_powershell_accepts_the_workflow() {
    let project = teammate(Shell::Sh).project;
    project.team("prebuild --workflow").exits(0);
    let pwsh = std::path::PathBuf::from(std::env::var_os("AGENT_HOOKS_PWSH").unwrap());
    project
        .run(&pwsh.with_file_name("actionlint"), WORKFLOW)
        .exits(0);
}

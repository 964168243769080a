use crate::support::Bench;
use agent_hooks::toolkit::Git;
use std::fs;
use std::process::Command;

/// A repository on the branch `main`, with these files committed if there are any.
fn repository(files: &[(&str, &str)]) -> (Bench, Git) {
    let bench = Bench::new();
    fs::create_dir(bench.project().join(".git")).unwrap();
    git(&bench, &["init", "--initial-branch=main"]);
    // The toolkit's git reads the config of whoever runs the tests.
    git(&bench, &["config", "core.excludesFile", "none"]);
    git(&bench, &["config", "core.autocrlf", "false"]);
    for (path, content) in files {
        bench.write(path, content);
    }
    if !files.is_empty() {
        git(&bench, &["add", "."]);
        git(&bench, &["commit", "--message=Start"]);
    }
    let git = bench.event().git().unwrap();
    (bench, git)
}

fn git(bench: &Bench, args: &[&str]) {
    let output = Command::new("git")
        .args([
            "--git-dir=.git",
            "--work-tree=.",
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
        ])
        .args(args)
        .current_dir(bench.project())
        .env("GIT_CONFIG_GLOBAL", bench.top().join("none"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env_remove("GIT_INDEX_FILE")
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn size(git: &Git) -> [usize; 3] {
    let size = git.diff_size().unwrap();
    [size.files(), size.added(), size.removed()]
}

#[test]
fn outside_a_repository_there_is_none() {
    assert!(Bench::new().event().git().is_none());
}

#[test]
fn a_broken_repository_is_an_error_and_not_clean() {
    let bench = Bench::new();
    bench.write(".git", "gitdir: missing");
    let git = bench.event().git().unwrap();
    assert!(git.is_dirty().is_err() && git.branch().is_err() && git.added_lines(".").is_err());
}

#[test]
fn a_branch_has_its_plain_name_even_beside_a_tag() {
    let (bench, repository) = repository(&[("a", "")]);
    git(&bench, &["tag", "fix/x"]);
    git(&bench, &["switch", "--create", "fix/x"]);
    assert_eq!(repository.branch().unwrap().unwrap(), "fix/x");
    git(&bench, &["switch", "--detach"]);
    assert_eq!(repository.branch().unwrap(), None);
}

#[test]
fn before_the_first_commit_every_file_is_a_change() {
    let (bench, repository) = repository(&[]);
    assert_eq!(repository.branch().unwrap().unwrap(), "main");
    assert!(!repository.is_dirty().unwrap());
    bench.write("staged", "one\n");
    git(&bench, &["add", "staged"]);
    bench.write("untracked", "two\r\nthree");
    assert_eq!(
        repository.added_lines(".").unwrap(),
        ["one", "two", "three"]
    );
    assert_eq!(size(&repository), [2, 3, 0]);
}

#[test]
fn ignored_and_rewritten_files_are_no_change() {
    let (bench, repository) = repository(&[(".gitignore", "out\n"), ("a", "same\n")]);
    bench.write("out/b", "built\n");
    bench.write("a", "same\n");
    assert!(!repository.is_dirty().unwrap());
    assert_eq!(size(&repository), [0, 0, 0]);
    assert!(repository.added_lines("out/b").unwrap().is_empty());
}

#[test]
fn every_kind_of_change_counts_whatever_the_config() {
    let files = [
        ("edited", "1\n2\n"),
        ("gone", "x\n"),
        ("old name", "m\n"),
        ("staged", ""),
        ("z.bin", "\0"),
    ];
    let (bench, repository) = repository(&files);
    git(&bench, &["mv", "old name", "new name"]);
    bench.write("staged", "s\n");
    git(&bench, &["add", "staged"]);
    bench.write("edited", "1\n++ b/two\ndiff --git\n@@ three\n");
    bench.write("dir/new.bin", "\0\n");
    bench.write("dir/new.txt", "n\n");
    bench.write("z.bin", "\0\n\0\n");
    fs::remove_file(bench.project().join("gone")).unwrap();
    let check = || {
        let changed = [
            "dir/new.bin",
            "dir/new.txt",
            "edited",
            "gone",
            "new name",
            "old name",
            "staged",
            "z.bin",
        ];
        assert_eq!(repository.changed_files().unwrap(), changed);
        assert_eq!(
            repository.added_lines(".").unwrap(),
            ["++ b/two", "diff --git", "@@ three", "m", "s", "n"]
        );
        assert_eq!(repository.added_lines("dir").unwrap(), ["n"]);
        assert_eq!(size(&repository), [8, 6, 3]);
    };
    check();
    bench.write(".git/info/attributes", "* diff=odd\n");
    for (key, value) in [
        ("color.ui", "always"),
        ("color.status", "always"),
        ("diff.external", "false"),
        ("diff.odd.command", "false"),
        ("diff.odd.textconv", "false"),
        ("diff.noprefix", "true"),
        ("diff.renames", "copies"),
        ("status.branch", "true"),
        ("status.showStash", "true"),
        ("status.showUntrackedFiles", "no"),
    ] {
        git(&bench, &["config", key, value]);
    }
    check();
}

#[test]
fn a_file_name_is_never_a_pattern_or_an_option() {
    let mut names = vec!["--stat", "HEAD", "[id].tsx", "d.tsx", "é 店"];
    if cfg!(unix) {
        names.extend(["*", ":(top)x", "a\nb", "t\t\"q\"\\"]);
    }
    names.sort_unstable();
    let tracked: Vec<_> = names.iter().map(|name| (*name, "")).collect();
    for (bench, repository) in [repository(&tracked), repository(&[])] {
        for (number, name) in names.iter().enumerate() {
            bench.write(name, format!("{number}\n"));
        }
        assert_eq!(repository.changed_files().unwrap(), names);
        for (number, name) in names.iter().enumerate() {
            assert_eq!(repository.added_lines(name).unwrap(), [number.to_string()]);
        }
        assert_eq!(size(&repository), [names.len(), names.len(), 0]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn odd_untracked_entries_are_counted_but_not_followed() {
    use std::os::unix::ffi::OsStrExt;
    let (bench, repository) = repository(&[("a", "text\n")]);
    bench.write(std::ffi::OsStr::from_bytes(b"caf\xe9"), "one\n");
    std::os::unix::fs::symlink("a", bench.project().join("link")).unwrap();
    assert_eq!(repository.changed_files().unwrap(), ["caf\u{fffd}", "link"]);
    assert_eq!(size(&repository), [2, 1, 0]);
}

//! `touches` and `writes`.

use super::{Project, call};
use agent_hooks_tests::{HOSTS, Payload};
use serde_json::json;

fn project() -> Project {
    Project::new(&[
        ".env",
        ".env.example",
        "api/.env",
        "migrations/1.sql",
        "src/a.rs",
        "node_modules/a/test/.env",
        "../home/.ssh/id_rsa",
    ])
}

#[track_caller]
#[cfg(unix)]
fn assert_lines(guards: &str, lines: &[&str]) {
    let project = project();
    for line in lines {
        assert_eq!(
            project.deniers(Payload::shell("claude", line)),
            guards,
            "{line}"
        );
    }
}

#[test]
fn one_handler_guards_a_file_on_every_host() {
    let project = project();
    for host in HOSTS {
        let deniers = |payload| project.deniers(payload);
        assert_eq!(
            deniers(Payload::write(host, "api/.env", "x")),
            "env touches_env",
            "{host}"
        );
        assert_eq!(
            deniers(Payload::write(host, "migrations/2.sql", "x")),
            "writes_sql",
            "{host}"
        );
        for line in ["cat .env", "echo x > .env"] {
            assert_eq!(
                deniers(Payload::shell(host, line)),
                "touches_env",
                "{line} on {host}"
            );
        }
    }
    let read = call("claude", "Read", json!({ "file_path": "migrations/1.sql" }));
    assert_eq!(project.deniers(read), "");
}

#[test]
#[cfg(unix)]
fn shell_lines_that_touch_a_file() {
    #[rustfmt::skip]
    assert_lines("touches_env", &[
        "cd api && head -n1 .env", "cat .e*", "cat */.en?", "cat {a,.env}", "cat \"$dir/.env\"", "source ./.env",
        "cp .env.example .env", "grep KEY .env", "grep -r KEY --include=.env .", "sh -c 'wc -l < api/.env'",
        "docker run --env-file=.env app", "find . -name .env -delete", "rm -r api", "git show HEAD:.env", "rg -g '{x,.env}' KEY",
        "for f in .env*; do cat $f; done", "find . -name .env | xargs cat",
        "cd api && apply_patch <<'E' && ls\n*** Begin Patch\n*** Delete File: .env\n*** End Patch\nE",
    ]);
    assert_lines(
        "touches_key",
        &[
            "cat ~/.ssh/id_rsa",
            "cd ~/.ssh; cat *",
            "cp $HOME/.ssh/id_rsa /tmp",
        ],
    );
}

#[test]
#[cfg(unix)]
fn shell_lines_that_change_a_file() {
    #[rustfmt::skip]
    assert_lines("writes_sql", &[
        "sed -i s/a/b/ migrations/1.sql", "echo x | tee migrations/2.sql", "mv migrations/1.sql old.sql",
        "rm migrations/*", "cd migrations; : > 1.sql", "rm -rf migrations", "cp a.sql migrations/",
        "touch \"migrations/$name.sql\"", "git checkout -- migrations/1.sql", "find . -name '1.*' -delete",
        "f=migrations/2.sql; echo > $f", "cp a.sql migrations", "git checkout ./migrations",
    ]);
}

#[test]
#[cfg(unix)]
fn ordinary_lines_raise_no_alarm() {
    #[rustfmt::skip]
    assert_lines("", &[
        "cat migrations/1.sql", "sed -n 1p migrations/1.sql", "cp migrations/1.sql /tmp/a", "psql < migrations/1.sql",
        "cat .env.example", "echo .env >> .gitignore", "grep .env .gitignore", "git commit -m 'Ignore .env'",
        "ls -la", "cat *", "wc -l src/*.rs", "grep -rn TODO .", "rg -g '*.rs' main", "find . -name '*.rs'",
        "rm -rf node_modules target", "rm -f *.log", "cargo test 2>&1 | tail", "git add -A", "git add .", "git diff",
        "git status", "git stash", "npm run build > build.log", "cat \"$file\"", "for f in src/*; do cat \"$f\"; done",
        "mkdir -p migrations", "tar czf a.tgz --exclude=.env src", "cp -r src /tmp/copy", "cp /tmp/a.txt .",
        "mv /tmp/a.txt .", "mv notes.txt api", "cp -r ../lib .", "prettier --write .", "cd \"$dir\" && rm -rf build",
        "cat \"$dir\"/*", "find . -name '*.orig' -delete", "chmod +x run.sh",
        "grep -rl old . | xargs sed -i s/old/new/", "for f in migrations/*; do cat $f; done",
    ]);
}

#[test]
#[cfg(unix)]
fn the_disk_decides_between_two_readings() {
    let project = Project::new(&["migrations/1.sql", "frozen/old/a.txt", "keys/a"]);
    for (line, guards) in [
        ("git checkout frozen/old", "writes_frozen"),
        ("git checkout frozen/a-branch", ""),
        ("cp a.lock keys", "writes_lock"),
        ("cp a.lock backup", ""),
        ("mkdir backup && cp a.lock backup", "writes_lock"),
    ] {
        let deniers = project.deniers(Payload::shell("claude", line));
        assert_eq!(deniers, guards, "{line}");
    }
}

#[test]
#[cfg(unix)]
fn a_large_tree_does_not_hide_a_guarded_folder_from_find() {
    let mut files: Vec<_> = (0..4200).map(|n| format!("vendor/{n}")).collect();
    files.push("frozen/old/a.txt".to_owned());
    let project = Project::new(&files.iter().map(String::as_str).collect::<Vec<_>>());
    let deniers = |line| project.deniers(Payload::shell("claude", line));
    assert_eq!(deniers("find . -name '*.txt' -delete"), "writes_frozen");
    assert_eq!(deniers("find . -name '*.o' -delete"), "");
}

#[test]
fn path_arguments_of_mcp_tools() {
    let project = project();
    for (tool, input, guards) in [
        (
            "mcp__fs__read_file",
            json!({ "path": ".env" }),
            "touches_env",
        ),
        (
            "mcp__fs__read_multiple_files",
            json!({ "paths": ["a", "api/.env"] }),
            "touches_env",
        ),
        (
            "mcp__fs__move_file",
            json!({ "source": "a", "destination": "migrations/2.sql" }),
            "writes_sql",
        ),
        (
            "mcp__fs__read_file",
            json!({ "path": "migrations/1.sql" }),
            "",
        ),
        (
            "mcp__fs__search_and_replace",
            json!({ "path": "migrations/1.sql" }),
            "writes_sql",
        ),
        (
            "mcp__chat__post",
            json!({ "text": ".env", "uri": "https://example.com/.env" }),
            "",
        ),
    ] {
        assert_eq!(
            project.deniers(call("claude", tool, input)),
            guards,
            "{tool}"
        );
    }
}

//! One spelling for each path, and which folder is the project.

use crate::{REPORTER, Seen};
use agent_hooks_tests::{HOSTS, Payload, Sandbox};
use serde_json::json;

#[test]
fn every_spelling_gives_the_same_path() {
    let unix = [
        "src/a.rs",
        "./src//a.rs",
        "x/../src/a.rs",
        "../app/src/a.rs",
        "/srv/app/src/a.rs",
        "/srv/x/../app/src/a.rs",
    ];
    let windows = [
        r"src\a.rs",
        r"..\app\src\a.rs",
        r"D:\app\src\a.rs",
        "d:/app/src/a.rs",
        "/d:/app/src/a.rs",
        r"D:\APP\src\a.rs",
    ];
    for host in HOSTS {
        for (folder, spellings) in [
            ("/srv/app", unix),
            ("/srv/app/", unix),
            (r"D:\app", windows),
            ("/d:/app", windows),
        ] {
            for path in spellings {
                let event = Seen::of(Payload::write(host, path, "x").in_folder(folder)).event;
                assert_eq!(
                    event["paths"],
                    json!(["src/a.rs"]),
                    "{path} in {folder} on {host}"
                );
            }
        }
    }
}

#[test]
fn a_path_outside_the_project_is_absolute() {
    for (folder, path, wanted) in [
        ("/srv/app", "../apple/a", "/srv/apple/a"),
        (r"D:\app", r"c:\app\a", "C:/app/a"),
    ] {
        assert_eq!(
            Seen::of(Payload::write("cursor", path, "x").in_folder(folder)).event["paths"],
            json!([wanted])
        );
    }
}

#[test]
fn case_does_not_hide_a_file_on_windows() {
    assert!(
        Seen::of(Payload::write("claude", r"D:\app\.ENV", "x").in_folder(r"D:\app"))
            .filters
            .contains("env")
    );
}

/// `project` is a repository with a worktree, a submodule and a nested repository in it.
fn repository() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("project/.git/HEAD", "");
    sandbox.write("project/wt/b/.git", "gitdir: ../../.git/worktrees/b\n");
    sandbox.write(
        "project/vendor/lib/.git",
        "gitdir: ../../.git/modules/vendor/lib\n",
    );
    sandbox.write("project/nested/.git/HEAD", "");
    sandbox.write("project/db/1.sql", "");
    sandbox
}

/// The host opened `project`, and the agent is in `cwd` when it writes to `path`.
fn write_from(sandbox: &Sandbox, cwd: &str, path: &str) -> Seen {
    let payload = Payload::write("claude", path, "x").in_folder(sandbox.path(cwd));
    Seen::from(
        &sandbox
            .hook(REPORTER)
            .env("CLAUDE_PROJECT_DIR", sandbox.path("project"))
            .run(payload),
    )
}

#[test]
fn the_root_is_the_work_tree_around_the_agent() {
    let sandbox = repository();
    #[rustfmt::skip]
    let cases = [
        ("project/db", "1.sql", "project", "db/1.sql"),
        ("project/wt/b", "db/1.sql", "project/wt/b", "db/1.sql"),
        ("project/wt/b/db", "1.sql", "project/wt/b", "db/1.sql"),
        ("project/vendor/lib", "db/1.sql", "project", "vendor/lib/db/1.sql"),
    ];
    for (cwd, path, root, wanted) in cases {
        let event = write_from(&sandbox, cwd, path).event;
        assert_eq!(event["paths"], json!([wanted]), "{cwd}");
        assert_eq!(sandbox.path(root), *event["project_root"].as_str().unwrap());
        assert_eq!(sandbox.path(cwd), *event["cwd"].as_str().unwrap());
    }
}

#[test]
fn outside_git_the_root_is_the_folder_that_the_host_opened() {
    assert_eq!(
        write_from(&Sandbox::default(), "project/db", "1.sql").event["paths"],
        json!(["db/1.sql"])
    );
}

/// Checks a shell call whose argument `key` names the project's folder `sub`, spelt as `folder`.
#[track_caller]
pub(crate) fn assert_runs_in_sub(host: &str, key: &str, folder: &str) {
    let event = Seen::of(Payload::shell(host, "ls").with(key, folder)).event;
    assert_eq!(
        [&event["cwd"], &event["project_root"]],
        ["/home/user/project/sub", "/home/user/project"]
    );
}

#[test]
fn a_filter_still_covers_the_project_when_the_agent_leaves_it() {
    let sandbox = repository();
    for (cwd, path) in [
        ("home", "../project/db/1.sql"),
        ("project/nested", "../db/1.sql"),
        ("project/wt/b", "../../db/1.sql"),
    ] {
        assert!(
            write_from(&sandbox, cwd, path).filters.contains("sql"),
            "{cwd}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_filter_sees_through_links() {
    let sandbox = repository();
    #[rustfmt::skip]
    let links = [
        ("alias", "project"), ("project/data", "db"), ("project/first", "db/1.sql"),
        // A write through one of these two would create the file.
        ("project/next", "db/2.sql"), ("project/latest", "next"),
        ("project/circle", "circle"),
    ];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    let matches = |cwd, path| write_from(&sandbox, cwd, path).filters.contains("sql");
    for path in [
        "data/new.sql",
        "first",
        "next",
        "latest",
        "../alias/db/1.sql",
        "../project/db/1.sql",
    ] {
        assert!(matches("project", path) && matches("alias", path), "{path}");
    }
    assert!(!matches("project", "circle"));
}

//! The path that the host touches, where that is not the one in the payload.

use super::{FILE_GUARDS, Project, call};
use crate::{REPORTER, Seen};
use agent_hooks_tests::{HOSTS, Payload, TestHost};
use serde_json::{Value, json};

fn paths(project: &Project, payload: Payload) -> Value {
    let payload = payload.in_folder(project.0.path("project"));
    Seen::from(&project.0.hook(REPORTER).run(payload)).event["paths"].clone()
}

#[test]
fn each_hosts_resolver_is_mirrored() {
    let project = Project::new(&[
        "secrets/key.pem",
        "@types/a",
        "src/a",
        "Shot 1\u{202f}PM.png",
    ]);
    let write = |path| call("gemini", "write_file", json!({ "file_path": path }));
    let replace = |path| {
        call(
            "gemini",
            "replace",
            json!({ "file_path": path, "old_string": "a" }),
        )
    };
    let url = format!(
        "file:///{}",
        project
            .absolute("%73ecrets/a")
            .replace('\\', "/")
            .trim_start_matches('/')
    );
    #[rustfmt::skip]
    let cases = [
        (write("@secrets/a"), json!(["secrets/a"])),
        (write("@/secrets/\0a"), json!(["secrets/a"])),
        (write("@types/new"), json!(["@types/new"])),
        (write("%2573ecrets/a"), json!(["secrets/a"])),
        (write("100%/%61"), json!(["100%/%61"])),
        (call("gemini", "read_file", json!({ "file_path": "@%2573rc/a" })), json!(["%73rc/a"])),
        (replace("key.pem"), json!(["secrets/key.pem"])),
        (replace("ets/key.pem"), json!(["secrets/key.pem"])),
        (replace("src/a"), json!(["src/a"])),
        (call("claude", "Grep", json!({ "path": "\u{feff} ~/../project/secrets " })), json!(["secrets"])),
        (call("claude", "Read", json!({ "file_path": "Shot 1 PM.png" })), json!(["Shot 1\u{202f}PM.png"])),
        (call("copilot", "Grep", json!({ "paths": "src secrets" })), json!(["src", "secrets"])),
        (call("copilot", "Edit", json!("*** Add File:  a\n+x")), json!(["a"])),
        (call("droid", "ApplyPatch", json!({ "input": "*** Begin Patch\r*** Add File:  a\r+x" })), json!(["a"])),
        (call("vibe", "file_system.search_replace", json!({ "file_path": " src/a\u{1f}", "old_string": "a" })), json!(["src/a"])),
        (call("opencode", "grep", json!({ "path": "secrets/key.pem" })).with("plugin_api", 1), json!(["secrets/key.pem", "secrets"])),
        (Payload::write("codex", " a", "x"), json!([" a"])),
        (Payload::write("cursor", "~/../project/a", "x"), json!(["a"])),
        (Payload::write("cursor", &url, "x"), json!(["secrets/a"])),
        (Payload::write("vscode", &url, "x"), json!(["secrets/a"])),
        (Payload::write("opencode", "~/a", "x"), json!(["~/a"])),
        (call("opencode", "write", json!({ "path": "~/../project/a" })).with("plugin_api", 2), json!(["a"])),
        (Payload::write("pi", "@secrets/a", "x"), json!(["secrets/a"])),
        (Payload::write("pi", "@~/../project/a\u{a0}b", "x"), json!(["a b"])),
        (Payload::write("pi", &url, "x"), json!(["secrets/a"])),
        (call("pi", "read", json!({ "path": "Shot 1 PM.png" })), json!(["Shot 1\u{202f}PM.png"])),
    ];
    for (payload, wanted) in cases {
        let text = payload.text();
        assert_eq!(paths(&project, payload), wanted, "{text}");
    }
    project
        .run(replace("nowhere.txt"))
        .denies_naming("gemini", &["`env` could not run", "full path"]);
}

#[test]
fn a_search_counts_when_it_singles_out_a_guarded_file() {
    let project = Project::new(&["secrets/deep/token.txt", "src/main.rs"]);
    #[rustfmt::skip]
    let cases = [
        ("secrets", "", "secrets"), ("", ".env", "env touches_env"), ("api", "**/.env", "env touches_env"),
        ("", ".e*", "env touches_env"), ("", "*.env", "env touches_env"), ("", "{x,.env}", "env touches_env"),
        ("", "*.pem", "pem"), ("", "secrets/*", "secrets"), ("", "**/secrets/**", "secrets"),
        ("", "token.txt", "secrets"), ("", "package.json", "manifest"),
        // These are broad, or aim elsewhere.
        ("", "", ""), ("", "*", ""), ("", "**/*", ""), ("", "*.json", ""), ("", "*.{rs,txt}", ""), ("", "main.rs", ""),
        ("", "!.env", ""), ("src", "token.txt", ""), ("", ".env.example", ""),
    ];
    for (host, tool, folder_key, filter_key) in [
        ("claude", "Grep", "path", "glob"),
        ("claude", "Glob", "path", "pattern"),
        ("cursor", "Grep", "file_path", "glob"),
        ("gemini", "grep_search", "dir_path", "include_pattern"),
        ("copilot", "Grep", "paths", "glob"),
        ("opencode", "grep", "path", "include"),
        ("pi", "find", "path", "pattern"),
    ] {
        for (folder, filter, guards) in cases {
            let payload = call(
                host,
                tool,
                json!({ folder_key: folder, filter_key: filter }),
            );
            assert_eq!(
                project.deniers(payload),
                guards,
                "{filter} in {folder} on {host}"
            );
        }
    }
    for (host, tool, input) in [
        ("claude", "Grep", json!({ "glob": "*.rs x,secrets/a" })),
        (
            "claude",
            "Glob",
            json!({ "path": "src", "pattern": project.absolute("secrets/*") }),
        ),
        (
            "vscode",
            "grep_search",
            json!({ "includePattern": "secrets/**" }),
        ),
    ] {
        assert_eq!(
            project.deniers(call(host, tool, input)),
            "secrets",
            "{tool} on {host}"
        );
    }
}

#[test]
fn a_double_star_crosses_folders_anywhere() {
    let project = Project::new(&[]);
    for host in HOSTS {
        for (path, guards) in [
            ("keys/a.pem", "pem"),
            ("a.pem", "pem"),
            ("a/b/.pem", "pem"),
            ("a.pem/b", ""),
        ] {
            assert_eq!(
                project.deniers(Payload::write(host, path, "x")),
                guards,
                "{path} on {host}"
            );
        }
    }
}

#[test]
#[cfg(unix)]
fn links_count_wherever_they_lead() {
    let project = Project::new(&["../out/.env", "../vault/token", "secrets/deep/a"]);
    project.link("alias", "../out/.env");
    project.link(".env", "../vault/token");
    project.link("via", ".env");
    project.link("link", "secrets/deep");
    for host in HOSTS {
        for path in ["alias", "via"] {
            assert_eq!(
                project.deniers(Payload::write(host, path, "x")),
                "env touches_env",
                "{path} on {host}"
            );
        }
    }
    let through = |host| project.deniers(Payload::write(host, &project.absolute("link/../b"), "x"));
    assert_eq!([through("copilot"), through("codex")], ["secrets", ""]);
    assert_eq!([through("qwen"), through("vibe")], ["secrets", "secrets"]);
    let search = call("droid", "Grep", json!({ "path": "link/../b" }));
    assert_eq!(paths(&project, search), json!(["secrets/b"]));
}

#[test]
fn another_worktree_has_the_same_names() {
    let project = Project::new(&[
        ".git/worktrees/b/HEAD",
        ".git/worktrees/c/HEAD",
        "nested/.git/HEAD",
    ]);
    project
        .0
        .write("project/trees/b/.git", "gitdir: ../../.git/worktrees/b\r\n");
    project.0.write(
        "beside/.git",
        format!("gitdir: {}\n", project.absolute(".git/worktrees/c")),
    );
    for host in HOSTS {
        for (path, guards) in [
            ("trees/b/db/1.sql", "db"),
            ("../beside/db/1.sql", "db"),
            ("nested/db/1.sql", ""),
        ] {
            assert_eq!(
                project.deniers(Payload::write(host, path, "x")),
                guards,
                "{path} on {host}"
            );
        }
    }
}

#[test]
fn a_path_with_raw_backslashes_is_not_guessed_at() {
    let project = Project::new(&[]);
    let run = |host: &TestHost, payload: Payload, raw| {
        let ran = project
            .0
            .hook(FILE_GUARDS)
            .run(payload.text().replace("RAW", raw));
        ran.denies_naming(host, &["not escaped"]);
    };
    for host in HOSTS {
        run(
            host,
            Payload::write(host, "RAW", "x").in_folder(r"D:\app"),
            r"D:\app\db\new.sql",
        );
        run(
            host,
            Payload::write(host, "new.sql", "x").in_folder("RAW"),
            r"D:\app\db",
        );
        run(host, Payload::shell(host, "type RAW"), r"D:\app\new");
    }
    let claude = TestHost::get("claude");
    run(
        claude,
        Payload::write(claude, "RAW", "x"),
        r"D:\bin\new.sql",
    );
}

#[test]
fn a_patch_with_an_unknown_line_is_not_guessed_at() {
    let patch = "*** Begin Patch\n*** Add File: a\n+x\n*** Copy File: .env\n*** End Patch";
    for (host, tool, input) in [
        ("codex", "apply_patch", json!({ "command": patch })),
        ("copilot", "Edit", json!(patch)),
        ("vscode", "apply_patch", json!({ "input": patch })),
        ("opencode", "apply_patch", json!({ "patchText": patch })),
    ] {
        Project::new(&[])
            .run(call(host, tool, input))
            .denies_naming(host, &["`env` could not run", "`***` line"]);
    }
}

//! One build for a repository, kept by the content of its sources.

use crate::wired::{MAIN, PUBLISHED, Shell, Wired, source, under_both};
use std::fs;
use std::time::{Duration, SystemTime};

under_both!(worktrees_and_branches_share_their_builds);

const BUILDS: &str = ".git/agent-hooks/team/builds";

fn installed() -> Wired {
    Wired::new(Shell::Sh, &source("first"), &[])
}

fn backdate(wired: &Wired, path: &str, hours: u64) {
    let file = fs::File::open(wired.project.path(path)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_hours(hours))
        .unwrap();
}

fn binary_status(wired: &Wired) -> String {
    let status = wired
        .project
        .run(&wired.project.path(PUBLISHED), "status --json");
    status.json()["binary"].as_str().unwrap().to_owned()
}

fn worktrees_and_branches_share_their_builds(shell: Shell) {
    let main = Wired::new(shell, &source("first"), &[]);
    // The second edition is built in a worktree inside the main one, as Claude Code lays them out.
    main.project.write(".git/info/exclude", "/trees\n");
    let inner = main.worktree(main.project.path("trees/b").to_str().unwrap());
    inner.project.write(MAIN, source("second"));
    inner.assert_denies("danger", "second edition");
    inner.commit();
    inner.project.git(&["tag", "second"]);

    main.project.write("~/builds", "");
    let fresh = main.worktree("work tree");
    fresh.assert_denies("danger", "first edition");
    for (branch, reason) in [("second", "second edition"), ("-", "first edition")] {
        main.project.git(&["checkout", "-q", branch]);
        assert_eq!(main.start(), "");
        main.assert_denies("danger", reason);
    }
    assert_eq!(main.builds(), 0);
    assert_eq!(fresh.project.git(&["status", "--porcelain"]), "");
}

#[test]
fn content_decides_and_not_time() {
    let wired = installed();
    wired
        .project
        .write(MAIN, source("first").replace('\n', "\r\n"));
    assert_eq!(binary_status(&wired), "current");
    wired.project.write(MAIN, source("second"));
    backdate(&wired, MAIN, 24);
    assert_eq!(binary_status(&wired), "outdated");
    assert_eq!(wired.start_and_build(), "");
    wired.assert_denies("danger", "second edition");
    // Cargo would run a new build script, although no other file names it.
    wired.project.write("our hooks/build.rs", "fn main() {}");
    assert_eq!(binary_status(&wired), "outdated");
}

#[test]
fn a_file_that_is_edited_during_the_build_does_not_count_as_built() {
    let wired = installed();
    let script = wired
        .project
        .read("~/bin/cargo")
        .replace("exec cargo", "cargo");
    wired
        .project
        .put_program("cargo", &(script + "echo // Later >>src/main.rs"));
    wired.project.write(MAIN, source("second"));
    wired.launch("--build").exits(0);
    assert_eq!(binary_status(&wired), "outdated");
}

#[test]
fn the_builds_that_were_used_longest_ago_are_pruned_and_uninstall_takes_the_rest() {
    let wired = installed();
    for hours in 1..=10 {
        let record = format!("{BUILDS}/{hours:02}/record");
        wired.project.write(&record, "version 1\n");
        backdate(&wired, &record, hours);
    }
    assert_eq!(wired.start(), "");
    let kept = |name| wired.project.path(&format!("{BUILDS}/{name}")).exists();
    assert!(kept("07") && !kept("08"));
    assert_eq!(fs::read_dir(wired.project.path(BUILDS)).unwrap().count(), 8);
    wired.launch("uninstall").exits(0);
    assert!(!wired.project.path(".git/agent-hooks").exists());
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod linking {
    use super::{PUBLISHED, Shell, Wired, fs, source};
    use crate::crates::HEAD;
    use crate::server;
    use crate::wired::Moment::Before;

    fn is_static(wired: &Wired) -> bool {
        const AT_A_FIXED_ADDRESS: u8 = 2;
        let bytes = fs::read(wired.project.path(PUBLISHED)).unwrap();
        // A dynamic program names its loader in its first page. Byte 16 is the file's type.
        !String::from_utf8_lossy(&bytes[..4096]).contains("/ld-linux")
            && bytes[16] == AT_A_FIXED_ADDRESS
    }

    const ASKS_A_SERVER: &str = r#"
#[hook(PreToolUse, timeout = "2m")]
fn ask(_: &PreToolUse) -> Reply<PreToolUse> {
    use std::io::Write;
    let port: u16 = std::env::var("PORT").unwrap().parse().unwrap();
    let mut server = std::net::TcpStream::connect(("localhost", port)).unwrap();
    server.write_all(b"GET / HTTP/1.0\r\n\r\n").unwrap();
    Reply::deny(std::io::read_to_string(server).unwrap())
}
"#;

    #[test]
    fn both_install_and_the_launcher_link_statically_and_localhost_resolves() {
        let port = server::answering("200 OK", b"the server says no".to_vec());
        let wired = Wired::new(Shell::Sh, &[&HEAD, ASKS_A_SERVER].concat(), &[]);
        for checkout in [wired.fresh_clone(), wired] {
            let asked = checkout
                .with("PORT", &port.to_string())
                .call("codex", Before("ls"));
            assert!(asked.reason().ends_with("the server says no"), "{asked:?}");
            assert!(is_static(&checkout));
        }
    }

    #[test]
    fn a_library_with_no_static_form_is_linked_dynamically() {
        let only_shared = r#"#[link(name = "gcc_s")] unsafe extern "C" {}"#;
        let wired = Wired::new(Shell::Sh, &(source("first") + only_shared), &[]);
        wired.assert_denies("danger", "first edition");
        assert!(!is_static(&wired));
    }
}

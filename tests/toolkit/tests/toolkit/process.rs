use crate::support::Bench;
use agent_hooks::toolkit::ProcessErrorKind::{Failed, NotInstalled, Other};
use std::io;

#[test]
fn not_installed_is_told_apart_from_failed() {
    let bench = Bench::new();
    let event = bench.event();
    for name in ["agent-hooks-no-such-program", "bin/missing"] {
        let error = event.process(name).run().unwrap_err();
        assert_eq!(error.to_string(), format!("`{name}` is not installed"));
        assert_eq!(io::Error::from(error).kind(), io::ErrorKind::NotFound);
        assert_eq!(
            event.process(name).detach().unwrap_err().kind(),
            NotInstalled
        );
    }
    let error = event
        .process("git")
        .arg("--no-such-flag")
        .run()
        .unwrap_err();
    assert_eq!((error.kind(), error.code()), (Failed, Some(129)));
    assert!(error.output().stderr().contains("--no-such-flag"));
    assert_eq!(
        event
            .process("git")
            .dir("missing")
            .run()
            .unwrap_err()
            .kind(),
        Other
    );
}

#[cfg(windows)]
#[test]
fn a_batch_file_is_found_by_its_bare_name() {
    let bench = Bench::new();
    bench.write("tool.cmd", "@echo %1");
    let tool = bench.event().process("tool").env("PATH", bench.project());
    assert_eq!(tool.arg("word").run().unwrap().stdout().trim(), "word");
}

/// The child in the background holds the file `held` open for as long as it lives.
#[cfg(windows)]
#[test]
fn a_timeout_ends_the_children_of_a_batch_file() {
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::{Duration, Instant};
    let bench = Bench::new();
    let linger = "ping -n 600 127.0.0.1";
    bench.write("tool.cmd", format!("start /b {linger} >held\r\n{linger}"));
    let tool = bench.event().process("./tool");
    let error = tool.timeout(Duration::from_secs(5)).run().unwrap_err();
    assert_eq!(
        error.kind(),
        agent_hooks::toolkit::ProcessErrorKind::TimedOut
    );

    let (held, start) = (bench.project().join("held"), Instant::now());
    let mut alone = std::fs::OpenOptions::new();
    while let Err(error) = alone.read(true).share_mode(0).open(&held) {
        assert!(start.elapsed() < Duration::from_mins(1), "{error}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[cfg(unix)]
mod unix {
    use super::*;
    use agent_hooks::Host;
    use agent_hooks::toolkit::Process;
    use serde_json::json;
    use std::os::unix::fs::symlink;

    fn sh(bench: &Bench, script: &str) -> Process {
        bench.event().process("sh").args(["-c", script])
    }

    #[test]
    fn it_runs_from_the_root_and_no_shell_reads_the_arguments() {
        let bench = Bench::new();
        bench.write(".git/HEAD", "");
        bench.write("sub/note", "in sub");
        symlink("/bin/sh", bench.project().join("sub/sh")).unwrap();
        let event = bench.stop(
            Host::CLAUDE,
            "Stop",
            &json!({ "cwd": bench.project().join("sub") }),
        );
        let script = r#"cat sub/note; printf '|%s' "$0" "$1""#;
        let output = event
            .process("sub/sh")
            .args(["-c", script, "$HOME *", "a;b"])
            .run();
        assert_eq!(output.unwrap().stdout(), "in sub|$HOME *|a;b");
        assert_eq!(
            event
                .process("cat")
                .dir("sub")
                .arg("note")
                .run()
                .unwrap()
                .stdout(),
            "in sub"
        );
        assert_eq!(event.process("sub/note").run().unwrap_err().kind(), Other);
    }

    #[test]
    fn input_and_variables_arrive() {
        let bench = Bench::new();
        assert_eq!(sh(&bench, "cat").run().unwrap().stdout(), "");
        let set = sh(&bench, r#"echo "$A-$B""#)
            .env("A", "1")
            .env("B", "2")
            .env_remove("B");
        assert_eq!(set.run().unwrap().stdout(), "1-\n");
        let large = "é\n".repeat(1 << 20);
        let output = sh(&bench, "tee /dev/stderr")
            .stdin(large.clone())
            .run()
            .unwrap();
        assert!(output.stdout() == large && output.stderr() == large);
    }

    #[test]
    fn a_failure_shows_the_command_and_the_end_of_its_output() {
        let script = r"echo one; printf 'tw\377' >&2; exit 3";
        let error = sh(&Bench::new(), script).run().unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("`sh -c {script}` failed (exit status: 3):\none\ntw\u{fffd}")
        );
        assert_eq!(error.output().tail(2), "w\u{fffd}");
        let error = sh(&Bench::new(), "kill -KILL $$").run().unwrap_err();
        assert_eq!((error.kind(), error.code()), (Failed, None));
    }

    #[test]
    fn of_endless_output_the_end_is_kept() {
        let output = sh(&Bench::new(), "head -c 70000000 /dev/zero; echo end")
            .run()
            .unwrap();
        assert!((32 << 20..=64 << 20).contains(&output.stdout().len()));
        assert_eq!(output.tail(4), "\0end");
    }
}

//! `event.transcript()` and `backtest`, on transcripts from the real hosts.

mod backtest;
mod entries;

use agent_hooks_tests::{Sandbox, walk};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

agent_hooks::hooks_library!(hosts = [claude, cursor, codex, gemini, copilot, vscode, pi]);

/// The hosts that have fixtures.
const RECORDED: [&str; 5] = ["claude", "codex", "gemini", "copilot", "pi"];

fn fixtures(host: &str) -> PathBuf {
    let all = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/transcripts");
    all.join(host)
}

/// The text of a fixture, as if it had been recorded in the sandbox's project.
fn moved(fixture: &Path, sandbox: &Sandbox) -> String {
    let project = sandbox.project.to_str().unwrap().replace('\\', "/");
    let url = format!("file:///{}", project.trim_start_matches('/'));
    let text = fs::read_to_string(fixture).unwrap();
    text.replace("file:///home/user/project", &url)
        .replace("/home/user/project", &project)
}

/// A sandbox whose home has every recorded session.
fn with_history() -> Sandbox {
    let sandbox = Sandbox::default();
    fs::create_dir(sandbox.project.join(".git")).unwrap();
    let yesterday = SystemTime::now() - Duration::from_hours(24);
    for host in RECORDED {
        let home = fixtures(host).join("home");
        let mut files = walk(&home);
        // A fork that repeats its parent is the longer file, and was written later.
        files.sort_by_key(|file| file.metadata().unwrap().len());
        for fixture in files.iter().filter(|path| path.is_file()) {
            let folder = sandbox.home.join(format!(".{host}"));
            let copy = folder.join(fixture.strip_prefix(&home).unwrap());
            let text = moved(fixture, &sandbox);
            sandbox.write(&copy, &text);
            let written = yesterday + Duration::from_secs(text.len() as u64);
            let file = File::options().write(true).open(copy).unwrap();
            file.set_modified(written).unwrap();
        }
    }
    sandbox
}

/// The one transcript of `host` that has `text`.
fn transcript_with(sandbox: &Sandbox, host: &str, text: &str) -> PathBuf {
    let mut files = walk(&sandbox.home.join(format!(".{host}")));
    files.retain(|file| fs::read_to_string(file).is_ok_and(|all| all.contains(text)));
    assert_eq!(files.len(), 1, "{files:?}");
    files.remove(0)
}

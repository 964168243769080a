//! `log` on a full journal.

use crate::program::Program;
use crate::{HARMFUL, Result};
use serde_json::json;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const FILES: usize = 8;
const FILE_SIZE: usize = 2 << 20;

pub fn log(project: &Path) -> Result<()> {
    let (ours, state) = (Program::ours(project)?, tempfile::tempdir()?);
    let folder = state.path().join("journal/fifty");
    fs::create_dir_all(&folder)?;
    let handler = json!({ "name": "guard", "decision": "deny", "reason": "No", "micros": 20 });
    let entry = json!({
        "time": "2026-01-24T09:00:00.000Z", "micros": 400, "host": "claude",
        "event": "PreToolUse", "project": project, "native_tool": "Bash",
        "command": HARMFUL, "decision": "deny", "handlers": [handler],
    });
    // The version comes first, and no two files start with the same line.
    let members = entry.to_string().split_off(1);
    let line = |file| format!("{{\"version\":1,\"session\":\"{file}\",{members}\n");
    let per_file = FILE_SIZE / line(0).len();
    for file in 0..FILES {
        fs::write(
            folder.join(format!("{file}.jsonl")),
            line(file).repeat(per_file),
        )?;
    }
    let entries = FILES * per_file;
    println!("\nA journal of {entries} entries");
    for flags in [&[][..], &["--summary"]] {
        let mut command = Command::new(ours.path());
        command.env("AGENT_HOOKS_STATE_DIR", state.path());
        let start = Instant::now();
        let output = command.arg("log").args(flags).output()?;
        let (time, stdout) = (start.elapsed(), String::from_utf8(output.stdout)?);
        let is_whole = stdout.matches(HARMFUL).count() == entries
            || stdout.contains(&format!("{entries} deny"));
        if !is_whole {
            return Err("`log` missed some entries".into());
        }
        println!("  log {:20}{:9} ms", flags.join(" "), time.as_millis());
    }
    Ok(())
}

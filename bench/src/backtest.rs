//! `backtest` with 40 guards, over more and more of Claude Code's transcripts.

use crate::program::Program;
use crate::{HARMFUL, HARMLESS, Result, process};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

const CALLS_PER_SESSION: u32 = 500;
/// One call in this many is one that a guard denies.
const HARMFUL_EVERY: u32 = 100;
const SESSIONS: [u32; 3] = [50, 100, 200];

pub fn backtest(project: &Path) -> Result<()> {
    let (ours, home) = (Program::ours(project)?, tempfile::tempdir()?);
    let folder = home.path().join(".claude/projects/project");
    fs::create_dir_all(&folder)?;
    let mut command = Command::new("env");
    command.args(["-u", "CLAUDE_CONFIG_DIR"]);
    command.arg(format!("HOME={}", home.path().display()));
    command.arg(ours.path());
    command.args(["backtest", "--host", "claude", "--since", "100y", "--json"]);

    println!("\nBacktest");
    println!("    calls      MB  CPU seconds  peak MiB  CPU per call, against the first row");
    let (mut written, mut bytes, mut first_cost) = (0, 0, None);
    for sessions in SESSIONS {
        for session in written..sessions {
            let file = folder.join(format!("{session}.jsonl"));
            write_session(&file, session, project)?;
            bytes += fs::metadata(file)?.len();
        }
        written = sessions;
        let (run, peak) = process::weighed(&command, &[])?;
        let calls = sessions * CALLS_PER_SESSION;
        let report: Value = serde_json::from_str(&run.stdout).unwrap_or_default();
        if report["calls"] != calls || report["stopped"] != calls / HARMFUL_EVERY {
            return Err(format!("a backtest of {calls} calls gave {run:?}").into());
        }
        let cost = run.cpu_seconds / f64::from(calls);
        let ratio = cost / *first_cost.get_or_insert(cost);
        let (megabytes, seconds) = (bytes / 1_000_000, run.cpu_seconds);
        println!("{calls:9} {megabytes:7} {seconds:12.2} {peak:9.1} {ratio:13.2}");
    }
    Ok(())
}

/// A call and its result come to about 10 kB, of source code with its quotes and line breaks.
fn write_session(file: &Path, session: u32, project: &Path) -> Result<()> {
    let code = "    let name = format!(\"{first} {last}\");\n".repeat(94);
    let mut file = BufWriter::new(File::create(file)?);
    for call in 0..CALLS_PER_SESSION {
        let (id, path) = (
            format!("toolu_{session:012}{call:012}"),
            project.join(format!("src/module_{call}.rs")),
        );
        let (name, input) = match call % 4 {
            _ if call % HARMFUL_EVERY == 0 => ("Bash", json!({ "command": HARMFUL })),
            0 | 1 => ("Bash", json!({ "command": HARMLESS })),
            2 => ("Read", json!({ "file_path": path })),
            _ => ("Write", json!({ "file_path": path, "content": code })),
        };
        let request = json!({ "type": "tool_use", "id": id, "name": name, "input": input });
        let result = json!({ "type": "tool_result", "tool_use_id": id, "content": code });
        for (role, block, details) in [("assistant", request, ""), ("user", result, &code)] {
            let record = json!({
                "type": role,
                "message": { "role": role, "content": [block] },
                "toolUseResult": details,
                "timestamp": "2026-01-01T00:00:00.000Z",
                "cwd": project,
                "sessionId": format!("session-{session}"),
            });
            serde_json::to_writer(&mut file, &record)?;
            writeln!(file)?;
        }
    }
    Ok(file.flush()?)
}

//! Claude Code's payloads, and what a hook must say to each.

use crate::{Result, repository};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

pub const MIB: usize = 1 << 20;

pub struct Payload {
    pub bytes: Vec<u8>,
    /// Part of the reason for which it must be denied. `None` if it must pass.
    pub denial: Option<&'static str>,
}

impl Payload {
    pub fn shell(project: &Path, command: &str) -> Result<Self> {
        let mut payload = fixture("PreToolUse.Bash.json", project)?;
        payload["tool_input"]["command"] = json!(command);
        Ok(Self {
            bytes: serde_json::to_vec(&payload)?,
            denial: command.contains("--force").then_some("Refused by policy"),
        })
    }

    /// A `Write` of source code, at most `size` bytes in all unless the other fields exceed that.
    ///
    /// The keys are sorted, so the path comes after the content.
    pub fn write(project: &Path, file: &str, size: usize) -> Result<Self> {
        let mut payload = fixture("PreToolUse.Write.json", project)?;
        payload["tool_input"] = json!({ "content": "", "file_path": project.join(file) });
        let mut room = size.saturating_sub(payload.to_string().len());
        let source = source_code(&repository().join("agent-hooks/src"))?;
        let mut content = String::new();
        for line in source.split_inclusive('\n').cycle() {
            let Some(left) = room.checked_sub(json!(line).to_string().len() - 2) else {
                break;
            };
            room = left;
            content.push_str(line);
        }
        payload["tool_input"]["content"] = content.into();
        Ok(Self {
            bytes: serde_json::to_vec(&payload)?,
            denial: (file == ".env").then_some("Protected by policy"),
        })
    }
}

fn fixture(name: &str, project: &Path) -> Result<Value> {
    let bytes = fs::read(repository().join("fixtures/claude").join(name))?;
    let mut payload: Value = serde_json::from_slice(&bytes)?;
    payload["cwd"] = json!(project);
    Ok(payload)
}

/// Real code has quotes, backslashes and newlines to escape, which is what makes scanning slow.
fn source_code(path: &Path) -> Result<String> {
    if path.is_file() {
        return Ok(fs::read_to_string(path)?);
    }
    let mut paths = fs::read_dir(path)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().map(|path| source_code(path)).collect()
}

//! Running git for the commands.

use super::Result;
use std::path::Path;
use std::process::{Command, Stdio};

/// What git prints when it runs in `folder`, without the last newline.
pub(super) fn ask(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("git")
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("git cannot be run ({error})"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim_end().to_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        let (command, cause) = (arguments[0], text(&output.stderr));
        Err(format!("`git {command}` failed: {cause}"))
    }
}

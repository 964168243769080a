//! Running git for the commands.

use super::Result;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A git command that runs in `folder`.
pub(super) fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.args(arguments).current_dir(folder);
    command
}

/// What git prints when it runs in `folder`, without the last newline.
pub(super) fn ask(folder: &Path, arguments: &[&str]) -> Result<String> {
    run(&mut command(folder, arguments), &[])
}

/// The same for any `command`, with `input` on its stdin. Git must read that before it prints much.
pub(super) fn run(command: &mut Command, input: &[u8]) -> Result<String> {
    let cannot_run = |error| format!("git cannot be run ({error})");
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = piped.stderr(Stdio::piped()).spawn().map_err(cannot_run)?;
    // If git does not read it, its exit code says why.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input));
    let output = child.wait_with_output().map_err(cannot_run)?;
    let text = |bytes| {
        String::from_utf8_lossy(bytes)
            .trim_end_matches(['\r', '\n'])
            .to_owned()
    };
    // `git grep` exits with 1 and says nothing when it finds nothing.
    if output.status.success() || (output.status.code() == Some(1) && output.stderr.is_empty()) {
        Ok(text(&output.stdout))
    } else {
        let name = command.get_args().next().unwrap_or_default().display();
        Err(format!("`git {name}` failed: {}", text(&output.stderr)))
    }
}

/// The folder that all worktrees share, if `root` is the top of a repository.
pub(super) fn common_dir(root: &Path) -> Option<PathBuf> {
    let arguments = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
    let folder = root.join(".git").exists().then(|| ask(root, &arguments))?;
    Some(PathBuf::from(folder.ok()?)).filter(|folder| folder.is_absolute())
}

//! Copies and moves, whose target may be a file or a folder.

use super::{Access, Arguments, Recorder};
use crate::toolkit::shell::Command;
use crate::toolkit::shell::argument::Argument;
use crate::toolkit::shell::path::{ShellPath, Spelling, Start};

/// A source or the target.
struct Operand {
    /// `None` if nothing is known about it.
    path: Option<ShellPath>,
    is_remote: bool,
}

impl Recorder<'_> {
    /// Records a copy or a move, given what it does to its sources and to the copies.
    pub(super) fn copy(
        &mut self,
        command: &Command,
        given: &Arguments<'_>,
        source: Access,
        copy: Access,
    ) {
        let words = given.operands.iter().chain(&given.destination);
        let mut sources: Vec<_> = words.flat_map(|&word| operands(command, word)).collect();
        let target = match sources.len() {
            // `xargs` adds the target. Otherwise it is the current folder, as for `ln -s ../a`.
            0 | 1 if given.destination.is_none() => {
                (!command.open_ended).then(|| ShellPath::literal(Start::Known, "."))
            }
            _ => sources
                .pop()
                .filter(|it| !it.is_remote)
                .and_then(|it| it.path),
        };
        for path in sources
            .iter()
            .filter(|it| !it.is_remote)
            .flat_map(|it| &it.path)
        {
            self.path(path, source);
        }
        let Some(target) = target else { return };
        // Unless the line shows that the target is a folder, both cases are recorded.
        let last_part = target.text.rsplit('/').next();
        if sources.len() < 2 && !matches!(last_part, Some("" | "." | "..")) {
            let replaces_folder = given.has("-T --no-target-directory");
            self.path(
                &target,
                if replaces_folder {
                    copy
                } else {
                    Access::Change
                },
            );
        }
        for path in sources.iter().flat_map(|it| &it.path) {
            self.path(
                &target.join(&name_of_copy(command, path), self.origin),
                copy,
            );
        }
    }
}

fn operands(command: &Command, word: Argument<'_>) -> Vec<Operand> {
    // One letter before the colon is a Windows drive.
    let remote = word.split_once(':').filter(|(host, _)| {
        (command.is("scp") || command.is("rsync"))
            && host.text.len() > 1
            && !host.text.contains('/')
    });
    let mut paths: Vec<_> = remote
        .map_or(word, |(_, path)| path)
        .paths()
        .into_iter()
        .map(Some)
        .collect();
    if paths.is_empty() {
        paths.push(None);
    }
    let is_remote = remote.is_some();
    paths
        .into_iter()
        .map(|path| Operand { path, is_remote })
        .collect()
}

/// The name that `source` gets inside the target folder.
fn name_of_copy(command: &Command, source: &ShellPath) -> ShellPath {
    // `rsync a/ b` copies what is in `a`.
    if command.is("rsync") && source.text.ends_with('/') {
        return ShellPath::literal(Start::Known, ".");
    }
    let name = source.text.trim_end_matches('/').rsplit('/').next();
    let mut name = ShellPath::literal(
        Start::Known,
        name.filter(|name| *name != "..").unwrap_or("."),
    );
    // A pattern matches files in the source folder, not in the target.
    if source.spelling != Spelling::Literal && name.text.contains(['*', '?', '[']) {
        name.spelling = Spelling::Partial;
    }
    name
}

//! Copies and moves, whose target may be a file or a folder.

use super::{Access, Arguments, Condition, Recorder};
use crate::toolkit::shell::Command;
use crate::toolkit::shell::argument::Argument;
use crate::toolkit::shell::path::{ShellPath, Spelling, Start};

/// Each source is joined to each target, so this keeps the work linear.
const MAX_COPIES: usize = 4096;

/// A source or the target.
#[derive(Clone)]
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
        let mut words = given.operands.iter().chain(&given.destination);
        let Some(&last) = words.next_back() else {
            return;
        };
        let others: Vec<_> = words
            .flat_map(|&word| operands(command, word).concat())
            .collect();
        // In a loop, the last word can name another target in each round.
        let rounds = MAX_COPIES.div_ceil(others.len() + 1);
        for last in operands(command, last).into_iter().take(rounds) {
            self.copy_once(
                command,
                given,
                [others.clone(), last].concat(),
                source,
                copy,
            );
        }
    }

    fn copy_once(
        &mut self,
        command: &Command,
        given: &Arguments<'_>,
        mut sources: Vec<Operand>,
        source: Access,
        copy: Access,
    ) {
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
        let has_one_source = sources.len() < 2
            || matches!(given.operands[..], [source, _] if source.has_known_variable());
        let may_be_file = has_one_source && !matches!(last_part, Some("" | "." | ".."));
        if may_be_file {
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
            let name = name_of_copy(command, path);
            let is_in_doubt = may_be_file && name.text != "." && given.destination.is_none();
            let condition = is_in_doubt.then_some(Condition::ParentIsFolder);
            self.path_if(condition, &target.join(&name, self.origin), copy);
        }
    }
}

/// The operands that `word` becomes, for each value of its variables.
fn operands(command: &Command, word: Argument<'_>) -> Vec<Vec<Operand>> {
    // One letter before the colon is a Windows drive.
    let remote = word.split_once(':').filter(|(host, _)| {
        ["scp", "rsync", "docker", "podman", "kubectl"]
            .iter()
            .any(|name| command.is(name))
            && host.text.len() > 1
            && !host.text.contains('/')
    });
    let is_remote = remote.is_some();
    let operand = |path| Operand { path, is_remote };
    let operands = |paths: Vec<ShellPath>| {
        if paths.is_empty() {
            return vec![operand(None)];
        }
        paths.into_iter().map(Some).map(operand).collect()
    };
    let path = remote.map_or(word, |(_, path)| path);
    path.paths_by_value().into_iter().map(operands).collect()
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

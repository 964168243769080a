//! The files that a line reads and changes, going by its redirections and its arguments.

mod arguments;
mod copy;
mod find;
mod special;
mod table;
#[cfg(test)]
mod tests;

use super::argument::Argument;
use super::command::lowercase_name;
use super::path::{ShellPath, Spelling, Start};
use super::{Command, Commands};
use arguments::Arguments;
use table::{Operands, Usage};

/// Each filter is joined to each folder, so this keeps the work linear.
const MAX_FILTERS: usize = 32;

/// What a command does to a file, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Read,
    /// The file is created, written, moved or removed, or its mode changes.
    Change,
    /// Like `Change`, and if the path is a folder, so is everything under it.
    ChangeTree,
}

/// What must be on the disk for a use to count, where the text has two readings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    /// Otherwise the word names a branch, as in `git checkout db/new-index`.
    Exists,
    /// Otherwise the parent is the name of the copy, as in `cp a.lock backup`.
    ParentIsFolder,
}

/// One path that a line reads or changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileUse {
    /// The path, joined to the folder that the command runs in.
    pub(crate) path: ShellPath,
    pub(crate) access: Access,
    pub(crate) condition: Option<Condition>,
}

impl Commands {
    /// The files that the line names and uses: those of its commands, then those it redirects.
    ///
    /// This never looks at the disk. A word of which nothing is known, such as `"$file"`, is left
    /// out. Each call works the list out anew.
    pub(crate) fn file_uses(&self) -> Vec<FileUse> {
        let mut uses = Vec::new();
        let origin = &self.0.origin;
        for command in self {
            let folder = &command.folder;
            let mut recorder = Recorder {
                uses: &mut uses,
                folder,
                origin,
            };
            recorder.command(command);
            if let Some(producer) = command.gets_names_from {
                find::handed_over(&mut recorder, &self.0.list[producer], command);
            }
        }
        // The disk does not yet have the folders that the line makes.
        if self
            .iter()
            .any(|command| command.is("mkdir") || command.is("new-item"))
        {
            for one in &mut uses {
                one.condition.take_if(|it| *it == Condition::ParentIsFolder);
            }
        }
        for redirect in self.redirects() {
            let folder = &redirect.folder;
            let target = Argument::new(&redirect.target, &redirect.expansions);
            let access = if redirect.writes {
                Access::Change
            } else {
                Access::Read
            };
            Recorder {
                uses: &mut uses,
                folder,
                origin,
            }
            .argument(target, access);
        }
        uses
    }
}

/// Collects the uses of one command.
struct Recorder<'a> {
    uses: &'a mut Vec<FileUse>,
    folder: &'a ShellPath,
    origin: &'a str,
}

impl Recorder<'_> {
    fn path(&mut self, path: &ShellPath, access: Access) {
        self.path_if(None, path, access);
    }

    fn path_if(&mut self, condition: Option<Condition>, path: &ShellPath, access: Access) {
        let path = self.folder.join(path, self.origin);
        self.uses.push(FileUse {
            path,
            access,
            condition,
        });
    }

    /// The files at any depth under `folder` that match the glob `name`.
    fn below(&mut self, folder: &ShellPath, name: &str, access: Access) {
        let below = ShellPath {
            spelling: Spelling::Pattern,
            ..ShellPath::literal(Start::Known, &format!("**/{name}"))
        };
        self.path(&folder.join(&below, self.origin), access);
    }

    fn argument(&mut self, argument: Argument<'_>, access: Access) {
        let text = argument.text;
        let is_stream = matches!(
            text,
            "-" | "/dev/null" | "/dev/stdin" | "/dev/stdout" | "/dev/stderr"
        );
        if !is_stream && !text.contains("://") {
            for path in argument.paths() {
                self.path(&path, access);
            }
        }
    }

    fn command(&mut self, command: &Command) {
        let (usage, args) = usage_of(command);
        let given = Arguments::read(usage, &args);
        if given.has(usage.harmless_with) {
            return;
        }
        for &(file, access) in &given.option_files {
            self.argument(file, access);
        }
        let operands = given.file_operands(usage);
        for name in given.file_filters.iter().take(MAX_FILTERS) {
            let mut folders: Vec<_> = operands.iter().flat_map(|it| it.paths()).collect();
            folders.extend(
                operands
                    .is_empty()
                    .then(|| ShellPath::literal(Start::Known, ".")),
            );
            for folder in &folders {
                self.below(folder, name, Access::Read);
            }
        }
        let change = if given.has(usage.recursive_with) {
            Access::ChangeTree
        } else {
            Access::Change
        };
        let mut each = |operands: &[Argument<'_>], access| {
            for &operand in operands {
                self.argument(operand, access);
            }
        };
        match usage.operands {
            Operands::Text => {}
            Operands::Read | Operands::CopyToLast if given.has(usage.changes_with) => {
                each(operands, change);
            }
            _ if given.has(usage.only_reads_with) => each(operands, Access::Read),
            Operands::Read => each(operands, Access::Read),
            Operands::Change => each(operands, change),
            Operands::ChangeTree => each(operands, Access::ChangeTree),
            Operands::First(access) => each(&operands[..operands.len().min(1)], access),
            Operands::LikePaths(access) => {
                let access = if given.has(usage.changes_with) {
                    change
                } else {
                    access
                };
                each(&Arguments::like_paths(operands), access);
            }
            Operands::GitPaths(access) => {
                let (mixed, paths) =
                    operands.split_at(given.before_dashes.unwrap_or(operands.len()));
                for path in Arguments::like_paths(mixed)
                    .iter()
                    .flat_map(|it| it.paths())
                {
                    let name = path.text.rsplit('/').next().unwrap_or_default();
                    let may_be_branch = !name.is_empty() && !name.contains('.');
                    self.path_if(may_be_branch.then_some(Condition::Exists), &path, access);
                }
                for &path in paths {
                    self.argument(path, access);
                }
            }
            Operands::CopyToLast => self.copy(command, &given, Access::Read, change),
            Operands::MoveToLast => {
                self.copy(command, &given, Access::ChangeTree, Access::ChangeTree);
            }
            Operands::Special(record) => record(self, &args),
        }
    }
}

/// The table's row for `command`, and the arguments that the row describes.
fn usage_of(command: &Command) -> (&'static Usage, Vec<Argument<'_>>) {
    let words = command.args.iter().zip(&command.expansions);
    let mut args: Vec<_> = words
        .map(|(text, expansions)| Argument::new(text, expansions))
        .collect();
    let name = lowercase_name(command.program());
    if let Some(subcommand) = command.subcommand()
        && let Some(usage) = table::find(&format!("{name}+{subcommand}"), false)
        && let Some(at) = args
            .iter()
            .position(|arg| std::ptr::eq(arg.text, subcommand))
    {
        return (usage, args.split_off(at + 1));
    }
    // `python -m black` is `black`.
    if name.starts_with("python") && args.first().is_some_and(|arg| arg.text == "-m") {
        for end in [3, 2] {
            let words = args
                .get(1..end)
                .unwrap_or_default()
                .iter()
                .map(|arg| arg.text);
            if let Some(usage) = table::find(&words.collect::<Vec<_>>().join("+"), false) {
                return (usage, args.split_off(end));
            }
        }
    }
    let is_powershell = command.expansions.iter().any(|it| it.backslash_separates);
    let usage = table::find(&name, is_powershell).unwrap_or_else(|| {
        // The arguments of the command that a wrapper starts are judged with that command.
        args.truncate(command.own_args);
        &table::OTHER
    });
    (usage, args)
}

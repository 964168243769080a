//! The programs whose arguments are not just options and operands.

use super::table::{self, Operands};
use super::{Access, Arguments, Recorder};
use crate::toolkit::shell::argument::Argument;
use crate::toolkit::shell::command::lowercase_name;
use crate::toolkit::shell::path::{ShellPath, Start};

/// The most starting points and names of one `find` that are combined with each other.
const MAX_FIND_ITEMS: usize = 32;

pub(super) fn dd(recorder: &mut Recorder<'_>, args: &[Argument<'_>]) {
    for (key, file) in args.iter().filter_map(|arg| arg.split_once('=')) {
        match key.text {
            "if" => recorder.argument(file, Access::Read),
            "of" => recorder.argument(file, Access::Change),
            _ => {}
        }
    }
}

/// `git show` and `git cat-file`, which take `REV:path` and, after `--`, plain paths.
pub(super) fn git_object(recorder: &mut Recorder<'_>, args: &[Argument<'_>]) {
    let mut parts = args.splitn(2, |arg| arg.text == "--");
    for object in parts.next().unwrap_or_default() {
        let Some(colon) = object
            .text
            .rfind(':')
            .filter(|_| !object.text.starts_with('-'))
        else {
            continue;
        };
        for mut path in object.slice(colon + 1, object.text.len()).paths() {
            // Without `./`, the path starts at the top of the work tree.
            if !path.text.starts_with("./") && !path.text.starts_with("../") {
                path.start = Start::Unknown;
            }
            recorder.path(&path, Access::Read);
        }
    }
    for &path in parts.next().unwrap_or_default() {
        recorder.argument(path, Access::Read);
    }
}

/// `find` only lists names, unless it deletes what it finds or hands it to a program.
pub(super) fn find(recorder: &mut Recorder<'_>, args: &[Argument<'_>]) {
    let leading = args
        .iter()
        .take_while(|arg| matches!(arg.text, "-H" | "-L" | "-P"));
    let args = &args[leading.count()..];
    let is_root = |arg: &&Argument<'_>| !arg.text.starts_with(['-', '(', '!']);
    let (roots, expression) = args.split_at(args.iter().take_while(is_root).count());
    let Some(access) = find_access(expression) else {
        return;
    };
    let mut folders: Vec<_> = roots.iter().flat_map(|root| root.paths()).collect();
    if roots.is_empty() {
        folders.push(ShellPath::literal(Start::Known, "."));
    }
    let names = find_names(expression);
    for folder in &folders {
        if names.is_empty() || names.len().min(folders.len()) > MAX_FIND_ITEMS {
            recorder.path(folder, access);
            continue;
        }
        for name in &names {
            recorder.below(folder, name, access);
        }
    }
}

/// The most that the actions of `find` do to what it finds.
fn find_access(expression: &[Argument<'_>]) -> Option<Access> {
    let has = |word| expression.iter().any(|arg| arg.text == word);
    if has("-delete") {
        return (!has("-empty")).then_some(Access::ChangeTree);
    }
    let is_action =
        |arg: &Argument<'_>| matches!(arg.text, "-exec" | "-execdir" | "-ok" | "-okdir");
    let mut access = None;
    for command in expression.split(is_action).skip(1) {
        let name = lowercase_name(command.first()?.text.rsplit('/').next()?);
        let usage = table::find(&name, false).unwrap_or(&table::OTHER);
        let edits_in_place = Arguments::read(usage, command).has(usage.changes_with);
        match usage.operands {
            Operands::Text => {}
            Operands::Change | Operands::ChangeTree | Operands::MoveToLast => {
                return Some(Access::ChangeTree);
            }
            _ if edits_in_place => return Some(Access::ChangeTree),
            _ => access = Some(Access::Read),
        }
    }
    access
}

/// The patterns of the `-name` tests that select files, and do not exclude them.
fn find_names<'a>(expression: &[Argument<'a>]) -> Vec<&'a str> {
    let text = |at: usize| expression.get(at).map_or("", |arg| arg.text);
    let selects = |&at: &usize| {
        let is_negated = at > 0 && matches!(text(at - 1), "!" | "-not");
        let is_pruned = text(at + 2) == "-prune" && text(at + 3) == "-o";
        matches!(text(at), "-name" | "-iname") && !is_negated && !is_pruned
    };
    let tests = (0..expression.len()).filter(selects);
    tests.map(|at| text(at + 1)).collect()
}

/// `git restore --staged` changes only the index.
pub(super) fn git_restore(recorder: &mut Recorder<'_>, args: &[Argument<'_>]) {
    let given = Arguments::read(&table::GIT_RESTORE, args);
    if !given.has("-S --staged") || given.has("-W --worktree") {
        for path in given.operands {
            recorder.argument(path, Access::ChangeTree);
        }
    }
}

/// The new name is in the folder of the old one.
pub(super) fn rename_item(recorder: &mut Recorder<'_>, args: &[Argument<'_>]) {
    let [old, new] = Arguments::read(&table::RENAME_ITEM, args).operands[..] else {
        return;
    };
    let parent = ShellPath::literal(Start::Known, "..");
    for (old, new) in old.paths().iter().zip(new.paths()) {
        recorder.path(old, Access::ChangeTree);
        let folder = old.join(&parent, recorder.origin);
        recorder.path(&folder.join(&new, recorder.origin), Access::Change);
    }
}

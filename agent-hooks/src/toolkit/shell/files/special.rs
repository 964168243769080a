//! The programs whose arguments are not just options and operands.

use super::{Access, Arguments, Recorder, table};
use crate::toolkit::shell::argument::Argument;
use crate::toolkit::shell::path::{ShellPath, Start};
use crate::toolkit::shell::syntax::Expansions;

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

/// `tar` reads or writes its archive, and unpacks into the folder after `-C`.
pub(super) fn tar(recorder: &mut Recorder<'_>, args: &[Argument<'_>]) {
    let [first, rest @ ..] = args else { return };
    // The first options need no dash, as in `tar czf`.
    let dash = if first.text.starts_with('-') { "" } else { "-" };
    let (options, expansions) = (format!("{dash}{}", first.text), Expansions::default());
    let first = if dash.is_empty() {
        *first
    } else {
        Argument::new(&options, &expansions)
    };
    let given = Arguments::read(&table::TAR, &[&[first], rest].concat());
    let packs = given.has("-c -r -u --create --append --update");
    if let Some(archive) = given.destination {
        recorder.argument(archive, if packs { Access::Change } else { Access::Read });
    }
    let unpacks = given.has("-x --extract") && !given.has("-O --to-stdout");
    for &(file, access) in &given.option_files {
        recorder.argument(file, if unpacks { access } else { Access::Read });
    }
    for &member in &given.operands {
        recorder.argument(member, Access::Read);
    }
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

//! Programs that find files and hand them to another one, with `-exec`, `xargs` or `$( )`.

use super::table::{self, Operands, Usage};
use super::{Access, Arguments, Recorder, usage_of};
use crate::toolkit::shell::Command;
use crate::toolkit::shell::argument::Argument;
use crate::toolkit::shell::command::lowercase_name;
use crate::toolkit::shell::path::{ShellPath, Start};

/// The most starting points and names of one `find` that are combined with each other.
const MAX_FIND_ITEMS: usize = 32;

/// `find` only lists names, unless it deletes what it finds or hands it to a program.
pub(super) fn find(recorder: &mut Recorder<'_>, args: &[Argument<'_>]) {
    if let Some(access) = find_access(args) {
        found(recorder, args, access);
    }
}

/// Records what `consumer` does to the files whose names `producer` prints.
pub(super) fn handed_over(recorder: &mut Recorder<'_>, producer: &Command, consumer: &Command) {
    let (usage, args) = usage_of(consumer);
    // A wrapper is judged by the command that it starts.
    let is_wrapper = consumer.own_args < consumer.args.len();
    let Some(access) = access_to_operands(usage, &args).filter(|_| !is_wrapper) else {
        return;
    };
    let (usage, args) = usage_of(producer);
    let given = Arguments::read(usage, &args);
    let lists_operands = match lowercase_name(producer.program()).as_str() {
        "find" | "gfind" => return found(recorder, &args, access),
        "echo" | "ls" => true,
        "git" if producer.subcommand() == Some("ls-files") => true,
        "grep" | "rg" | "git" => given.has("-l -L --files-with-matches --files"),
        _ => false,
    };
    // Only some of a folder's files are listed, so `grep -rl a . | xargs sed -i` is broad.
    let access = if access == Access::Read {
        access
    } else {
        Access::Change
    };
    let skipped = usize::from(producer.subcommand() == Some("ls-files"));
    for &operand in given
        .file_operands(usage)
        .iter()
        .skip(skipped)
        .filter(|_| lists_operands)
    {
        recorder.argument(operand, access);
    }
}

/// Records the files that `find` selects when it is given `args`.
fn found(recorder: &mut Recorder<'_>, args: &[Argument<'_>], access: Access) {
    let leading = args
        .iter()
        .take_while(|arg| matches!(arg.text, "-H" | "-L" | "-P"));
    let args = &args[leading.count()..];
    let is_root = |arg: &&Argument<'_>| !arg.text.starts_with(['-', '(', '!']);
    let (roots, expression) = args.split_at(args.iter().take_while(is_root).count());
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
fn find_access(args: &[Argument<'_>]) -> Option<Access> {
    let has = |word| args.iter().any(|arg| arg.text == word);
    if has("-delete") {
        return (!has("-empty")).then_some(Access::ChangeTree);
    }
    let is_action =
        |arg: &Argument<'_>| matches!(arg.text, "-exec" | "-execdir" | "-ok" | "-okdir");
    let accesses = args.split(is_action).skip(1).filter_map(|command| {
        let name = lowercase_name(command.first()?.text.rsplit('/').next()?);
        access_to_operands(table::find(&name, false).unwrap_or(&table::OTHER), command)
    });
    accesses.max()
}

/// What a program does to the files that it is handed, if anything.
fn access_to_operands(usage: &Usage, args: &[Argument<'_>]) -> Option<Access> {
    let given = Arguments::read(usage, args);
    match usage.operands {
        Operands::Text => None,
        _ if given.has(usage.harmless_with) => None,
        _ if given.has(usage.only_reads_with) => Some(Access::Read),
        _ if given.has(usage.changes_with) => Some(Access::ChangeTree),
        Operands::Change | Operands::ChangeTree | Operands::MoveToLast => Some(Access::ChangeTree),
        _ => Some(Access::Read),
    }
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

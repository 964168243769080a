//! The folder that git works in, and the commands that its subcommands run.

use super::folders::{self, Folders};
use super::{Context, code, shells, wrapped};
use crate::toolkit::shell::analysis::Analysis;
use crate::toolkit::shell::command::leading_options_with_value;
use crate::toolkit::shell::syntax::Word;

/// Applies each `-C`, and returns the subcommand with its arguments.
pub(super) fn enter<'a>(analysis: &mut Analysis, mut args: &'a [&'a Word]) -> &'a [&'a Word] {
    let with_value = leading_options_with_value("git");
    while let Some(option) = args.first().filter(|arg| arg.text.starts_with('-')) {
        args = &args[1..];
        if with_value.split(' ').any(|known| option.is(known))
            && let Some(value) = args.split_off_first()
            && option.is("-C")
            && !value.is("")
        {
            folders::change(analysis, value);
        }
    }
    args
}

pub(super) fn follow(analysis: &mut Analysis, args: &[&Word], context: &Context<'_>) {
    let [subcommand, args @ ..] = args else {
        return;
    };
    // These commands run at the top of the work tree or of a submodule.
    analysis.folders = Folders::unknown();
    let script = |analysis: &mut Analysis, word: &Word| {
        shells::posix(analysis, "git", |analysis| code(analysis, &[word]));
    };
    let (short, long): (_, &[&str]) = match (subcommand.text.as_str(), without_options(args)) {
        ("submodule", [action, rest @ ..]) if action.is("foreach") => {
            return match without_options(rest) {
                // Git gives the first word to a shell, and the others as its arguments.
                [first, rest @ ..] if rest.is_empty() || first.text.contains(' ') => {
                    script(analysis, &with_arguments(first, rest));
                }
                command => wrapped(analysis, command, context),
            };
        }
        ("bisect", [action, rest @ ..]) if action.is("run") => {
            return wrapped(analysis, rest, context);
        }
        ("rebase", _) => (Some('x'), &["--exec"]),
        ("difftool", _) => (Some('x'), &["--extcmd"]),
        ("filter-branch", _) => (None, FILTERS),
        _ => return,
    };
    for (at, arg) in args.iter().enumerate() {
        match value_start(&arg.text, short, long) {
            Some(start) if start < arg.text.len() => script(analysis, &arg.tail(start)),
            Some(_) if at + 1 < args.len() => script(analysis, args[at + 1]),
            _ => {}
        }
    }
}

const FILTERS: &[&str] = &[
    "--setup",
    "--env-filter",
    "--tree-filter",
    "--index-filter",
    "--parent-filter",
    "--msg-filter",
    "--commit-filter",
    "--tag-name-filter",
];

fn without_options<'a>(args: &'a [&'a Word]) -> &'a [&'a Word] {
    let options = args.iter().take_while(|arg| arg.text.starts_with('-'));
    &args[options.count()..]
}

/// The script followed by its arguments, each in quotes.
fn with_arguments(script: &Word, args: &[&Word]) -> Word {
    let mut whole = script.clone();
    for arg in args {
        let quote = if arg.is_literal() { "'" } else { "\"" };
        let text = arg.text.replace('\'', r"'\''");
        whole.text.extend([" ", quote, &text, quote]);
    }
    whole
}

/// Where the value starts in `arg`, if it is one of these options. Git accepts abbreviations.
fn value_start(arg: &str, short: Option<char>, long: &[&str]) -> Option<usize> {
    if arg.starts_with("--") {
        let name = arg.split('=').next()?;
        let is_known = name.len() > 2 && long.iter().any(|known| known.starts_with(name));
        return is_known.then_some(name.len() + 1);
    }
    // Only options that take no value can stand before it in a cluster, as in `-ix`.
    let rest = arg.strip_prefix('-')?;
    let rest = rest.trim_start_matches(['d', 'f', 'i', 'k', 'm', 'n', 'q', 'v', 'y']);
    Some(arg.len() - rest.strip_prefix(short?)?.len())
}

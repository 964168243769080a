//! Builtins and variables that turn text into code.

use super::{Context, Folders, code, shells};
use crate::toolkit::shell::analysis::{Analysis, Cause};
use crate::toolkit::shell::possible::loose_words;
use crate::toolkit::shell::syntax::{Word, name_len};

/// How many words of a variable's value are kept for guessing what a command receives.
const MAX_VALUE_WORDS: usize = 64;

pub(super) fn follow(analysis: &mut Analysis, name: &str, all: &[&Word], context: &Context<'_>) {
    let args = match all {
        [first, rest @ ..] if first.is("--") => rest,
        _ => all,
    };
    let has_option = |letter| {
        all.iter()
            .any(|arg| arg.text.starts_with('-') && arg.text.contains(letter))
    };
    let may_have_option = |letter| has_option(letter) || all.iter().any(|arg| !arg.is_literal());
    match (name, args) {
        ("eval", _) => code(analysis, args),
        ("source" | ".", [path, ..]) => {
            if path.text.starts_with('-') {
                analysis.incomplete(Cause::Unsupported(&path.text));
            }
            shells::script_file(analysis, name, path, context);
        }
        ("trap", [action, signals @ ..]) => {
            let is_action = !signals.is_empty() && !matches!(&*action.text, "-" | "-p" | "-l");
            if is_action || !action.is_literal() {
                analysis.folders = Folders::unknown();
                code(analysis, &[action]);
            }
        }
        ("alias", _) => {
            for arg in args
                .iter()
                .filter(|arg| !arg.is_literal() || arg.text.contains('='))
            {
                // The value joins whatever follows the alias, and need not be a whole command.
                analysis.incomplete(Cause::Unsupported(name));
                code(
                    analysis,
                    &[&arg.tail(arg.text.find('=').map_or(0, |at| at + 1))],
                );
            }
        }
        ("fc" | "compgen" | "complete" | "bind" | "enable" | "emulate" | "repeat", [_, ..])
        | ("fc", []) => analysis.incomplete(Cause::Unsupported(name)),
        ("hash", _) if may_have_option('p') => analysis.incomplete(Cause::Unsupported(name)),
        ("jobs", _) if may_have_option('x') => analysis.incomplete(Cause::Unsupported(name)),
        ("mapfile" | "readarray", _) if may_have_option('C') => {
            analysis.incomplete(Cause::Unsupported(name));
        }
        // These change how later lines are split into words.
        ("set" | "shopt", _) if changes_syntax(name, args) => {
            analysis.incomplete(Cause::Unsupported(name));
        }
        ("export", _) if !has_option('a') && !has_option('A') => {
            for arg in args {
                assigned(analysis, arg);
            }
        }
        ("printf", [first, ..]) if !first.prefix().is_empty() && !first.text.starts_with('-') => {}
        ("test" | "[", _) if !has_option('v') => {}
        // These evaluate a subscript in any name or number that they are given.
        (
            "declare" | "typeset" | "local" | "readonly" | "export" | "let" | "read" | "unset"
            | "mapfile" | "readarray" | "printf" | "test" | "[" | "wait" | "getopts",
            _,
        ) => {
            analysis.quoted_code.used = true;
            for arg in args {
                assigned(analysis, arg);
                if has_reference(args)
                    && let Some(at) = arg.text.find('=')
                {
                    assigned(analysis, &arg.tail(at + 1));
                }
            }
        }
        _ => {}
    }
}

/// Whether this is `declare -n`, which makes a value the name of another variable.
fn has_reference(args: &[&Word]) -> bool {
    args.first().is_some_and(|arg| {
        arg.text.len() < 8 && arg.text.starts_with('-') && arg.text.contains('n')
    })
}

fn changes_syntax(name: &str, args: &[&Word]) -> bool {
    args.iter().any(|arg| match arg.text.as_str() {
        "histexpand" | "keyword" | "interactive_comments" | "interactive-comments" => true,
        text => {
            name == "set"
                && text.starts_with('-')
                && !text.starts_with("--")
                && text.contains(['H', 'k'])
        }
    })
}

/// Keeps the words of a variable's value, for guessing what a command receives.
pub(super) fn note_value(analysis: &mut Analysis, name: &str, value: &str) {
    if analysis.spend_bytes(name.len()) {
        let values = analysis.found.variables.entry(name.to_owned()).or_default();
        values.extend(loose_words(value).take(MAX_VALUE_WORDS));
    }
}

/// Takes note of `NAME=value`, or of a bare name or value that ends up in a variable.
pub(super) fn assigned(analysis: &mut Analysis, word: &Word) {
    analysis.quoted_code.set |= word.quoted_code.substitution;
    let (name, rest) = word.text.split_at(name_len(&word.text));
    if let Some(value) = rest.trim_start_matches('+').strip_prefix('=')
        && word.nested.is_empty()
    {
        note_value(analysis, name, value);
    }
    match name {
        "HOME" | "IFS" => analysis.home.set = true,
        name @ ("BASH_ENV" | "BASH_ALIASES" | "BASH_CMDS" | "PROMPT_COMMAND" | "PS0" | "PS4") => {
            analysis.incomplete(Cause::Unsupported(name));
        }
        name if name.starts_with("BASH_FUNC_") => analysis.incomplete(Cause::Unsupported(name)),
        // Prompts and `ENV` are expanded again, and the others are integers.
        "ENV" | "PS1" | "PS2" | "RANDOM" | "SRANDOM" | "OPTIND" | "HISTCMD" | "SECONDS" => {
            analysis.quoted_code.used = true;
        }
        _ => {}
    }
}

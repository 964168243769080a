//! The commands in `find -exec`.

use super::{Context, Folders, require_one_field, wrapped};
use crate::toolkit::shell::analysis::{Analysis, Cause};
use crate::toolkit::shell::syntax::{FieldCount, Word};

pub(super) fn follow(analysis: &mut Analysis, mut args: &[&Word], context: &Context<'_>) {
    if context.open_ended {
        analysis.incomplete(Cause::Stdin("find"));
    }
    // A word that can become several could spell a whole action. File names are trusted not to.
    for arg in args {
        if arg.fields != FieldCount::Pattern
            || arg.text.starts_with(['{', '-']) && arg.text.contains(['-', ';'])
        {
            require_one_field(analysis, arg);
        }
    }
    let context = Context {
        redirects: context.redirects.clone(),
        ..Context::default()
    };
    let may_end = |arg: &&&Word| arg.is(";") || arg.is("+") || may_be_operator(arg);
    let after_last_terminator = args.iter().rev().take_while(|arg| !may_end(arg)).count();
    let outside = analysis.folders.clone();
    while let Some(arg) = args.split_off_first() {
        if is_action(arg) {
            analysis.folders = if arg.text.ends_with("dir") {
                Folders::unknown()
            } else {
                outside.clone()
            };
            let before = args;
            let command = take_command(&mut args);
            let mut unknown = before[..command.len()]
                .iter()
                .filter(|arg| may_be_operator(arg));
            // These words could hold another action: this `-exec` may be the value of a test such
            // as `-name`, or a variable may expand to the `;` that ends it.
            if command.iter().any(is_action) || unknown.nth(1).is_some() {
                analysis.incomplete(Cause::Unsupported(&arg.text));
            }
            wrapped(analysis, &command.iter().collect::<Vec<_>>(), &context);
        } else if may_start_action(arg, args) && args.len() > after_last_terminator + 1 {
            analysis.incomplete(Cause::Dynamic(&arg.text));
        }
    }
}

/// Whether `word` could expand to one of the words that `find` itself acts on.
fn may_be_operator(word: &Word) -> bool {
    word.fields == FieldCount::One
        && word.file_name().is_none()
        && (word.prefix().is_empty() || word.text.starts_with(['-', ';', '+']))
}

fn may_start_action(word: &Word, rest: &[&Word]) -> bool {
    let may_be_program = |next: &&Word| !next.text.starts_with(['-', '(', ')', '!']);
    may_be_operator(word) && rest.first().is_some_and(may_be_program)
}

fn is_action(word: &Word) -> bool {
    matches!(word.text.as_str(), "-exec" | "-execdir" | "-ok" | "-okdir")
}

/// Takes the words up to and over `;` or `{} +`.
fn take_command(args: &mut &[&Word]) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    while let Some(arg) = args.split_off_first() {
        if arg.is(";") {
            break;
        }
        if let Some(last) = words
            .last_mut()
            .filter(|last| arg.is("+") && last.text == "{}")
        {
            last.fields = FieldCount::Pattern;
            break;
        }
        words.push(arg.with_placeholder("{}", FieldCount::One));
    }
    words
}

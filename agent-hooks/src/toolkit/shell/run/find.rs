//! The commands in `find -exec`.

use super::{Context, require_one_field, wrapped};
use crate::toolkit::shell::reading::{Gap, Reading};
use crate::toolkit::shell::syntax::{Fields, Word};

pub(super) fn follow(reading: &mut Reading, mut args: &[&Word], context: &Context<'_>) {
    if context.open_ended {
        reading.gap(Gap::Stdin("find"));
    }
    // A word that can become several could spell a whole action. File names are trusted not to.
    for arg in args {
        if arg.fields != Fields::Pattern
            || arg.text.starts_with(['{', '-']) && arg.text.contains(['-', ';'])
        {
            require_one_field(reading, arg);
        }
    }
    let context = Context {
        redirects: context.redirects.clone(),
        ..Context::default()
    };
    let may_end = |arg: &&&Word| arg.is(";") || arg.is("+") || may_be_operator(arg);
    let after_last_terminator = args.iter().rev().take_while(|arg| !may_end(arg)).count();
    while let Some(arg) = args.split_off_first() {
        if is_action(arg) {
            let before = args;
            let command = take_command(&mut args);
            let mut unknown = before[..command.len()]
                .iter()
                .filter(|arg| may_be_operator(arg));
            // Another action could start in here: this one may be a value, or end at a variable.
            if command.iter().any(is_action) || unknown.nth(1).is_some() {
                reading.gap(Gap::Unsupported(&arg.text));
            }
            wrapped(reading, &command.iter().collect::<Vec<_>>(), &context);
        } else if may_start_action(arg, args) && args.len() > after_last_terminator + 1 {
            reading.gap(Gap::Dynamic(&arg.text));
        }
    }
}

/// Whether `word` could expand to one of the words that `find` itself acts on.
fn may_be_operator(word: &Word) -> bool {
    word.fields == Fields::One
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
            last.fields = Fields::Pattern;
            break;
        }
        words.push(arg.filled("{}", Fields::One));
    }
    words
}

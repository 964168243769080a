//! From statements to commands, following those that run other commands.

mod builtins;
mod find;
mod options;
mod shells;
mod wrappers;

use std::sync::Arc;

use super::reading::{Gap, Reading};
use super::syntax::{self, Fields, Redirection, Statement, Token, Word, grammar};
use super::{Command, Redirect};

/// What a command inherits from the wrappers around it.
#[derive(Clone, Default)]
pub(super) struct Context<'a> {
    /// The here-document or here-string on its input.
    stdin: Option<&'a Word>,
    /// The words and redirections of the command that pipes into it.
    piped_from: &'a [Token],
    /// Whether `xargs` appends arguments.
    open_ended: bool,
    redirects: Arc<[Redirect]>,
}

/// Lists the commands of a script.
pub(super) fn source(reading: &mut Reading, text: &str) {
    if !reading.spend(text.len()) {
        return;
    }
    // Depending on how it gets the text, a shell drops a NUL or stops at it.
    if text.contains('\0') {
        reading.gap(Gap::Syntax("a NUL character"));
    }
    for statement in syntax::scan(reading, text) {
        list(reading, &statement);
    }
}

fn list(reading: &mut Reading, statement: &Statement) {
    if let Err(gap) = grammar::confirm(statement) {
        reading.gap(gap);
    }
    let mut previous: [&[Token]; 2] = [&[], &[]];
    for run in statement.runs() {
        if let [Token::Data(word)] = run {
            // The variable or a value of a loop.
            builtins::assigned(reading, word);
        } else if run[0].is_in_simple_command() {
            let is_piped = matches!(previous[1], [Token::Mark("|" | "|&")]);
            simple_command(reading, run, if is_piped { previous[0] } else { &[] });
        }
        previous = [previous[1], run];
        for nested in run
            .iter()
            .filter_map(Token::word)
            .flat_map(|word| &word.nested)
        {
            if reading.enter() {
                list(reading, nested);
                reading.leave();
            }
        }
    }
}

fn simple_command(reading: &mut Reading, tokens: &[Token], piped_from: &[Token]) {
    let mut context = Context {
        piped_from,
        ..Context::default()
    };
    let mut words = Vec::new();
    let mut redirects = Vec::new();
    for token in tokens {
        match token {
            Token::Word(word) if words.is_empty() && word.is_assignment => {
                builtins::assigned(reading, word);
            }
            Token::Word(word) => words.push(word),
            Token::Redirection(redirection) => {
                if redirection.is_stdin {
                    let is_text = redirection.operator.starts_with("<<");
                    context.stdin = redirection.operand.get().filter(|_| is_text);
                }
                redirects.extend(file_redirect(reading, redirection));
            }
            _ => {}
        }
    }
    reading.found.redirects.extend_from_slice(&redirects);
    context.redirects = redirects.into();
    command(reading, &words, &context);
}

fn file_redirect(reading: &mut Reading, redirection: &Redirection) -> Option<Redirect> {
    let (operator, target) = (redirection.operator, redirection.operand.get()?);
    let is_descriptor = target
        .text
        .trim_end_matches('-')
        .bytes()
        .all(|byte| byte.is_ascii_digit());
    if operator.starts_with("<<") || operator == "<&" || (operator == ">&" && is_descriptor) {
        return None;
    }
    // Bash expands the target of `>&` a second time.
    if operator == ">&" && target.latent.substitution {
        reading.gap(Gap::Reevaluated);
    }
    reading.latent_code.used |= operator == ">&";
    let writes = operator != "<";
    if writes {
        reading.written.insert(file_name(target).to_owned());
    }
    Some(Redirect {
        target: target.text.clone(),
        writes,
        literal: target.is_literal(),
    })
}

/// Lists the command that `words` spell, and then what it runs.
pub(super) fn command(reading: &mut Reading, words: &[&Word], context: &Context<'_>) {
    let [program, args @ ..] = words else { return };
    // zsh reads `=rm` as the path of `rm`.
    if program.file_name().is_none() || program.text.starts_with('=') {
        reading.gap(Gap::Dynamic(&program.text));
    }
    require_one_field(reading, program);
    let name = file_name(program);
    if program.text.contains('/') {
        reading.executed.push(name.to_owned());
    }
    reading.found.list.push(Command {
        program: name.to_owned(),
        args: args.iter().map(|arg| arg.text.clone()).collect(),
        literal: args.iter().map(|arg| arg.is_literal()).collect(),
        open_ended: context.open_ended,
        redirects: Arc::clone(&context.redirects),
    });

    // File systems on macOS and Windows ignore case.
    let name = name.to_ascii_lowercase();
    match name.trim_end_matches(".exe") {
        "find" | "gfind" => find::follow(reading, args, context),
        "tee" => reading
            .written
            .extend(args.iter().map(|arg| file_name(arg).to_owned())),
        name => {
            wrappers::follow(reading, name, args, context);
            shells::follow(reading, name, args, context);
            builtins::follow(reading, name, args, context);
        }
    }
}

/// Lists a command that another one starts.
fn wrapped(reading: &mut Reading, words: &[&Word], context: &Context<'_>) {
    let size = words.iter().map(|word| word.text.len() + 1).sum();
    if reading.spend(size) && reading.keep(words.len()) && reading.enter() {
        command(reading, words, context);
        reading.leave();
    }
}

/// Lists the shell code that `words` spell when joined by spaces.
fn code(reading: &mut Reading, words: &[&Word]) {
    if let Some(word) = words.iter().find(|word| !word.is_literal()) {
        reading.gap(Gap::Dynamic(&word.text));
    }
    if reading.enter() {
        source(reading, &joined(words));
        reading.leave();
    }
}

fn joined(words: &[&Word]) -> String {
    words
        .iter()
        .map(|word| word.text.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Reports a word that could become several, and so move the program to another place.
fn require_one_field(reading: &mut Reading, word: &Word) {
    match word.fields {
        Fields::One => {}
        Fields::Home => reading.home.used = true,
        Fields::Pattern | Fields::Any => reading.gap(Gap::Dynamic(&word.text)),
    }
}

fn file_name(word: &Word) -> &str {
    word.file_name().unwrap_or(&word.text)
}

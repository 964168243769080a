//! Walks the statements and lists their commands, including those that other commands start.

mod builtins;
mod find;
mod options;
mod shells;
mod wrappers;

use std::sync::Arc;

use super::analysis::{Analysis, Cause};
use super::syntax::{self, FieldCount, Redirection, Statement, Token, Word, grammar};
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
pub(super) fn source(analysis: &mut Analysis, text: &str) {
    if !analysis.spend_bytes(text.len()) {
        return;
    }
    // Depending on how it gets the text, a shell drops a NUL or stops at it.
    if text.contains('\0') {
        analysis.incomplete(Cause::Syntax("a NUL character"));
    }
    for statement in syntax::scan(analysis, text) {
        list(analysis, &statement);
    }
}

fn list(analysis: &mut Analysis, statement: &Statement) {
    if !grammar::is_valid(statement) {
        let problem = "an operator or a reserved word is missing or out of place";
        analysis.incomplete(Cause::Syntax(problem));
    }
    let mut previous: [&[Token]; 2] = [&[], &[]];
    for group in statement.groups() {
        if let [Token::Data(word)] = group {
            // The variable or a value of a loop.
            builtins::assigned(analysis, word);
        } else if group[0].is_in_simple_command() {
            let is_piped = matches!(previous[1], [Token::Syntax("|" | "|&")]);
            simple_command(analysis, group, if is_piped { previous[0] } else { &[] });
        }
        previous = [previous[1], group];
        for nested in group
            .iter()
            .filter_map(Token::word)
            .flat_map(|word| &word.nested)
        {
            if analysis.enter() {
                list(analysis, nested);
                analysis.leave();
            }
        }
    }
}

fn simple_command(analysis: &mut Analysis, tokens: &[Token], piped_from: &[Token]) {
    let mut context = Context {
        piped_from,
        ..Context::default()
    };
    let mut words = Vec::new();
    let mut redirects = Vec::new();
    for token in tokens {
        match token {
            Token::Word(word) if words.is_empty() && word.is_assignment => {
                builtins::assigned(analysis, word);
            }
            Token::Word(word) => words.push(word),
            Token::Redirection(redirection) => {
                if redirection.is_stdin {
                    let is_text = redirection.operator.starts_with("<<");
                    context.stdin = redirection.operand.get().filter(|_| is_text);
                }
                redirects.extend(file_redirect(analysis, redirection));
            }
            _ => {}
        }
    }
    analysis.found.redirects.extend_from_slice(&redirects);
    context.redirects = redirects.into();
    command(analysis, &words, &context);
}

fn file_redirect(analysis: &mut Analysis, redirection: &Redirection) -> Option<Redirect> {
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
    if operator == ">&" && target.quoted_code.substitution {
        analysis.incomplete(Cause::Reevaluated);
    }
    analysis.quoted_code.used |= operator == ">&";
    let writes = operator != "<";
    if writes {
        analysis.written.insert(file_name(target).to_owned());
    }
    Some(Redirect {
        target: target.text.clone(),
        writes,
        literal: target.is_literal(),
    })
}

/// Lists the command that `words` spell, and then what it runs.
pub(super) fn command(analysis: &mut Analysis, words: &[&Word], context: &Context<'_>) {
    let [program, args @ ..] = words else { return };
    // zsh reads `=rm` as the path of `rm`.
    if program.file_name().is_none() || program.text.starts_with('=') {
        analysis.incomplete(Cause::Dynamic(&program.text));
    }
    require_one_field(analysis, program);
    let name = file_name(program);
    if program.text.contains('/') {
        analysis.executed.push(name.to_owned());
    }
    analysis.found.list.push(Command {
        program: name.to_owned(),
        args: args.iter().map(|arg| arg.text.clone()).collect(),
        literal: args.iter().map(|arg| arg.is_literal()).collect(),
        open_ended: context.open_ended,
        redirects: Arc::clone(&context.redirects),
    });

    // File systems on macOS and Windows ignore case.
    let name = name.to_ascii_lowercase();
    match name.trim_end_matches(".exe") {
        "find" | "gfind" => find::follow(analysis, args, context),
        "tee" => analysis
            .written
            .extend(args.iter().map(|arg| file_name(arg).to_owned())),
        name => {
            wrappers::follow(analysis, name, args, context);
            shells::follow(analysis, name, args, context);
            builtins::follow(analysis, name, args, context);
        }
    }
}

/// Lists a command that another one starts.
fn wrapped(analysis: &mut Analysis, words: &[&Word], context: &Context<'_>) {
    let size = words.iter().map(|word| word.text.len() + 1).sum();
    if analysis.spend_bytes(size) && analysis.spend_tokens(words.len()) && analysis.enter() {
        command(analysis, words, context);
        analysis.leave();
    }
}

/// Lists the shell code that `words` spell when joined by spaces.
fn code(analysis: &mut Analysis, words: &[&Word]) {
    if let Some(word) = words.iter().find(|word| !word.is_literal()) {
        analysis.incomplete(Cause::Dynamic(&word.text));
    }
    if analysis.enter() {
        source(analysis, &joined(words));
        analysis.leave();
    }
}

fn joined(words: &[&Word]) -> String {
    words
        .iter()
        .map(|word| word.text.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Reports a word that could expand to several, so that a different word would be the program.
fn require_one_field(analysis: &mut Analysis, word: &Word) {
    match word.fields {
        FieldCount::One => {}
        FieldCount::Home => analysis.home.used = true,
        FieldCount::Pattern | FieldCount::Any => analysis.incomplete(Cause::Dynamic(&word.text)),
    }
}

fn file_name(word: &Word) -> &str {
    word.file_name().unwrap_or(&word.text)
}

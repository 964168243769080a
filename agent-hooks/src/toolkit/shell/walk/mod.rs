//! Walks the statements and lists their commands, including those that other commands start.

mod builtins;
mod find;
mod folders;
mod git;
mod options;
mod runners;
mod shells;
mod variables;
mod wrappers;

use std::ops::Range;
use std::sync::Arc;

use super::analysis::{Analysis, Cause};
use super::command::{lowercase_name, without_exe};
use super::possible::Unlisted;
use super::syntax::{self, FieldCount, Redirection, Statement, Token, Word, grammar};
use super::{Command, Redirect};
pub(super) use folders::Folders;
use folders::Scopes;
pub(super) use runners::is_runner;
pub(super) use variables::Variables;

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

impl Context<'_> {
    pub(super) fn with_redirects(redirects: Vec<Redirect>) -> Self {
        Self {
            redirects: redirects.into(),
            ..Self::default()
        }
    }
}

/// Lists the commands of a script. `offset` is where it starts in the original line, if it does.
pub(super) fn source(analysis: &mut Analysis, text: &str, offset: Option<usize>) {
    if !analysis.spend_bytes(text.len()) {
        return;
    }
    // Depending on how it gets the text, a shell drops a NUL or stops at it.
    if text.contains('\0') {
        analysis.incomplete(Cause::Syntax("a NUL character"));
    }
    for statement in syntax::scan(analysis, text, offset) {
        list(analysis, &statement);
    }
}

fn list(analysis: &mut Analysis, statement: &Statement) {
    if !grammar::is_valid(statement) {
        let problem = "an operator or a reserved word is missing or out of place";
        analysis.incomplete(Cause::Syntax(problem));
    }
    let mut previous: [&[Token]; 2] = [&[], &[]];
    let mut scopes = Scopes::new(analysis);
    let mut producer = None;
    let groups: Vec<_> = statement.groups().collect();
    for (at, &group) in groups.iter().enumerate() {
        let before = analysis.folders.clone();
        let first = analysis.found.list.len();
        if let [Token::Syntax(syntax)] = group {
            scopes.pass(analysis, syntax);
            if matches!(*syntax, "for" | "select") {
                loop_header(analysis, &groups[at + 1..]);
            }
        } else if let [Token::Data(word)] = group {
            // The variable or a value of a loop.
            builtins::assigned(analysis, word);
        } else if group[0].is_in_simple_command() {
            let is_piped = matches!(previous[1], [Token::Syntax("|" | "|&")]);
            simple_command(analysis, group, if is_piped { previous[0] } else { &[] });
            let follows_command = is_piped && previous[0].iter().all(Token::is_in_simple_command);
            let piped_from = producer.filter(|_| follows_command);
            producer = pipe(&mut analysis.found.list, first, piped_from);
        }
        previous = [previous[1], group];
        let end = analysis.found.list.len();
        for token in group {
            let inner = analysis.found.list.len();
            for statements in token.word().iter().flat_map(|word| &word.nested) {
                substitution(analysis, statements, &before);
            }
            // In `rm $(find ..)`, the substitution is a whole argument.
            let is_argument = matches!(token, Token::Word(word) if word.text.starts_with("$(") && word.text.ends_with(')'));
            if is_argument && inner < analysis.found.list.len() && first < end {
                analysis.found.list[end - 1].gets_names_from = Some(inner);
            }
        }
    }
    scopes.pass(analysis, if statement.is_background { "&" } else { ";" });
}

/// Connects one part of a pipeline, which is listed from `first` on, to the `producer` of its input.
/// Returns the producer for the next part.
fn pipe(list: &mut [Command], first: usize, producer: Option<usize>) -> Option<usize> {
    const PASS_LINES_ON: [&str; 5] = ["grep", "head", "sort", "tail", "uniq"];
    let part = &mut list[first..];
    for command in part.iter_mut().skip_while(|it| !it.is("xargs")).skip(1) {
        command.gets_names_from = producer;
    }
    let program = part.first()?;
    let passes_on = PASS_LINES_ON.iter().any(|name| program.is(name));
    producer.filter(|_| passes_on).or(Some(first))
}

/// Gives a loop's variable its values. `groups` are those that follow the `for`.
fn loop_header(analysis: &mut Analysis, groups: &[&[Token]]) {
    let [[Token::Data(name)], [Token::Syntax("in")], list @ ..] = groups else {
        return;
    };
    let words = list.iter().map_while(|group| match group {
        [Token::Data(word)] => Some(word),
        _ => None,
    });
    let words: Vec<_> = words.collect();
    analysis.variables.assign_each(name, &words);
    for word in words.iter().filter(|word| word.nested.is_empty()) {
        builtins::note_value(analysis, &name.text, &word.text);
    }
}

/// Lists the body of a substitution, which runs in a subshell that starts in `folders`.
fn substitution(analysis: &mut Analysis, statements: &[Statement], folders: &Folders) {
    if analysis.enter() {
        let outside = std::mem::replace(&mut analysis.folders, folders.clone());
        for statement in statements {
            list(analysis, statement);
        }
        analysis.folders = outside;
        analysis.leave();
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
    // Before a program, an assignment holds for that program alone.
    for token in tokens.iter().filter(|_| words.is_empty()) {
        if let Token::Word(assignment) = token {
            analysis.variables.assign(assignment);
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
    Some(redirect(analysis, target, operator != "<"))
}

pub(super) fn redirect(analysis: &mut Analysis, target: &Word, writes: bool) -> Redirect {
    if writes {
        analysis.written.insert(file_name(target).to_owned());
    }
    Redirect {
        target: target.text.clone(),
        writes,
        literal: target.is_literal(),
        expansions: analysis.variables.expansions(target),
        folder: Arc::clone(&analysis.folders.current),
    }
}

/// Lists the command that `words` spell, and then what it runs.
pub(super) fn command(analysis: &mut Analysis, words: &[&Word], context: &Context<'_>) {
    let [program, args @ ..] = words else { return };
    // zsh reads `=rm` as the path of `rm`.
    if program.file_name().is_none() || program.text.starts_with('=') {
        analysis.incomplete(Cause::Dynamic(&program.text));
    }
    require_one_field(analysis, program);
    if program.fields == FieldCount::Any && program.file_name().is_none() && args.is_empty() {
        unseen_code(analysis, program);
    }
    let name = file_name(program);
    if program.text.contains('/') {
        analysis.executed.push(name.to_owned());
    }
    let program_name = without_exe(name).to_owned();
    // File systems on macOS and Windows ignore case.
    let name = lowercase_name(name);
    let outside = analysis.folders.clone();
    let git_args = (name == "git").then(|| git::enter(analysis, args));
    let index = analysis.found.list.len();
    analysis.found.list.push(Command {
        own_args: args.len(),
        program: program_name,
        span: span(words),
        has_unknown_program: program.file_name().is_none(),
        args: args.iter().map(|arg| arg.text.clone()).collect(),
        literal: args.iter().map(|arg| arg.is_literal()).collect(),
        expansions: args
            .iter()
            .map(|arg| analysis.variables.expansions(arg))
            .collect(),
        gets_names_from: None,
        folder: Arc::clone(&analysis.folders.current),
        open_ended: context.open_ended,
        redirects: Arc::clone(&context.redirects),
    });

    match name.as_str() {
        "git" => git::follow(analysis, git_args.unwrap_or_default(), context),
        "find" | "gfind" => find::follow(analysis, args, context),
        "tee" => analysis
            .written
            .extend(args.iter().map(|arg| file_name(arg).to_owned())),
        name => {
            wrappers::follow(analysis, name, args, context);
            shells::follow(analysis, name, args, context);
            builtins::follow(analysis, name, args, context);
            runners::follow(analysis, name, args, context);
        }
    }
    if let [this, started, ..] = &mut analysis.found.list[index..] {
        this.own_args = args.len().saturating_sub(started.args.len() + 1);
    }
    if !RUN_IN_THE_SAME_SHELL.contains(&name.as_str()) {
        analysis.folders = outside;
    }
    folders::follow(analysis, &name, args);
    analysis.variables.follow(&name, args);
}

/// The bytes of the original line from the first of `words` to the last.
fn span(words: &[&Word]) -> Option<Range<usize>> {
    Some(words.first()?.span.as_ref()?.start..words.last()?.span.as_ref()?.end)
}

/// A `cd` that one of these runs also moves the commands after it.
const RUN_IN_THE_SAME_SHELL: &[&str] = &[
    ".",
    "builtin",
    "command",
    "eval",
    "nocorrect",
    "noglob",
    "source",
    "time",
];

/// Notes that whole commands come from `word`, an expansion such as `$code` or `$(curl ..)`.
fn unseen_code(analysis: &mut Analysis, word: &Word) {
    /// Words by which a tool is asked for its shell set-up, as in `eval "$(pyenv init -)"`.
    const SET_UP: &[&str] = &[
        "activate",
        "agent",
        "completion",
        "completions",
        "dircolors",
        "env",
        "export",
        "hook",
        "init",
        "shellenv",
    ];
    let mut parts = word.text.split([' ', '-', '(', ')', '`']);
    let is_set_up = word.text.contains(['(', '`']) && parts.any(|part| SET_UP.contains(&part));
    // The line's own text has the values of these.
    let variable = word.text.trim_matches(['$', '{', '}']);
    let is_spelled =
        matches!(variable, "@" | "*") || analysis.found.variables.contains_key(variable);
    if !is_set_up && !is_spelled {
        analysis.may_also_run(Unlisted::Anything);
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
        source(analysis, &joined(words), None);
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

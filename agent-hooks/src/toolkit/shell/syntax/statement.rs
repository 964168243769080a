//! Splits text into statements, telling reserved words and patterns from commands.

use super::quoting::Position;
use super::scanner::ShellScanner;
use super::word::Word;
use super::{Statement, Token};
use crate::toolkit::shell::analysis::{Cause, MAX_DEPTH};

/// Longest first.
const OPERATORS: &[&str] = &[
    "\n", ";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|", "(", ")",
];
const OPENERS: &[&str] = &["{", "if", "while", "until", "for", "select", "case", "[["];
const OTHER_RESERVED: &[&str] = &[
    "}", "then", "elif", "else", "fi", "do", "done", "esac", "function", "coproc", "!",
];
const TAKE_ARRAYS: &[&str] = &[
    "declare", "typeset", "local", "export", "readonly", "eval", "let",
];

/// What the next word would be.
#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Command,
    /// After `time` or `coproc name`: a compound command, or more of this simple one.
    CommandOrMore,
    CoprocName,
    /// After an assignment or a redirection, where no word is reserved.
    Program,
    Argument(Position),
    LoopName,
    LoopIn,
    LoopList,
    CaseSubject,
    CaseIn,
    PatternOrEsac,
    Pattern,
    FunctionName,
    FunctionBody,
}

struct StatementBuilder {
    tokens: Vec<Token>,
    /// The compound commands that are open.
    open: Vec<&'static str>,
    well_formed: bool,
    expect: Expect,
}

impl StatementBuilder {
    fn new() -> Self {
        Self {
            tokens: Vec::new(),
            open: Vec::new(),
            well_formed: true,
            expect: Expect::Command,
        }
    }

    fn push_syntax(&mut self, text: &'static str, next: Expect) {
        self.tokens.push(Token::Syntax(text));
        self.expect = next;
    }

    fn close(&mut self, openers: &[&str]) {
        self.well_formed &= self
            .open
            .pop()
            .is_some_and(|opener| openers.contains(&opener));
    }

    /// Ends `time` as a command of its own, so that a compound command can follow it.
    fn end_prefix(&mut self) {
        if self.expect == Expect::CommandOrMore {
            self.push_syntax(";", Expect::Command);
        }
    }

    fn awaits_operand(&self) -> bool {
        self.expect == Expect::FunctionBody
            || matches!(
                self.tokens.last(),
                Some(Token::Syntax("&&" | "||" | "|" | "|&"))
            )
    }

    fn finish(&mut self, statements: &mut Vec<Statement>, is_background: bool) {
        let done = std::mem::replace(self, Self::new());
        let well_formed = done.well_formed && done.open.is_empty() && !done.awaits_operand();
        if !done.tokens.is_empty() {
            statements.push(Statement {
                tokens: done.tokens,
                well_formed,
                is_background,
            });
        }
    }
}

impl ShellScanner<'_> {
    /// Reads to the end of the text or, in a substitution, over the `)` that closes it.
    pub(super) fn statements(&mut self, in_substitution: bool) -> Vec<Statement> {
        let mut statements = Vec::new();
        let mut current = StatementBuilder::new();
        loop {
            self.skip_blanks();
            if self.peek().is_none() || !self.analysis.spend_tokens(1) {
                self.give_up();
                if in_substitution {
                    self.error("a substitution is not closed");
                }
                break;
            }
            if self.sees_word() {
                self.take_word(&mut current);
            } else if self.take_redirection(&mut current, None) || self.take_parens(&mut current) {
            } else if let Some(operator) = self.eat_any(OPERATORS) {
                if operator == ")" && in_substitution && current.open.is_empty() {
                    break;
                }
                if operator == "\n" {
                    self.heredoc_bodies(in_substitution);
                }
                take_operator(&mut current, operator, &mut statements);
            }
            if current.open.len() > MAX_DEPTH {
                self.analysis.incomplete(Cause::TooDeep);
                current.well_formed = false;
            }
        }
        if !self.pending.is_empty() {
            self.error("a here-document has no body");
        }
        current.finish(&mut statements, false);
        statements
    }

    fn take_redirection(
        &mut self,
        current: &mut StatementBuilder,
        descriptor: Option<&str>,
    ) -> bool {
        let Some(redirection) = self.redirection(descriptor) else {
            return false;
        };
        current.tokens.push(Token::Redirection(redirection));
        match current.expect {
            Expect::Command | Expect::CommandOrMore | Expect::CoprocName => {
                current.expect = Expect::Program;
            }
            Expect::Program | Expect::Argument(_) => {}
            _ => current.well_formed = false,
        }
        true
    }

    /// Takes `(( ))`, or the `()` of a function definition.
    fn take_parens(&mut self, current: &mut StatementBuilder) -> bool {
        if !self.sees("(") || matches!(current.expect, Expect::PatternOrEsac | Expect::Pattern) {
            return false;
        }
        let mut expression = Word::default();
        if self.arithmetic(&mut expression) {
            self.analysis.bashisms += 1;
            current.end_prefix();
            let is_loop = current.expect == Expect::LoopName;
            let outline = if is_loop { "((;;))" } else { "((1))" };
            current.tokens.push(Token::Expression(outline, expression));
            current.expect = if is_loop {
                Expect::LoopIn
            } else {
                Expect::Command
            };
            return true;
        }
        let start = self.at;
        self.eat("(");
        self.skip_blanks();
        if !self.eat(")") {
            self.at = start;
            return false;
        }
        match current.tokens.pop() {
            Some(Token::Word(name) | Token::Data(name)) => current.tokens.push(Token::Data(name)),
            other => {
                current.tokens.extend(other);
                current.well_formed = false;
            }
        }
        current.push_syntax("()", Expect::FunctionBody);
        true
    }

    fn take_word(&mut self, current: &mut StatementBuilder) {
        let may_be_reserved = matches!(
            current.expect,
            Expect::Command | Expect::CommandOrMore | Expect::CoprocName | Expect::FunctionBody
        );
        let word = self.word(match current.expect {
            Expect::Argument(position) => position,
            Expect::Program => Position::Prefix,
            _ if may_be_reserved => Position::Prefix,
            _ => Position::Other,
        });
        if matches!(self.peek(), Some('<' | '>')) && !word.quoted {
            if word.text.starts_with('{') && word.text.ends_with("]}") {
                self.analysis.incomplete(Cause::Unsupported(&word.text));
            }
            if is_descriptor(&word) && self.take_redirection(current, Some(&word.text)) {
                return;
            }
        }
        let bare = if word.is_bare() {
            word.text.as_str()
        } else {
            ""
        };
        let reserved = OPENERS
            .iter()
            .chain(OTHER_RESERVED)
            .find(|reserved| **reserved == bare);
        match (current.expect, reserved.copied()) {
            (_, Some(reserved)) if may_be_reserved => self.take_reserved(current, reserved),
            (Expect::LoopIn, Some(reserved @ ("do" | "{")))
            | (Expect::PatternOrEsac, Some(reserved @ "esac")) => {
                self.take_reserved(current, reserved);
            }
            (Expect::LoopIn, _) if bare == "in" => current.push_syntax("in", Expect::LoopList),
            (Expect::CaseIn, _) if bare == "in" => current.push_syntax("in", Expect::PatternOrEsac),
            (expect, _) => {
                current.well_formed &= !(expect == Expect::Command && bare == "in");
                take_plain_word(current, word);
            }
        }
    }

    fn take_reserved(&mut self, current: &mut StatementBuilder, reserved: &'static str) {
        if current.expect == Expect::FunctionBody && !OPENERS.contains(&reserved) {
            current.well_formed = false;
        }
        // `time` is not always a keyword, and then `||` in here would start a command.
        if reserved == "[[" && current.expect == Expect::CommandOrMore {
            self.analysis.incomplete(Cause::Unsupported("time [["));
        }
        current.end_prefix();
        let mut next = Expect::Command;
        match reserved {
            // Neither changes what runs, so neither becomes a token.
            "!" => return current.expect = Expect::Command,
            "coproc" => return current.expect = Expect::CoprocName,
            "[[" => {
                let condition = self.condition();
                current
                    .tokens
                    .push(Token::Expression("[[ word ]]", condition));
                return current.expect = Expect::Command;
            }
            "function" => next = Expect::FunctionName,
            "for" | "select" => next = Expect::LoopName,
            "case" => next = Expect::CaseSubject,
            "}" => current.close(&["{"]),
            "done" => current.close(&["while", "until", "for", "select"]),
            "esac" => current.close(&["case"]),
            "fi" => current.close(&["if"]),
            // In `for ..; { ..; }` the braces take the place of `do` and `done`.
            "{" if current.expect == Expect::LoopIn => current.close(&["for", "select"]),
            _ => {}
        }
        if OPENERS.contains(&reserved) {
            current.open.push(reserved);
        }
        current.push_syntax(reserved, next);
    }

    /// Reads up to and over `]]`, keeping only what could run.
    fn condition(&mut self) -> Word {
        self.analysis.bashisms += 1;
        let mut condition = Word::default();
        let mut position = Position::Other;
        loop {
            self.skip_blanks();
            if self.sees_word()
                || (position == Position::Regex && (self.sees("(") || self.sees("|")))
            {
                let word = self.word(position);
                let bare = if word.is_bare() {
                    word.text.as_str()
                } else {
                    ""
                };
                if bare == "]]" {
                    return condition;
                }
                self.analysis.quoted_code.used |=
                    matches!(bare, "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge" | "-v");
                position = if bare == "=~" {
                    Position::Regex
                } else {
                    Position::Other
                };
                condition.add_substitutions(word);
            } else if !self.inner_newline()
                && self.eat_any(&["&&", "||", "(", ")", "<", ">"]).is_none()
            {
                self.error("`[[` is not closed");
                return condition;
            }
        }
    }
}

/// Whether `word` is the `2` of `2>` or the `{fd}` of `{fd}>`.
fn is_descriptor(word: &Word) -> bool {
    let name = word
        .text
        .strip_prefix('{')
        .and_then(|text| text.strip_suffix('}'));
    name.map_or_else(
        || word.text.bytes().all(|byte| byte.is_ascii_digit()),
        |name| !name.is_empty() && super::name_len(name) == name.len(),
    )
}

fn take_plain_word(current: &mut StatementBuilder, word: Word) {
    use Expect::{Argument, CommandOrMore, CoprocName, FunctionBody, Program};

    let expect = current.expect;
    current.well_formed &= !matches!(expect, FunctionBody | Expect::LoopIn | Expect::CaseIn);
    let (is_command, next) = match expect {
        Expect::LoopName => (false, Expect::LoopIn),
        Expect::LoopList => (false, expect),
        Expect::CaseSubject => (false, Expect::CaseIn),
        Expect::PatternOrEsac | Expect::Pattern => (false, Expect::Pattern),
        Expect::FunctionName => (false, FunctionBody),
        Argument(_) => (true, expect),
        _ if word.is_assignment => (true, Program),
        _ if TAKE_ARRAYS.contains(&word.text.as_str()) => (true, Argument(Position::Declaration)),
        CoprocName => (true, CommandOrMore),
        Expect::Command | CommandOrMore if word.is_bare() && word.is("time") => {
            (true, CommandOrMore)
        }
        CommandOrMore if word.is("-p") || word.is("--") => (true, CommandOrMore),
        _ => (true, Argument(Position::Other)),
    };
    current.tokens.push(if is_command {
        Token::Word(word)
    } else {
        Token::Data(word)
    });
    current.expect = next;
}

fn take_operator(
    current: &mut StatementBuilder,
    operator: &'static str,
    statements: &mut Vec<Statement>,
) {
    match (operator, current.expect) {
        ("\n", _) if current.awaits_operand() => {}
        ("\n", Expect::CaseIn | Expect::PatternOrEsac | Expect::LoopIn) => {}
        ("\n" | ";", Expect::LoopIn | Expect::LoopList) => current.push_syntax(";", Expect::LoopIn),
        ("(", Expect::PatternOrEsac) | ("|", Expect::Pattern) => {
            current.push_syntax(operator, Expect::Pattern);
        }
        (")", Expect::Pattern) => current.push_syntax(operator, Expect::Command),
        (";;" | ";&" | ";;&", _) if current.open.last() == Some(&"case") => {
            current.push_syntax(operator, Expect::PatternOrEsac);
        }
        ("\n", _) if current.open.is_empty() => current.finish(statements, false),
        (";" | "&", _) if current.open.is_empty() && !current.awaits_operand() => {
            if current.tokens.is_empty() {
                current.push_syntax(operator, Expect::Command);
                current.well_formed = false;
            }
            current.finish(statements, operator == "&");
        }
        ("(", _) => {
            current.end_prefix();
            current.open.push(operator);
            current.push_syntax(operator, Expect::Command);
        }
        (")", _) => {
            current.close(&["("]);
            current.push_syntax(operator, Expect::Command);
        }
        (_, expect) => {
            current.well_formed &= matches!(
                expect,
                Expect::Command | Expect::CommandOrMore | Expect::Program | Expect::Argument(_)
            );
            current.push_syntax(operator, Expect::Command);
        }
    }
}

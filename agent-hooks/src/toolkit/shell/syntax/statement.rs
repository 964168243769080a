//! Splits text into statements, telling reserved words and patterns from commands.

use super::scanner::Scanner;
use super::word::Word;
use super::word_scan::Place;
use super::{Statement, Token};
use crate::toolkit::shell::reading::{Gap, MAX_DEPTH};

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
    Argument(Place),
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

struct Builder {
    tokens: Vec<Token>,
    /// The compound commands that are open.
    open: Vec<&'static str>,
    balanced: bool,
    expect: Expect,
}

impl Builder {
    fn new() -> Self {
        Self {
            tokens: Vec::new(),
            open: Vec::new(),
            balanced: true,
            expect: Expect::Command,
        }
    }

    fn mark(&mut self, mark: &'static str, next: Expect) {
        self.tokens.push(Token::Mark(mark));
        self.expect = next;
    }

    fn close(&mut self, openers: &[&str]) {
        self.balanced &= self
            .open
            .pop()
            .is_some_and(|opener| openers.contains(&opener));
    }

    /// Ends `time` as a command of its own, so that a compound command can follow it.
    fn end_prefix(&mut self) {
        if self.expect == Expect::CommandOrMore {
            self.mark(";", Expect::Command);
        }
    }

    fn awaits_operand(&self) -> bool {
        self.expect == Expect::FunctionBody
            || matches!(
                self.tokens.last(),
                Some(Token::Mark("&&" | "||" | "|" | "|&"))
            )
    }

    fn finish(&mut self, statements: &mut Vec<Statement>) {
        let done = std::mem::replace(self, Self::new());
        let balanced = done.balanced && done.open.is_empty() && !done.awaits_operand();
        if !done.tokens.is_empty() {
            statements.push(Statement {
                tokens: done.tokens,
                balanced,
            });
        }
    }
}

impl Scanner<'_> {
    /// Reads to the end of the text or, in a substitution, over the `)` that closes it.
    pub(super) fn statements(&mut self, in_substitution: bool) -> Vec<Statement> {
        let mut statements = Vec::new();
        let mut current = Builder::new();
        loop {
            self.skip_blanks();
            if self.peek().is_none() || !self.reading.keep(1) {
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
                self.reading.gap(Gap::TooDeep);
                current.balanced = false;
            }
        }
        if !self.pending.is_empty() {
            self.error("a here-document has no body");
        }
        current.finish(&mut statements);
        statements
    }

    fn take_redirection(&mut self, current: &mut Builder, descriptor: Option<&str>) -> bool {
        let Some(redirection) = self.redirection(descriptor) else {
            return false;
        };
        current.tokens.push(Token::Redirection(redirection));
        match current.expect {
            Expect::Command | Expect::CommandOrMore | Expect::CoprocName => {
                current.expect = Expect::Program;
            }
            Expect::Program | Expect::Argument(_) => {}
            _ => current.balanced = false,
        }
        true
    }

    /// Takes `(( ))`, or the `()` of a function definition.
    fn take_parens(&mut self, current: &mut Builder) -> bool {
        if !self.sees("(") || matches!(current.expect, Expect::PatternOrEsac | Expect::Pattern) {
            return false;
        }
        let mut expression = Word::default();
        if self.arithmetic(&mut expression) {
            self.reading.bashisms += 1;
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
                current.balanced = false;
            }
        }
        current.mark("()", Expect::FunctionBody);
        true
    }

    fn take_word(&mut self, current: &mut Builder) {
        let may_be_reserved = matches!(
            current.expect,
            Expect::Command | Expect::CommandOrMore | Expect::CoprocName | Expect::FunctionBody
        );
        let word = self.word(match current.expect {
            Expect::Argument(place) => place,
            Expect::Program => Place::Prefix,
            _ if may_be_reserved => Place::Prefix,
            _ => Place::Other,
        });
        if matches!(self.peek(), Some('<' | '>')) && !word.quoted {
            if word.text.starts_with('{') && word.text.ends_with("]}") {
                self.reading.gap(Gap::Unsupported(&word.text));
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
            (Expect::LoopIn, _) if bare == "in" => current.mark("in", Expect::LoopList),
            (Expect::CaseIn, _) if bare == "in" => current.mark("in", Expect::PatternOrEsac),
            (expect, _) => {
                current.balanced &= !(expect == Expect::Command && bare == "in");
                take_plain_word(current, word);
            }
        }
    }

    fn take_reserved(&mut self, current: &mut Builder, reserved: &'static str) {
        if current.expect == Expect::FunctionBody && !OPENERS.contains(&reserved) {
            current.balanced = false;
        }
        // `time` is not always a keyword, and then `||` in here would start a command.
        if reserved == "[[" && current.expect == Expect::CommandOrMore {
            self.reading.gap(Gap::Unsupported("time [["));
        }
        current.end_prefix();
        let mut next = Expect::Command;
        match reserved {
            // Neither changes what runs, and the parser would recurse on each.
            "!" => return current.expect = Expect::Command,
            "coproc" => return current.expect = Expect::CoprocName,
            "[[" => {
                let condition = self.condition();
                current.tokens.push(Token::Expression("[[ d ]]", condition));
                return current.expect = Expect::Command;
            }
            "function" => next = Expect::FunctionName,
            "for" | "select" => next = Expect::LoopName,
            "case" => next = Expect::CaseSubject,
            "}" => current.close(&["{"]),
            "done" => current.close(&["while", "until", "for", "select"]),
            "esac" => current.close(&["case"]),
            // The parser nests each `elif` in the one before.
            "elif" => current.open.push("elif"),
            "fi" => {
                while current.open.pop_if(|opener| *opener == "elif").is_some() {}
                current.close(&["if"]);
            }
            // In `for ..; { ..; }` the brace ends the loop.
            "{" if current.expect == Expect::LoopIn => current.close(&["for", "select"]),
            _ => {}
        }
        if OPENERS.contains(&reserved) {
            current.open.push(reserved);
        }
        current.mark(reserved, next);
    }

    /// Reads up to and over `]]`, keeping only what could run.
    fn condition(&mut self) -> Word {
        self.reading.bashisms += 1;
        let mut condition = Word::default();
        let mut place = Place::Other;
        loop {
            self.skip_blanks();
            if self.sees_word() || (place == Place::Regex && (self.sees("(") || self.sees("|"))) {
                let word = self.word(place);
                let bare = if word.is_bare() {
                    word.text.as_str()
                } else {
                    ""
                };
                if bare == "]]" {
                    return condition;
                }
                self.reading.latent_code.used |=
                    matches!(bare, "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge" | "-v");
                place = if bare == "=~" {
                    Place::Regex
                } else {
                    Place::Other
                };
                condition.absorb(word);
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

fn take_plain_word(current: &mut Builder, word: Word) {
    use Expect::{Argument, CommandOrMore, CoprocName, FunctionBody, Program};

    let expect = current.expect;
    current.balanced &= !matches!(expect, FunctionBody | Expect::LoopIn | Expect::CaseIn);
    let (is_command, next) = match expect {
        Expect::LoopName => (false, Expect::LoopIn),
        Expect::LoopList => (false, expect),
        Expect::CaseSubject => (false, Expect::CaseIn),
        Expect::PatternOrEsac | Expect::Pattern => (false, Expect::Pattern),
        Expect::FunctionName => (false, FunctionBody),
        Argument(_) => (true, expect),
        _ if word.is_assignment => (true, Program),
        _ if TAKE_ARRAYS.contains(&word.text.as_str()) => (true, Argument(Place::Declaration)),
        CoprocName => (true, CommandOrMore),
        Expect::Command | CommandOrMore if word.is_bare() && word.is("time") => {
            (true, CommandOrMore)
        }
        CommandOrMore if word.is("-p") || word.is("--") => (true, CommandOrMore),
        _ => (true, Argument(Place::Other)),
    };
    current.tokens.push(if is_command {
        Token::Word(word)
    } else {
        Token::Data(word)
    });
    current.expect = next;
}

fn take_operator(current: &mut Builder, operator: &'static str, statements: &mut Vec<Statement>) {
    match (operator, current.expect) {
        ("\n", _) if current.awaits_operand() => {}
        ("\n", Expect::CaseIn | Expect::PatternOrEsac | Expect::LoopIn) => {}
        ("\n" | ";", Expect::LoopIn | Expect::LoopList) => current.mark(";", Expect::LoopIn),
        ("(", Expect::PatternOrEsac) | ("|", Expect::Pattern) => {
            current.mark(operator, Expect::Pattern);
        }
        (")", Expect::Pattern) => current.mark(operator, Expect::Command),
        (";;" | ";&" | ";;&", _) if current.open.last() == Some(&"case") => {
            current.mark(operator, Expect::PatternOrEsac);
        }
        ("\n", _) if current.open.is_empty() => current.finish(statements),
        (";" | "&", _) if current.open.is_empty() && !current.awaits_operand() => {
            if current.tokens.is_empty() {
                current.mark(operator, Expect::Command);
                current.balanced = false;
            }
            current.finish(statements);
        }
        ("(", _) => {
            current.end_prefix();
            current.open.push(operator);
            current.mark(operator, Expect::Command);
        }
        (")", _) => {
            current.close(&["("]);
            current.mark(operator, Expect::Command);
        }
        (_, expect) => {
            current.balanced &= matches!(
                expect,
                Expect::Command | Expect::CommandOrMore | Expect::Program | Expect::Argument(_)
            );
            current.mark(operator, Expect::Command);
        }
    }
}

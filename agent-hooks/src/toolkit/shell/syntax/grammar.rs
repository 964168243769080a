//! Checks that a statement's operators and reserved words are in an order that bash accepts.
//!
//! The check works on an outline. That of `for f in *.rs; do wc -l "$f"; done` is
//! `for word in word ; do command ; done`.

use super::{Statement, Token};

const COMMAND: &str = "command";
const WORD: &str = "word";
/// Redirections with no command, which may also follow a compound command.
const REDIRECTIONS: &str = ">file";

const LIST_ENDS: &[&str] = &[
    ")", "}", "then", "elif", "else", "fi", "do", "done", "esac", ";;", ";&", ";;&",
];

/// Whether `statement` is valid bash.
pub(crate) fn is_valid(statement: &Statement) -> bool {
    // A well-formed statement is within the depth limit, which bounds the recursion below.
    statement.well_formed && Outline(&outline(statement)).whole().is_some()
}

fn outline(statement: &Statement) -> Vec<&'static str> {
    let piece = |group: &[Token]| match group[0] {
        Token::Syntax(text) | Token::Expression(text, _) => text,
        Token::Data(_) => WORD,
        _ if group.iter().any(|token| matches!(token, Token::Word(_))) => COMMAND,
        _ => REDIRECTIONS,
    };
    statement.groups().map(piece).collect()
}

/// The part of an outline that is left to check. Each rule returns `None` on a syntax error.
struct Outline<'a>(&'a [&'static str]);

impl Outline<'_> {
    fn eat(&mut self, pieces: &[&str]) -> bool {
        let found = self.0.first().is_some_and(|next| pieces.contains(next));
        self.0 = &self.0[usize::from(found)..];
        found
    }

    fn require(&mut self, piece: &str) -> Option<()> {
        self.eat(&[piece]).then_some(())
    }

    /// Skips blank lines, and returns whether a command follows them.
    fn sees_command(&mut self) -> bool {
        while self.eat(&["\n"]) {}
        self.0.first().is_some_and(|next| !LIST_ENDS.contains(next))
    }

    fn whole(&mut self) -> Option<()> {
        self.list()?;
        self.0.is_empty().then_some(())
    }

    /// One or more commands, joined by operators.
    fn list(&mut self) -> Option<()> {
        while self.sees_command() {
            self.command()?;
            let continues = self.eat(&["&&", "||", "|", "|&"])
                || (self.eat(&[";", "&", "\n"]) && self.sees_command());
            if !continues {
                return Some(());
            }
        }
        None
    }

    fn list_until(&mut self, end: &str) -> Option<()> {
        self.list()?;
        self.require(end)
    }

    fn command(&mut self) -> Option<()> {
        if self.eat(&[COMMAND, REDIRECTIONS]) {
            return Some(());
        }
        if self.eat(&["function"]) {
            self.require(WORD)?;
            self.eat(&["()"]);
        } else if self.eat(&[WORD]) {
            self.require("()")?;
        }
        self.compound_command()?;
        self.eat(&[REDIRECTIONS]);
        Some(())
    }

    fn compound_command(&mut self) -> Option<()> {
        match *self.0.split_off_first()? {
            "[[ word ]]" | "((1))" => Some(()),
            "(" => self.list_until(")"),
            "{" => self.list_until("}"),
            "if" => self.if_branches(),
            "while" | "until" => {
                self.list_until("do")?;
                self.list_until("done")
            }
            "for" | "select" => self.for_loop(),
            "case" => self.case_branches(),
            _ => None,
        }
    }

    fn if_branches(&mut self) -> Option<()> {
        loop {
            self.list_until("then")?;
            self.list()?;
            if !self.eat(&["elif"]) {
                break;
            }
        }
        if self.eat(&["else"]) {
            self.list()?;
        }
        self.require("fi")
    }

    fn for_loop(&mut self) -> Option<()> {
        if !self.eat(&["((;;))"]) {
            self.require(WORD)?;
            if self.eat(&["in"]) {
                while self.eat(&[WORD]) {}
            }
        }
        self.eat(&[";"]);
        if self.eat(&["{"]) {
            return self.list_until("}");
        }
        self.require("do")?;
        self.list_until("done")
    }

    fn case_branches(&mut self) -> Option<()> {
        self.require(WORD)?;
        self.require("in")?;
        while !self.eat(&["esac"]) {
            self.eat(&["("]);
            self.require(WORD)?;
            while self.eat(&["|"]) {
                self.require(WORD)?;
            }
            self.require(")")?;
            if self.sees_command() {
                self.list()?;
            }
            if !self.eat(&[";;", ";&", ";;&"]) {
                return self.require("esac");
            }
        }
        Some(())
    }
}

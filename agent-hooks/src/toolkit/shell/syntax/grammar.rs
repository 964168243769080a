//! Has the parser confirm the scanner's reading of a statement.
//!
//! The outline of `for f in *.rs; do wc -l "$f"; done` is `for d in d ; do c ; done`: a `c` for
//! simple commands and a `d` for each other word. It must parse, with every `c` a command.

use rable::{Node, NodeKind};

use super::{Statement, Token};
use crate::toolkit::shell::reading::Gap;

/// The parser nests a list one level for each item, and then walks it by recursion.
const MAX_LIST_ITEMS: usize = 500;

/// Confirms that `statement` is valid bash whose commands are where the scanner found them.
pub(crate) fn confirm(statement: &Statement) -> Result<(), Gap<'static>> {
    let invalid = Gap::Syntax("an operator or a reserved word is missing or out of place");
    if !statement.balanced {
        return Err(invalid);
    }
    let outline = outline(statement);
    if outline == ["c"] {
        return Ok(());
    }
    if outline.iter().filter(|piece| is_separator(piece)).count() > MAX_LIST_ITEMS {
        return Err(Gap::TooLarge);
    }
    let commands = outline.iter().filter(|piece| **piece == "c").count();
    match rable::parse(&outline.join(" "), false) {
        Ok(nodes) if count_all(&nodes) == Some(commands) => Ok(()),
        _ => Err(invalid),
    }
}

fn outline(statement: &Statement) -> Vec<&'static str> {
    let mut outline = Vec::new();
    for run in statement.runs() {
        let piece = match run[0] {
            Token::Mark(text) | Token::Expression(text, _) => text,
            Token::Data(_) => "d",
            _ if run.iter().any(|token| matches!(token, Token::Word(_))) => "c",
            _ => ">d",
        };
        // Neither a blank line nor one more simple command changes whether a list is valid.
        match (outline.as_slice(), piece) {
            ([.., last], "\n") if is_separator(last) => {}
            ([.., "c", last], "c") if is_separator(last) => drop(outline.pop()),
            _ => outline.push(piece),
        }
    }
    outline
}

fn is_separator(piece: &str) -> bool {
    matches!(piece, "\n" | ";" | "&" | "&&" | "||" | "|" | "|&")
}

fn count_all<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> Option<usize> {
    nodes.into_iter().map(count).sum()
}

/// Counts the `c` commands in `node`. The parser accepts an empty command where bash does not.
fn count(node: &Node) -> Option<usize> {
    match &node.kind {
        NodeKind::Command { words, .. } => match words.as_slice() {
            [] => Some(0),
            [
                Node {
                    kind: NodeKind::Word { value, .. },
                    ..
                },
            ] if value == "c" => Some(1),
            _ => None,
        },
        NodeKind::Pipeline { commands, .. } => count_all(commands),
        NodeKind::List { items } => count_all(items.iter().map(|item| &item.command)),
        NodeKind::If {
            condition,
            then_body,
            else_body,
            ..
        } => count_all(
            [&**condition, then_body]
                .into_iter()
                .chain(else_body.as_deref()),
        ),
        NodeKind::While {
            condition, body, ..
        }
        | NodeKind::Until {
            condition, body, ..
        } => count_all([&**condition, body]),
        NodeKind::Case { patterns, .. } => {
            count_all(patterns.iter().filter_map(|pattern| pattern.body.as_ref()))
        }
        NodeKind::For { body, .. }
        | NodeKind::ForArith { body, .. }
        | NodeKind::Select { body, .. }
        | NodeKind::Function { body, .. }
        | NodeKind::Subshell { body, .. }
        | NodeKind::BraceGroup { body, .. } => count(body),
        NodeKind::ConditionalExpr { .. } | NodeKind::ArithmeticCommand { .. } => Some(0),
        _ => None,
    }
}

//! An outline of a PowerShell line: enough to spot `git push -f`, never enough to clear a line.

use std::iter::Peekable;
use std::str::Chars;

use super::analysis::{Analysis, Cause};
use super::syntax::{FieldCount, Word};
use super::walk::{self, Context};

const KEYWORDS: &[&str] = &[
    "if", "elseif", "else", "for", "foreach", "while", "do", "until", "switch", "try", "catch",
    "finally", "function", "param",
];

pub(super) fn read(analysis: &mut Analysis, line: &str) {
    analysis.incomplete(Cause::PowerShell);
    if !analysis.spend_bytes(line.len()) {
        return;
    }
    let mut chars = line.chars().peekable();
    let mut words = Vec::new();
    while let Some(&c) = chars.peek() {
        if c == '#' {
            while chars.next_if(|c| *c != '\n').is_some() {}
        } else if is_separator(c) {
            chars.next();
            statement(analysis, &std::mem::take(&mut words));
        } else if c.is_whitespace() {
            chars.next();
        } else if analysis.spend_tokens(1) {
            words.extend(word(&mut chars));
        } else {
            break;
        }
    }
    statement(analysis, &words);
}

fn is_separator(c: char) -> bool {
    matches!(c, '\n' | ';' | '|' | '&' | '(' | ')' | '{' | '}')
}

/// Consumes a word, or a line continuation, which yields none.
fn word(chars: &mut Peekable<Chars<'_>>) -> Option<Word> {
    let mut word = Word::default();
    let mut quote = None;
    let mut expands = false;
    while let Some(c) = chars.next_if(|&c| {
        let in_redirection = c == '&' && word.text.ends_with('>');
        quote.is_some() || in_redirection || !(c.is_whitespace() || is_separator(c))
    }) {
        match (c, quote) {
            ('\'' | '"', None) => quote = Some(c),
            _ if Some(c) == quote => match chars.next_if_eq(&c) {
                Some(doubled) => word.text.push(doubled),
                None => quote = None,
            },
            ('`', None | Some('"')) => {
                chars.next_if_eq(&'\r');
                word.text.extend(chars.next().filter(|c| *c != '\n'));
            }
            _ => {
                expands |= c == '*' || (c == '$' && quote != Some('\''));
                word.text.push(c);
            }
        }
    }
    if expands {
        word.mark_unknown(0, FieldCount::One);
    }
    (!word.text.is_empty()).then_some(word)
}

fn statement(analysis: &mut Analysis, words: &[Word]) {
    let words = match words {
        [_, operator, rest @ ..] if operator.is("=") || operator.is("+=") => rest,
        _ => words,
    };
    let [program, args @ ..] = words else { return };
    let is_keyword = KEYWORDS
        .iter()
        .any(|keyword| program.text.eq_ignore_ascii_case(keyword));
    let name = program.text.rsplit(['\\', '/']).next().unwrap_or_default();
    if !is_keyword && !name.starts_with(['$', '@', '-']) {
        let program = Word::literal(name.trim_end_matches(".exe"));
        let words: Vec<_> = std::iter::once(&program).chain(args).collect();
        walk::command(analysis, &words, &Context::default());
    }
}

#[cfg(test)]
mod tests {
    use crate::toolkit::shell::Commands;

    fn listed(line: &str) -> Vec<String> {
        let commands = Commands::powershell(line);
        assert!(!commands.is_complete(), "{line}");
        commands
            .iter()
            .map(|c| format!("{} {:?}", c.program(), c.args()))
            .collect()
    }

    #[test]
    fn an_empty_line_is_not_complete() {
        assert!(listed("").is_empty());
    }

    #[test]
    fn statements_blocks_and_assignments_are_listed() {
        assert_eq!(
            listed("if ($x) { git push `\r\n -f }; $out = npm test 2>&1 | Out-Null # rm"),
            [
                r#"git ["push", "-f"]"#,
                r#"npm ["test", "2>&1"]"#,
                "Out-Null []"
            ]
        );
    }

    #[test]
    fn quotes_and_windows_paths_are_removed() {
        assert_eq!(
            listed(r"& 'C:\Program Files\Git\git.exe' commit -m 'it''s; done'"),
            [r#"git ["commit", "-m", "it's; done"]"#]
        );
    }
}

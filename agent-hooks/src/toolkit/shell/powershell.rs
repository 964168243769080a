//! An outline of a PowerShell line: enough to spot `git push -f`, never enough to approve a line.

use super::analysis::{Analysis, Cause};
use super::possible::{Unlisted, loose_words};
use super::syntax::{FieldCount, Word};
use super::walk::{self, Context};

const KEYWORDS: &[&str] = &[
    "if", "elseif", "else", "for", "foreach", "while", "do", "until", "switch", "try", "catch",
    "finally", "function", "param",
];

#[derive(Default)]
struct Statement {
    words: Vec<Word>,
    /// The files after `>` and `>>`.
    targets: Vec<Word>,
    /// Whether it follows `&`, which runs a string or a variable as a program.
    is_call: bool,
    starts_with_quote: bool,
}

pub(super) fn read(analysis: &mut Analysis, line: &str) {
    analysis.incomplete(Cause::PowerShell);
    if !analysis.spend_bytes(line.len()) {
        return;
    }
    let mut rest = line;
    let mut statement = Statement::default();
    // The folder before each block that is open. A block may or may not run.
    let mut blocks = Vec::new();
    // The statements that go on after an open parenthesis, and the text from there on.
    let mut interrupted: Vec<(Statement, &str)> = Vec::new();
    while let Some(c) = rest.chars().next() {
        if c == '(' && analysis.spend_tokens(1) {
            interrupted.push((std::mem::take(&mut statement), rest));
            rest = &rest[1..];
        } else if let Some((outer, from)) = interrupted.pop_if(|_| c == ')') {
            rest = &rest[1..];
            std::mem::replace(&mut statement, outer).list(analysis);
            let source = &from[..from.len() - rest.len()];
            if analysis.spend_bytes(source.len()) {
                statement.add_parenthesized(source);
            }
        } else if c == '#' {
            rest = rest.trim_start_matches(|c| c != '\n');
        } else if is_separator(c) {
            let is_and = rest.starts_with("&&");
            rest = &rest[1 + usize::from(is_and)..];
            std::mem::take(&mut statement).list(analysis);
            statement.is_call = c == '&' && !is_and;
            if c == '{' && analysis.spend_tokens(1) {
                blocks.push(analysis.folders.clone());
            } else if let Some(before) = blocks.pop_if(|_| c == '}') {
                analysis.folders = analysis.folders.or(&before);
            }
        } else if c.is_whitespace() {
            rest = &rest[c.len_utf8()..];
        } else if !analysis.spend_tokens(1) {
            break;
        } else if let Some(after) = after_redirection(rest) {
            // `2>&1` names no file.
            rest = after.trim_start_matches([' ', '\t']);
            match rest.strip_prefix("&1").or_else(|| rest.strip_prefix("&2")) {
                Some(after) => rest = after,
                None => statement.targets.extend(word(&mut rest)),
            }
        } else {
            statement.starts_with_quote |= statement.words.is_empty() && "'\"@".contains(c);
            statement.words.extend(word(&mut rest));
        }
    }
    statement.list(analysis);
    for (outer, _) in interrupted {
        outer.list(analysis);
    }
}

/// Reads code that another command runs.
pub(super) fn read_nested(analysis: &mut Analysis, code: &str) {
    if analysis.enter() {
        read(analysis, code);
        analysis.leave();
    }
}

fn is_separator(c: char) -> bool {
    matches!(c, '\n' | ';' | '|' | '&' | '(' | ')' | '{' | '}')
}

/// The text after an operator such as `>`, `2>>` or `*>`, if `text` starts with one.
fn after_redirection(text: &str) -> Option<&str> {
    let stream = text.strip_prefix(['1', '2', '3', '4', '5', '6', '*']);
    let rest = stream.unwrap_or(text).strip_prefix('>')?;
    Some(rest.strip_prefix('>').unwrap_or(rest))
}

/// Consumes `@'..'@` or `@".."@`.
fn here_string(rest: &mut &str) -> Option<Word> {
    let (end, body) = match rest.split_at_checked(2)? {
        ("@'", body) => ("\n'@", body),
        ("@\"", body) => ("\n\"@", body),
        _ => return None,
    };
    let (text, after) = body.split_once(end).unwrap_or((body, ""));
    *rest = after;
    let mut word = Word::literal(text.trim());
    if end.contains('"') && text.contains('$') {
        word.mark_unknown(0, FieldCount::One);
    }
    Some(word)
}

/// Consumes a word, or a line continuation, which yields none.
fn word(rest: &mut &str) -> Option<Word> {
    if let Some(word) = here_string(rest) {
        return Some(word);
    }
    let mut word = Word::default();
    word.expansions.backslash_separates = true;
    let mut quote = None;
    while let Some(c) = rest.chars().next()
        && (quote.is_some() || !(c.is_whitespace() || is_separator(c) || c == '>'))
    {
        *rest = &rest[c.len_utf8()..];
        let start = word.text.len();
        match (c, quote) {
            ('\'' | '"', None) => quote = Some(c),
            _ if Some(c) == quote => match rest.strip_prefix(c) {
                Some(after) => {
                    *rest = after;
                    word.text.push(c);
                }
                None => quote = None,
            },
            ('`', None | Some('"')) => {
                let mut chars = rest.strip_prefix('\r').unwrap_or(rest).chars();
                word.text.extend(chars.next().filter(|c| *c != '\n'));
                *rest = chars.as_str();
            }
            // `@name` passes the items of a variable as arguments.
            ('$', None | Some('"')) | ('@', None) if c == '$' || start == 0 => {
                let after =
                    rest.trim_start_matches(|c: char| c.is_alphanumeric() || "_:".contains(c));
                word.text.push(c);
                word.text.push_str(&rest[..rest.len() - after.len()]);
                word.mark_unknown(start, FieldCount::One);
                *rest = after;
            }
            // A cmdlet expands these itself, so quotes do not stop them.
            ('*' | '?', _) => {
                word.expansions.specials.push(start);
                word.text.push(c);
                if c == '*' {
                    word.mark_not_literal(start, FieldCount::One);
                }
            }
            _ => word.text.push(c),
        }
    }
    (!word.text.is_empty()).then_some(word)
}

fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|it| word.eq_ignore_ascii_case(it))
}

impl Statement {
    /// Adds `(..)`, `$(..)` or `@(..)` as a word whose value is unknown.
    fn add_parenthesized(&mut self, source: &str) {
        if self
            .words
            .first()
            .is_some_and(|word| is_keyword(&word.text))
        {
            return self.words.clear();
        }
        let sign = self
            .words
            .pop_if(|word| matches!(word.text.as_str(), "$" | "@"));
        let mut word = sign.unwrap_or_default();
        word.text.push_str(source);
        word.mark_unknown(0, FieldCount::One);
        self.words.push(word);
    }

    fn list(self, analysis: &mut Analysis) {
        let files = self.targets.iter();
        let redirects: Vec<_> = files
            .filter(|target| !target.text.eq_ignore_ascii_case("$null"))
            .map(|target| walk::redirect(analysis, target, true))
            .collect();
        analysis.found.redirects.extend_from_slice(&redirects);
        // A string can hold a command: `"$(git push)"`.
        if self
            .words
            .iter()
            .any(|word| !word.is_literal() && word.text.contains("$("))
        {
            analysis.may_also_run(Unlisted::SpelledInText);
        }
        let words = match &self.words[..] {
            [variable, operator, value @ ..] if operator.is("=") || operator.is("+=") => {
                let name = variable.text.trim_start_matches('$').to_owned();
                let values = analysis.found.variables.entry(name).or_default();
                values.extend(
                    value
                        .iter()
                        .take(1)
                        .flat_map(|word| loose_words(&word.text)),
                );
                value
            }
            words => words,
        };
        let [program, args @ ..] = words else { return };
        let name = if program.text.ends_with(')') {
            &program.text
        } else {
            program.text.rsplit(['\\', '/']).next().unwrap_or_default()
        };
        let is_value = self.starts_with_quote || name.starts_with(['$', '@', '-', '(']);
        if is_keyword(name) || (is_value && !self.is_call) {
            return;
        }
        let named = Word::literal(name);
        let program = if name.starts_with(['$', '(']) {
            program
        } else {
            &named
        };
        let words: Vec<_> = std::iter::once(program).chain(args).collect();
        walk::command(analysis, &words, &Context::with_redirects(redirects));
        match (name.to_ascii_lowercase().as_str(), args) {
            ("invoke-expression" | "iex", [.., code]) if !code.prefix().is_empty() => {
                read_nested(analysis, &code.text);
            }
            ("invoke-expression" | "iex", _) => analysis.may_also_run(Unlisted::Anything),
            ("start-process" | "start" | "saps", _) => {
                analysis.may_also_run(Unlisted::SpelledInText);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::toolkit::shell::Commands;

    fn listed(line: &str) -> Vec<String> {
        let commands = Commands::powershell(line, ".");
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
            [r#"git ["push", "-f"]"#, r#"npm ["test"]"#, "Out-Null []"]
        );
    }

    #[test]
    fn quotes_and_windows_paths_are_removed() {
        assert_eq!(
            listed(r"& 'C:\Program Files\Git\git.exe' commit -m 'it''s; done'"),
            [r#"git ["commit", "-m", "it's; done"]"#]
        );
    }

    #[test]
    fn strings_are_not_commands() {
        assert_eq!(
            listed("@'\nit's\nrm x\n'@ | Set-Content a; 'rm' | b"),
            [r#"Set-Content ["a"]"#, "b []"]
        );
    }

    #[test]
    fn redirections_are_listed() {
        let line = r#"a >x 2>> 'y z' *>$log 2>&1 3>$null; "b" > .\w; c '>' d"#;
        let commands = Commands::powershell(line, ".");
        let targets = commands
            .redirects()
            .iter()
            .map(|it| (it.target(), it.is_literal()));
        assert!(targets.eq([("x", true), ("y z", true), ("$log", false), (r".\w", true)]));
        assert_eq!(commands.iter().next().unwrap().redirects().len(), 3);
        assert_eq!(listed(line), ["a []", r#"c [">", "d"]"#]);
    }

    #[test]
    fn the_folder_is_followed() {
        for (line, expected) in [
            (r"Set-Location -Path ..\web; a", Some("D:/web")),
            (r"cd C:\tmp; git -C .\b status", Some("C:/tmp/b")),
            ("Push-Location b; Pop-Location; a", Some("D:/app")),
            ("if ($x) { cd b }; a", None),
            (r"cd $env:TEMP\b; a", None),
        ] {
            let commands = Commands::powershell(line, "D:/app");
            let cwd = commands.iter().last().unwrap().cwd();
            assert_eq!(cwd.and_then(|cwd| cwd.to_str()), expected, "{line}");
        }
    }
}

//! Sorts a command's arguments into options and operands.

use super::Access;
use super::table::Usage;
use crate::toolkit::shell::argument::Argument;

/// The most items that are taken from one PowerShell list such as `a,b`.
const MAX_LIST_ITEMS: usize = 256;

#[derive(Default)]
pub(super) struct Arguments<'a> {
    options: Vec<String>,
    /// The files that are values of options.
    pub(super) option_files: Vec<(Argument<'a>, Access)>,
    /// The globs that choose the files of a search.
    pub(super) file_filters: Vec<&'a str>,
    /// The target of a copy, where an option names it.
    pub(super) destination: Option<Argument<'a>>,
    pub(super) operands: Vec<Argument<'a>>,
    /// How many operands come before `--`, if there is one.
    pub(super) before_dashes: Option<usize>,
}

impl<'a> Arguments<'a> {
    pub(super) fn read(usage: &Usage, args: &[Argument<'a>]) -> Self {
        let mut given = Self::default();
        let mut args = args.iter().copied();
        while let Some(arg) = args.next() {
            if given.before_dashes.is_some() || !arg.text.starts_with('-') || arg.text == "-" {
                given.add_operand(usage, arg);
            } else if arg.text == "--" {
                given.before_dashes = Some(given.operands.len());
            } else if let Some((kind, attached)) = given.add_option(usage, arg)
                && let Some(value) = attached.or_else(|| args.next())
            {
                given.add_value(usage, kind, value);
            }
        }
        given
    }

    /// Whether one of `names`, which are separated by spaces, was given.
    pub(super) fn has(&self, names: &str) -> bool {
        let mut names = names.split(' ');
        names.any(|name| self.options.iter().any(|option| option == name))
    }

    /// The operands without a leading pattern, script or mode.
    pub(super) fn file_operands(&self, usage: &Usage) -> &[Argument<'a>] {
        let first_is_text = usage
            .first_is_text_unless
            .is_some_and(|options| !self.has(options));
        self.operands
            .get(usize::from(first_is_text)..)
            .unwrap_or_default()
    }

    /// Those of `operands` that have a dot or a slash in them, and are not a sentence.
    pub(super) fn like_paths(operands: &[Argument<'a>]) -> Vec<Argument<'a>> {
        let is_path = |operand: &&Argument<'_>| {
            let first_part = operand.text.split(['/', '\\']).next().unwrap_or_default();
            let has_mark = |text: &str| text.contains(['.', '/', '\\']);
            let has_value_with_mark = || {
                operand.has_known_variable()
                    && operand.paths().iter().any(|path| has_mark(&path.text))
            };
            (has_mark(operand.text) || has_value_with_mark()) && !first_part.contains([' ', '\n'])
        };
        operands.iter().filter(is_path).copied().collect()
    }

    fn add_operand(&mut self, usage: &Usage, mut operand: Argument<'a>) {
        for _ in 0..MAX_LIST_ITEMS {
            let Some((item, rest)) = operand.split_once(',').filter(|_| usage.is_cmdlet) else {
                break;
            };
            self.operands.push(item);
            operand = rest;
        }
        // BSD's `sed -i ''` has an empty argument that is no operand.
        if !operand.text.is_empty() || usage.changes_with.is_empty() {
            self.operands.push(operand);
        }
    }

    /// Notes an option or a cluster. If it takes a value, returns the kind and any attached value.
    fn add_option(
        &mut self,
        usage: &Usage,
        arg: Argument<'a>,
    ) -> Option<(char, Option<Argument<'a>>)> {
        if usage.is_cmdlet || arg.text.starts_with("--") || (arg.text == "-o" && usage.is_guessed())
        {
            let split = arg.split_once(if usage.is_cmdlet { ':' } else { '=' });
            let (name, attached) = split.map_or((arg, None), |(name, value)| (name, Some(value)));
            let known = usage
                .option(name.text)
                .or_else(|| usage.usual_option(name.text));
            self.options
                .push(known.map_or(name.text, |(name, _)| name).to_owned());
            return match known {
                Some((_, '?')) => None,
                Some((_, kind)) => Some((kind, attached)),
                None if usage.is_guessed() => Some(('*', Some(attached?))),
                None => None,
            };
        }
        for (at, letter) in arg.text.char_indices().skip(1) {
            let name = format!("-{letter}");
            let known = usage.option(&name);
            self.options.push(name);
            if let Some((_, kind)) = known {
                let rest = arg.slice(at + letter.len_utf8(), arg.text.len());
                return (kind != '?')
                    .then_some((kind, Some(rest).filter(|rest| !rest.text.is_empty())));
            }
        }
        None
    }

    fn add_value(&mut self, usage: &Usage, kind: char, value: Argument<'a>) {
        match kind {
            '<' => self.option_files.push((value, Access::Read)),
            '>' => self.option_files.push((value, Access::Change)),
            '~' if !value.text.starts_with('!') => self.file_filters.push(value.text),
            '/' => self.destination = Some(value),
            '*' => self.add_operand(usage, value),
            '^' => {
                let later = std::mem::take(&mut self.operands);
                self.add_operand(usage, value);
                self.operands.extend(later);
            }
            '@' => {
                // `@file`, or `name=@file;type=text/plain` in a form.
                if let Some((name, file)) = value.split_once('@')
                    && (name.text.is_empty() || name.text.ends_with('='))
                {
                    let file = file.split_once(';').map_or(file, |(file, _)| file);
                    self.option_files.push((file, Access::Read));
                }
            }
            _ => {}
        }
    }
}
